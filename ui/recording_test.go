package ui_test

import (
	"io/fs"
	"net/http"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/go-rod/rod/lib/input"
	"github.com/go-rod/rod/lib/proto"

	"reel/browser/testkit"
)

const scriptHead = "#!/usr/bin/env bash\nset -euo pipefail\n\n"

func (s *screen) wantScript(got, want string) {
	s.Helper()
	if got != want {
		s.Fatalf("recorded:\n%s\nwant:\n%s", got, want)
	}
}

func (s *screen) noted(text string) {
	s.Helper()
	s.shows(s.inPage(`seen.join("; ")`), text)
}

func (s *screen) useFields() {
	s.enter("#person", `Zoë "$HOME"`)
	s.page.Keyboard.MustType(input.Tab)
	s.keys("-Oslx")
	s.page.Keyboard.MustType(input.Backspace, input.KeyO, input.Enter)
	s.enter("#notes", "one\ntwo")
	s.tap("#gift")
	s.choose("#size", "Large")
	s.noted("size l")
}

func (s *screen) useMouse() {
	s.reach("#shop")
	s.tap("#teas")
	s.reach("#more")
	s.tap("#about")
	s.reach("#milk")
	s.tap("#remove-2")
	s.reach("#milk")
	s.must(s.page.Mouse.Click(proto.InputMouseButtonLeft, 1))
	s.must(s.page.Mouse.Click(proto.InputMouseButtonLeft, 2))
	s.carry("#card", "#done")
	s.noted("dropped")
	s.tap("#pad")
	s.reach("#file")
	s.page.Mouse.MustClick(proto.InputMouseButtonRight)
	s.reach("#rows")
	s.page.Mouse.MustScroll(0, 900)
	s.tap("text=Row 32")
	s.tap("iframe >> #pay")
	s.noted("paid")
}

func (s *screen) useBrowser() {
	s.tap("#ask")
	s.submit("Answer", "Ada")
	s.noted("named Ada")
	s.tap("#tell")
	s.press("OK")
	s.noted("told")
	s.tap("#count")
	s.equals(s.inPage("loaded"), `"loaded"`)
	s.tap("#use")
	s.upload("#attach", "a b.txt", "text")
	s.noted("file a b.txt")
	s.tap("#export")
	s.shows(s.source, "reel download")
	s.tap("#help")
	s.equals(s.text("#tabs [aria-current=true]"), "Help")
	s.press("Gestures")
	s.equals(s.text("#tabs [aria-current=true]"), "Gestures")
}

func TestEachGestureBecomesTheLinesThatRepeatIt(t *testing.T) {
	s := newScreen(t)
	site := s.serve(http.FileServer(http.Dir("testdata/record")))
	script := s.record(site.URL+"/gestures.html", func() {
		s.useFields()
		s.useMouse()
		s.useBrowser()
	})
	plain := regexp.MustCompile(`/.*/uploads/\w+`).ReplaceAllString(strings.ReplaceAll(script, site.URL, "SITE"), "UPLOADS")
	plain = regexp.MustCompile(`move \d+ \d+`).ReplaceAllString(plain, "move X Y") // The picture is smaller than the page.
	s.wantScript(plain, fileText("testdata/record/gestures.sh")())
	check := `test "$(reel eval 'seen.join("; ")')" = "$SEEN" || { reel eval seen; false; }; test "$(cat 'downloads/report 1.txt')" = report`
	for _, delay := range rounds() {
		site.delay.Store(int64(delay))
		s.must(s.replay(script, check, "SEEN="+s.inPage(`seen.join("; ")`)()))
	}
}

func TestAPasswordIsAskedForAtRunAndKeptNowhere(t *testing.T) {
	const typed, asked = "hunter 22&more", "another-one"
	s := newScreen(t)
	s.page.MustEval(`() => {
		window.heard = "";
		const Real = WebSocket;
		window.WebSocket = class extends Real { constructor(url) { super(url); this.addEventListener("message", (e) => heard += e.data) } };
	}`)
	script := s.record(s.site.URL+"/record/login.html", func() {
		s.enter("#user", "ada")
		s.tap("#secret")
		s.keys(typed)
		s.tap("#reveal")
		s.tap("#again")
		s.keys(typed + "\n")
		s.sees("Pay")
	})
	s.wantScript(script, scriptHead+"reel open "+s.site.URL+`/record/login.html
reel fill 'role=textbox[name="User"]' ada
reel fill 'role=textbox[name="Password"]' "${PASSWORD:?}"
reel click 'role=button[name="Show"]'
reel fill 'role=textbox[name="Again"]' "${PASSWORD:?}"
reel press Enter
reel expect url '*/record/help.html?*'
`)
	if heard := s.eval("heard")(); strings.Contains(heard, "hun") || !strings.Contains(heard, "PASSWORD") {
		t.Errorf("the front end received:\n%s", heard)
	}

	s.press("Run")
	s.submit("PASSWORD", asked)
	s.shows(s.text("#run-state"), "Passed")
	s.shows(s.inPage("location.search"), "secret="+asked)
	s.visit("/record/login.html", "Login") // The address bar shows what a page puts there.

	s.fill("Source", "KNOWN=1\necho \"${KNOWN:?} got ${TOKEN:?} of ${#TOKEN}\"\n")
	s.selectLines(2, 2)
	s.press("Run selected text")
	s.submit("TOKEN", asked+"!")
	s.shows(s.log, "1 got •+ of 12")
	s.typeInLog(`echo "left: [${TOKEN-}${PASSWORD-}]"`)
	s.shows(s.log, `left: \[\]`)

	kept := s.log() + s.eval("JSON.stringify(localStorage) + document.body.innerHTML")()
	s.must(filepath.WalkDir(s.scripts, func(path string, _ fs.DirEntry, err error) error {
		text, _ := os.ReadFile(path)
		kept += string(text)
		return err
	}))
	if strings.Contains(kept, "hunter") || strings.Contains(kept, asked) {
		t.Errorf("a password was kept in:\n%s", kept)
	}
}

