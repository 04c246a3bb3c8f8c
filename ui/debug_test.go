package ui_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/go-rod/rod/lib/input"
	"github.com/go-rod/rod/lib/proto"
)

// gutter lists what a gutter shows beside each line number, as "2:passed 3:failed".
func (s *screen) gutter(selector, property string) func() string {
	return s.eval(`[...document.querySelectorAll("#code ` + selector + `")].map(mark => {
		const top = mark.closest(".cm-gutterElement").getBoundingClientRect().top;
		const number = [...document.querySelectorAll("#code .cm-lineNumbers > *")].findLast(e => e.getBoundingClientRect().top <= top + 1);
		return number.textContent + ":" + mark.` + property + `;
	}).join(" ")`)
}

func (s *screen) states() string { return s.gutter(".line-states span", "title")() }

func (s *screen) breakpoints() string { return s.text(".cm-lineNumbers .breakpoint")() }

// hoverWord moves the mouse to a word in a part of the editor.
func (s *screen) hoverWord(part, word string) {
	s.Helper()
	var x, y float64
	_, err := fmt.Sscan(s.shows(s.eval(`(() => {
		const texts = document.createTreeWalker(document.querySelector("#code `+part+`"), NodeFilter.SHOW_TEXT);
		while (texts.nextNode()) {
			const at = texts.currentNode.data.search(/\b`+word+`\b/), range = new Range();
			if (at < 0 || !texts.currentNode.parentNode.checkVisibility({ visibilityProperty: true })) continue;
			range.setStart(texts.currentNode, at);
			range.setEnd(texts.currentNode, at + 1);
			const box = range.getBoundingClientRect();
			return box.x + box.width / 2 + " " + (box.y + box.height / 2);
		}
	})()`), `^\d`), &x, &y)
	s.must(err)
	s.page.Mouse.MustMoveTo(x, y)
}

func (s *screen) clickLineNumber(line int) {
	s.hoverWord(".cm-lineNumbers", fmt.Sprint(line))
	s.page.Mouse.MustClick(proto.InputMouseButtonLeft)
}

func (s *screen) goToLine(line int) {
	s.find("textbox", "Source").MustFocus()
	s.shortcut(input.ControlLeft, input.Home)
	for range line - 1 {
		s.page.Keyboard.MustType(input.ArrowDown)
	}
}

func (s *screen) pausedAt(line int) {
	s.Helper()
	s.equals(s.text("#debug-state"), fmt.Sprint("Paused at line ", line))
}

func TestGutterFollowsARun(t *testing.T) {
	s := newScreen(t)
	s.visit("/form.html", "Form")
	s.run("set -e\nlook() {\n  reel get title\n}\nfor i in 1 2; do\n  look\ndone\nread -r\nreel click '#<b>' --timeout 50\necho never")
	s.equals(s.states, "1:Passed 3:Passed 5:Passed 6:Passed 8:Running")
	s.shows(s.gutter(".line-times span", "textContent"), `3:2× \d+ ms .* 8:\d{3} ms`)
	s.typeInLog("")
	const ended = "1:Passed 3:Passed 5:Passed 6:Passed 8:Passed 9:Failed"
	s.equals(s.states, ended)
	s.shows(s.text(".line-failure"), "#<b>")
	s.equals(s.text("#debug-state"), "Failed at line 9")
	s.load()
	s.equals(s.states, ended)

	s.goToLine(5)
	s.page.MustInsertText("# new\n")
	s.goToLine(1)
	s.page.MustInsertText("#")
	s.equals(s.states, "3:Passed 6:Passed 7:Passed 9:Passed 10:Failed")

	s.fill("Source", "true\ntrue\nfalse\ntrue")
	s.selectLines(2, 3)
	s.press("Run selected text")
	s.equals(s.states, "2:Passed 3:Failed")
}

func TestAPasswordStaysOutOfAFailure(t *testing.T) {
	s := newScreen(t)
	s.visit("/form.html", "Form")
	s.run("word=trail-mix\nreel fill '[type=password]' $word\necho \"refused $word\"; false")
	if message := s.shows(s.text(".line-failure"), "refused"); strings.Contains(message, "trail-mix") {
		t.Errorf("the failure says %q", message)
	}
}

