package ui_test

import (
	"cmp"
	"encoding/json"
	"fmt"
	"math"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"sync/atomic"
	"time"

	"github.com/go-rod/rod/lib/input"
	"github.com/go-rod/rod/lib/proto"
)

// slowSite is a server whose every response can be held back.
type slowSite struct {
	*httptest.Server
	delay atomic.Int64
}

func (s *screen) serve(handler http.Handler) *slowSite {
	site := &slowSite{}
	site.Server = httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		time.Sleep(time.Duration(site.delay.Load()))
		handler.ServeHTTP(w, r)
	}))
	s.Cleanup(site.Close)
	return site
}

// peek runs a command that neither the log nor a recording notices. It is the eyes of the person in these tests.
func (s *screen) peek(args ...string) string {
	s.Helper()
	cmd := s.home.Command(append([]string{"--session", "workbench"}, args...)...)
	cmd.Env = append(slices.Clone(cmd.Env), "REEL_QUIET=1")
	output, err := cmd.CombinedOutput()
	if err != nil {
		s.Fatalf("%v: %s", args, output)
	}
	return strings.TrimSpace(string(output))
}

// reach moves the mouse in the picture onto an element of the page.
func (s *screen) reach(selector string) {
	s.Helper()
	var box struct {
		Data struct{ X, Y, Width, Height float64 }
	}
	s.peek("wait", selector, "--timeout", "15000")
	s.await("a box that is in view and still", func() string {
		before := box
		s.peek("eval", "new Promise(requestAnimationFrame).then(() => new Promise(requestAnimationFrame))")
		s.must(json.Unmarshal([]byte(s.peek("--json", "get", "box", selector)), &box))
		if middle := box.Data.Y + box.Data.Height/2; middle < 0 || middle > 700 {
			s.peek("scrollintoview", selector)
			return "out of view"
		}
		return strconv.FormatBool(box == before)
	}, func(got string) bool { return got == "true" })
	s.pointAt(box.Data.X+box.Data.Width/2, box.Data.Y+box.Data.Height/2)
}

func (s *screen) tap(selector string) {
	s.Helper()
	s.reach(selector)
	s.page.Mouse.MustClick(proto.InputMouseButtonLeft)
}

// enter clicks a field and types over its text, key by key.
func (s *screen) enter(selector, text string) {
	s.Helper()
	s.tap(selector)
	s.shortcut(input.ControlLeft, input.KeyA)
	s.keys(text)
	s.equals(func() string { return s.peek("get", "value", selector) }, text)
}

func (s *screen) keys(text string) {
	for _, character := range text {
		switch {
		case character == '\n':
			s.page.Keyboard.MustType(input.Enter)
		case character > '~':
			s.page.MustInsertText(string(character))
		default:
			s.page.Keyboard.MustType(input.Key(character))
		}
	}
}

func (s *screen) carry(from, to string) {
	s.Helper()
	s.reach(to)
	end := s.page.Mouse.Position()
	s.reach(from)
	s.page.Mouse.MustDown(proto.InputMouseButtonLeft)
	start := s.page.Mouse.Position()
	// The hand wavers over the target until the page has offered to take the drop.
	s.peek("eval", `var overs = 0; addEventListener("dragover", (e) => setTimeout(() => overs = e.defaultPrevented ? overs + 1 : 0), true)`)
	step := 0.0
	s.await("a willing target", func() string {
		step++
		part := min(step/4, 1)
		s.page.Mouse.MustMoveTo(start.X+(end.X-start.X)*part+math.Mod(step, 2), start.Y+(end.Y-start.Y)*part)
		if step == 4 {
			s.peek("eval", "overs = 0")
		}
		return s.peek("eval", "overs > 3")
	}, func(willing string) bool { return step > 4 && willing == "true" })
	s.page.Mouse.MustUp(proto.InputMouseButtonLeft)
}

// choose picks from a list as the workbench draws it.
func (s *screen) choose(list, option string) {
	s.Helper()
	s.tap(list)
	s.click(s.find("option", option))
}

func (s *screen) sees(text string) {
	s.Helper()
	s.peek("wait", "--text", text)
}

func (s *screen) setRecording(on bool) {
	s.Helper()
	s.press("Record")
	s.equals(s.eval(`document.querySelector("#record").ariaPressed`), strconv.FormatBool(on))
}

// record has a person act in a new script, starting at an address, and returns the script as saved.
func (s *screen) record(address string, act func()) string {
	s.Helper()
	before := s.value("Script name")()
	s.press("New script")
	name := s.await("a new script", s.value("Script name"), func(name string) bool { return name != before })
	s.setRecording(true)
	s.submit("Address", address)
	s.equals(s.status, "Running")
	s.equals(s.eval(`address.value.startsWith("`+address+`") && !picture.hidden`), "true")
	s.shows(func() string { return s.peek("get", "url") }, "^"+address)
	defer func() {
		if s.Failed() {
			s.Logf("recorded so far:\n%s", s.source())
		}
	}()
	act()
	s.setRecording(false)
	s.press("Save")
	return s.shows(s.script(name), "reel open")
}

// replay runs a script in a fresh session, followed by lines that check its outcome.
func (s *screen) replay(script, check string, env ...string) error {
	session := "--session=" + strconv.FormatInt(time.Now().UnixNano(), 36)
	defer s.home.Run(s, session, "close")
	cmd := exec.Command("bash", "-c", script+check)
	cmd.Dir, cmd.Env = s.TempDir(), slices.Concat(s.home.Env, env, []string{"AGENT_BROWSER_SESSION=" + session[len("--session="):]})
	if output, err := cmd.CombinedOutput(); err != nil {
		return fmt.Errorf("%w\n%s", err, output)
	}
	return nil
}

// rounds are the delays to replay with: one slow round, or with REPLAYS=N that many of each.
func rounds() []time.Duration {
	const slow = 300 * time.Millisecond
	count, _ := strconv.Atoi(cmp.Or(os.Getenv("REPLAYS"), "0"))
	if count == 0 {
		return []time.Duration{slow}
	}
	return slices.Repeat([]time.Duration{0, slow}, count)
}

// upload answers the chooser that an element opens with a file of the person's.
func (s *screen) upload(opener, name, text string) {
	s.Helper()
	path := filepath.Join(s.TempDir(), name)
	s.must(os.WriteFile(path, []byte(text), 0o600))
	choose := s.page.MustHandleFileDialog()
	s.tap(opener)
	s.find("button", "Choose…")
	choose(path)
	s.shows(s.log, "● reel upload")
}
