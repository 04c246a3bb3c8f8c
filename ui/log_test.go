package ui_test

import (
	"strings"
	"testing"

	"github.com/go-rod/rod/lib/input"
)

// colourOf names the terminal colour of the text that begins with start.
func (s *screen) colourOf(start string) func() string {
	return s.eval(`({1: "red", 2: "green", 8: "grey"})[[...document.querySelectorAll(".xterm-rows span")]` +
		`.find(e => e.textContent.startsWith("` + start + `"))?.className.match(/xterm-fg-(\d+)/)?.[1]]`)
}

func TestDebugLog(t *testing.T) {
	s := newScreen(t)
	s.submit("Address", s.site.URL+"/slow")
	s.equals(s.colourOf("○"), "grey")
	close(s.site.release)
	s.shows(s.log, `● reel open \S+/slow +exit 0 · \d+ ms\n.*Slow`)
	s.equals(s.colourOf("●"), "green")
	s.lacks(s.log, "○")

	s.press("Clear")
	s.lacks(s.log, "reel open")
	if s.home.Command("--session", "other", "click", "@e9").Run() == nil {
		t.Error("a click on an unknown ref passed")
	}
	s.shows(s.log, `● \[other\] reel .*click @e9 +exit 1 · \d+ ms\n.*e9`)
	s.equals(s.colourOf("●"), "red")

	s.press("Clear")
	s.lacks(s.log, "e9")
	s.typeInLog(`agent-browser get title; echo "sum $((2 + 3))"`)
	s.shows(s.log, `● reel get title +exit 0 · \d+ ms\n *Slow\n`)
	before := s.shows(s.log, `sum 5\n.+`)
	s.load()
	s.equals(s.log, before)

	s.press("Show or hide the panel")
	s.equals(s.eval("log.offsetHeight < 40"), "true")
	s.press("Show or hide the panel")
	s.drag(s.find("separator", "Resize the log"), 0, -150)
	s.equals(s.eval(`document.querySelector(".xterm-rows").children.length > 14`), "true")
	s.typeInLog("stty size")
	s.shows(s.log, `\n`+s.eval(`document.querySelector(".xterm-rows").children.length`)()+` \d+\n`)
}

func TestAFloodOfOutputLeavesTheWorkbenchUsable(t *testing.T) {
	s := newScreen(t)
	s.run("yes flood")
	s.shows(s.log, "flood\nflood")
	s.press("Stop")
	s.shows(s.log, "was stopped")
}

func TestPasswordsShowNeitherInTheLogNorInAPrompt(t *testing.T) {
	model := newModel(t)
	s := newScreen(t, model.env()...)
	s.drag(s.find("separator", "Resize the log"), 0, -200)
	s.visit("/form.html", "Form")
	s.click(s.find("option", "@e2 textbox Password"))
	s.submit("Type text", "from-the-bar")
	s.shows(s.log, "● reel keyboard type .*•")
	s.reel("eval", "document.forms[0].password.value = ''")
	s.find("textbox", "Keyboard of the page").MustFocus()
	s.page.Keyboard.MustType(input.KeyQ, input.KeyW, input.KeyZ, input.KeyX, input.KeyJ)
	s.equals(s.inPage("document.forms[0].password.value"), `"qwzxj"`)

	s.run("reel get value label=Password\nset -x\nreel fill label=Password s3cret-word\nset +x\nprintf s3cr; sleep 0.3; echo et-word\nfalse")
	s.shows(s.log, "failed with")
	s.submit("Ask AI", "why does from-the-bar fail?")
	prompt := model.heard(s, "Last failure")
	for _, password := range []string{"from-the-bar", "qwzxj", "s3cr", "et-word"} {
		s.lacks(s.log, password)
	}
	for _, password := range []string{"from-the-bar", "qwzxj", "s3cret-word"} {
		if strings.Contains(prompt, password) {
			t.Errorf("the model got %s:\n%s", password, prompt)
		}
	}
}
