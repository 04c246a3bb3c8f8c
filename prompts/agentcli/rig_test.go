package agentcli_test

import (
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/creack/pty"

	"reel/browser/testkit"
	"reel/prompts/modeltest"
)

func TestMain(m *testing.M) { testkit.Main(m) }

// shop is a site that notes each request, with its form and cookie.
type shop struct {
	*httptest.Server
	seen transcript
}

func newShop(t *testing.T) *shop {
	s := &shop{}
	s.Server = httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		_, _ = fmt.Fprintf(&s.seen, "%s %s %q %s\n", r.Method, r.URL.Path, body, r.Header.Get("Cookie"))
		w.Header().Set("Content-Type", "text/html")
		if r.URL.Path == "/enter" {
			http.SetCookie(w, &http.Cookie{Name: "user", Value: r.URL.Query().Get("as"), MaxAge: 3600})
		}
		if r.Method == http.MethodPost {
			_, _ = io.WriteString(w, "<h1>Thanks</h1>")
			return
		}
		_, _ = io.WriteString(w, "<h1>Shop</h1><p>Rope costs 12\x1b[2J</p><form method=post action=/order enctype=multipart/form-data>"+
			"<input type=password name=password id=password><input type=file name=file id=file><button>Order</button></form>")
	}))
	t.Cleanup(s.Close)
	return s
}

type transcript struct {
	mu   sync.Mutex
	text strings.Builder
}

func (t *transcript) Write(text []byte) (int, error) {
	t.mu.Lock()
	defer t.mu.Unlock()
	return t.text.Write(text)
}

func (t *transcript) String() string {
	t.mu.Lock()
	defer t.mu.Unlock()
	return t.text.String()
}

func plan(actions ...string) string {
	return `{"sites": [], "steps": [{"action": "` + strings.Join(actions, `"}, {"action": "`) + `"}]}`
}

// turn is a reply, with more members of its object in front.
func turn(more, then string, commands ...string) string {
	list, _ := json.Marshal(commands)
	return fmt.Sprintf(`{%s "commands": %s, "then": %q}`, more, list, then)
}

// hang is a reply that never comes.
const hang = "hang"

// user has a home, and a model that gives these replies.
type user struct {
	*testing.T
	*testkit.Home
	model *modeltest.Server
}

func newUser(t *testing.T, replies ...string) *user {
	next := modeltest.InOrder(replies...)
	u := &user{t, testkit.NewHome(t), modeltest.Serve(t, func(request modeltest.Request) string {
		reply := next(request)
		if reply == hang {
			<-request.Left
		}
		return reply
	})}
	u.Env = append(u.Env, u.model.Env()...)
	return u
}

func (u *user) path(name string) string { return filepath.Join(filepath.Dir(u.Dir), name) }

func (u *user) read(name string) string {
	text, _ := os.ReadFile(u.path(name))
	return string(text)
}

func (u *user) reel(args ...string) string {
	u.Helper()
	return u.Home.Run(u, args...)
}

func (u *user) exits(status int, args ...string) (stdout, stderr string) {
	u.Helper()
	var out, errs strings.Builder
	cmd := u.Command(args...)
	cmd.Stdout, cmd.Stderr = &out, &errs
	if _ = cmd.Run(); cmd.ProcessState.ExitCode() != status {
		u.Fatalf("reel %q: wanted status %d, but have %s\n%s%s", args, status, cmd.ProcessState, &out, &errs)
	}
	return out.String(), errs.String()
}

func (u *user) matches(text, pattern string) {
	u.Helper()
	if !regexp.MustCompile("(?s)" + pattern).MatchString(text) {
		u.Fatalf("wanted %s in:\n%s", pattern, text)
	}
}

func (u *user) lacks(text string, parts ...string) {
	u.Helper()
	if at := slices.IndexFunc(parts, func(part string) bool { return strings.Contains(text, part) }); at >= 0 {
		u.Fatalf("did not want %q in:\n%s", parts[at], text)
	}
}

func (u *user) await(what func() string, done func() bool) {
	u.Helper()
	for deadline := time.Now().Add(90 * time.Second); !done(); time.Sleep(10 * time.Millisecond) {
		if time.Now().After(deadline) {
			u.Fatal("waited in vain for " + what())
		}
	}
}

// terminal is a call with a pty for all but its standard output.
type terminal struct {
	*user
	cmd            *exec.Cmd
	keys           *os.File
	screen, stdout transcript
	read           int
}

func (u *user) sitsAt(args ...string) *terminal {
	term := &terminal{user: u, cmd: u.Command(args...)}
	term.cmd.Stdout = &term.stdout
	var err error
	if term.keys, err = pty.Start(term.cmd); err != nil {
		u.Fatal(err)
	}
	go func() { _, _ = io.Copy(&term.screen, term.keys) }()
	u.Cleanup(func() { _, _ = term.cmd.Process.Kill(), term.keys.Close() })
	return term
}

// on waits for more of the screen to match, and then types.
func (term *terminal) on(pattern, keys string) {
	term.Helper()
	var match []int
	term.await(func() string { return pattern + " in:\n" + term.screen.String() }, func() bool {
		match = regexp.MustCompile("(?s)" + pattern).FindStringIndex(term.screen.String()[term.read:])
		return match != nil
	})
	term.read += match[1]
	_, _ = term.keys.WriteString(keys)
}

func (term *terminal) ends(status int) {
	term.Helper()
	if _ = term.cmd.Wait(); term.cmd.ProcessState.ExitCode() != status {
		term.Fatalf("wanted status %d, but have %s\n%s", status, term.cmd.ProcessState, &term.screen)
	}
}