func TestRecordingGoesToTheCursorAndLeavesOutWhatProgramsDo(t *testing.T) {
	s := newScreen(t)
	s.visit("/record/gestures.html", "Gestures")
	s.fill("Source", "reel open \"$SITE\"\nif true; then\n  echo first\nfi\necho last\n")
	s.selectLines(3, 2)
	s.setRecording(true)
	s.reel("click", "#use")
	s.reel("fill", "#city", "Rome")
	s.fill("Filter elements", "textbox name")
	s.equals(s.text(".element .name"), "Name")
	s.click(s.page.MustElement(".element"))
	s.equals(s.inPage("document.activeElement.id"), `"person"`)
	s.submit("Type text", "Ada")
	s.press("Enter")
	s.press("Reload")
	s.shows(s.source, "reload")
	s.setRecording(false)
	s.tap("#use")
	s.noted("not loaded")
	s.equals(s.source, `reel open "$SITE"
if true; then
  reel fill 'role=textbox[name="Name"]' Ada
  reel press Enter
  reel reload
  echo first
fi
echo last
`)
}

func TestScriptedWidgetsAndAPopupReplay(t *testing.T) {
	s := newScreen(t)
	site := s.serve(http.FileServer(http.Dir("testdata/record")))
	script := s.record(site.URL+"/widgets.html", func() {
		s.tap("#tags")
		s.keys("red,blue,green")
		s.page.Keyboard.MustType(input.Tab)
		s.keys("Once\nupon")
		s.page.Keyboard.MustType(input.Tab, input.Space)
		s.tap("#locked")
		s.shows(s.source, `click '.*Locked`)
		s.reach("#third")
		end := s.page.Mouse.Position()
		s.reach("#first")
		s.page.Mouse.MustDown(proto.InputMouseButtonLeft).MustMoveTo(end.X, end.Y).MustUp(proto.InputMouseButtonLeft)
		s.tap("#console")
		s.keys("ls")
		s.tap("#volume")
		s.noted("volume 1")
		s.setRecording(false)
		s.setRecording(true)
		s.tap("label=PIN")
		s.keys("471")
		s.reach("#show")
		s.must(s.page.Keyboard.Press(input.ShiftLeft))
		s.page.Mouse.MustClick(proto.InputMouseButtonLeft)
		s.must(s.page.Keyboard.Release(input.ShiftLeft))
		s.noted("shift true")
		s.clickAt(900, 600)
		s.tap("#pop")
		s.equals(s.title, "Popup")
		s.tap("#allow")
		s.equals(s.title, "Widgets")
	})
	t.Log(script)
	if strings.Contains(strings.ReplaceAll(script, site.URL, ""), "471") {
		t.Error("the PIN was recorded")
	}
	const want = `"tag red,; tag blue,; Once\nupon; terms true; locked; Second Third First; key l; key s; volume 1; pin 471; shift true; closed; allowed"`
	s.must(s.replay(script, `test "$(reel eval 'seen.join("; ")')" = "$SEEN" || { reel eval seen; false; }`, "SEEN="+want, "PASSWORD=471"))
}

func TestAPausedRunTakesRecordedLinesAndHTTPSignIn(t *testing.T) {
	s := newScreen(t)
	site := testkit.NewSite("testdata/record")
	t.Cleanup(site.Close)
	opening := "set -e\nreel open " + site.URL + "/help.html\n"
	s.fill("Source", opening+"reel get text body\n")
	s.clickLineNumber(3)
	s.press("Run")
	s.pausedAt(3)
	s.goToLine(3)
	s.setRecording(true)
	s.tap("#pay")
	s.shows(s.source, "Pay")
	s.submit("Address", site.URL+"/_/private")
	s.fill("User name", "ada")
	s.submit("Password", "open sesame")
	s.sees("welcome ada")
	s.setRecording(false)
	s.wantScript(s.source(), opening+`reel click 'role=button[name="Pay"]'
reel set credentials ada "${PASSWORD:?}"
reel open `+site.URL+`/_/private
reel reload
reel get text body
`)
	s.press("Continue")
	s.shows(s.log, "passed")
	s.must(s.replay(s.source(), "reel wait --text 'welcome ada'", "PASSWORD=open sesame"))
}