func TestBreakpointsAndStepping(t *testing.T) {
	s := newScreen(t)
	s.visit("/form.html", "Form")
	s.fill("Source", "say() {\n  echo \"said-$1\"\n}\nsay a\nsay b\nsay c\nsay d\nsay e\nsay f")
	s.clickLineNumber(4)
	s.equals(s.breakpoints, "4")
	s.press("Run")
	s.pausedAt(4)
	s.press("Step")
	s.pausedAt(2)
	s.page.Keyboard.MustType(input.F11)
	s.pausedAt(5)

	s.typeInLog(`echo "[$(reel get title)]"`)
	s.shows(s.log, `\[Form\]`)
	s.page.Keyboard.MustType(input.F10)
	s.pausedAt(6)
	s.goToLine(4)
	s.page.MustInsertText("say new\n")
	s.pausedAt(7)
	s.load()
	s.pausedAt(7)
	s.equals(s.breakpoints, "5")
	s.equals(s.states, "2:Passed 5:Passed 6:Passed 7:Runs next")

	s.goToLine(10)
	s.page.Keyboard.MustType(input.F9)
	s.equals(s.breakpoints, "5\n10")
	s.goToLine(9)
	s.press("Run to cursor")
	s.pausedAt(9)
	s.press("Continue")
	s.pausedAt(10)
	s.press("Stop")
	s.equals(s.text("#run-state"), "")
	s.shows(s.log, `said-e\n.*was stopped`)

	s.clickLineNumber(5)
	s.goToLine(6)
	s.shortcut(input.ControlLeft, input.F10)
	s.pausedAt(6)
	s.shows(s.log, "said-new")
	s.page.Keyboard.MustType(input.F8)
	s.pausedAt(10)
	s.page.Keyboard.MustType(input.F8)
	s.shows(s.text("#run-state"), "Passed")
}

// typeKeys types as a person does, since completion does not follow pasted text.
func (s *screen) typeKeys(text string) {
	for _, key := range text {
		s.page.Keyboard.MustType(input.Key(key))
	}
}

func TestCompletionHelpAndLint(t *testing.T) {
	s := newScreen(t)
	s.visit("/form.html", "Form")
	options := s.text(".cm-completionLabel")
	complete := func(typed, first string) {
		t.Helper()
		s.typeKeys(typed)
		s.await("first "+first, options, func(got string) bool { return strings.HasPrefix(got+"\n", first+"\n") })
		s.equals(s.eval(`document.querySelector(".cm-tooltip-autocomplete-disabled")`), "null")
		s.page.Keyboard.MustType(input.Tab)
	}
	s.fill("Source", "x=$(agent-browser --json ")
	complete("get val", "value")
	complete(" passw", `'role=textbox[name="Password"]'`)
	s.page.MustInsertText(")\nreel wait ")
	complete("--sta", "--state")
	complete(" hid", "hidden")
	s.page.MustInsertText("\nreel ")
	s.typeKeys("bac")
	s.shows(options, "back")
	s.page.Keyboard.MustType(input.Enter)
	s.equals(s.source, "x=$(agent-browser --json get value 'role=textbox[name=\"Password\"]')\nreel wait --state hidden\nreel bac\n")

	s.equals(s.text(".cm-lintRange-error"), "bac")
	s.hoverWord(".cm-content", "bac")
	s.shows(s.text(".cm-diagnostic"), "Unknown command")
	s.hoverWord(".cm-content", "json")
	s.shows(s.text(".command-help"), "Print the result as JSON")
	s.hoverWord(".cm-content", "wait")
	s.shows(s.text(".command-help"), `(?s)reel wait.*--state`)
}

func TestTheCursorsElementLightsUp(t *testing.T) {
	s := newScreen(t)
	s.visit("/form.html", "Form")
	// The light is blue, and the page has no colour but its link's.
	lit := s.eval(`picture.getContext("2d").getImageData(0, 0, picture.width, picture.height).data
		.filter((red, i, all) => i % 4 == 0 && red > 150 && all[i + 2] - red > 30).length > 300`)
	s.fill("Source", "reel click label=User\nread -r")
	s.equals(lit, "false")
	s.goToLine(1)
	s.equals(lit, "true")
	s.goToLine(2)
	s.equals(lit, "false")
	s.goToLine(1)
	s.equals(lit, "true")
	s.shortcut(input.ControlLeft, input.Enter)
	s.equals(s.states, "1:Passed 2:Running")
	s.equals(lit, "false")
}

func TestRecordingInAPause(t *testing.T) {
	s := newScreen(t)
	s.fill("Source", "reel open "+s.site.URL+"/form.html\nreel get count button\n")
	s.clickLineNumber(2)
	s.press("Run")
	s.pausedAt(2)
	s.setRecording(true)
	s.tap("text=Add")
	s.shows(s.source, `form.html\nreel click .*Add.*\nreel get count`)
	s.setRecording(false)
	s.pausedAt(3)
	s.equals(s.breakpoints, "3")
	s.press("Continue")
	s.equals(s.states, "1:Passed 3:Passed")
	s.shows(s.log, `\n6\n`)
}
