package ui_test

import (
	"encoding/json"
	"testing"

	"github.com/go-rod/rod/lib/input"
	"github.com/go-rod/rod/lib/proto"
)

// pick turns pick mode on, and clicks an element through the preview.
func (s *screen) pick(selector string) {
	s.Helper()
	var found struct {
		Data struct{ X, Y, Width, Height float64 }
	}
	s.must(json.Unmarshal([]byte(s.reel("--json", "get", "box", selector)), &found))
	s.press("Pick")
	shown, box := s.find("image", "Live preview").MustShape().Box(), found.Data
	scale := shown.Width / 1280
	s.page.Mouse.MustMoveTo(shown.X+(box.X+box.Width/2)*scale, shown.Y+(box.Y+box.Height/2)*scale)
	s.equals(s.eval("String(document.getElementById('pick-outline').hidden)"), "false")
	s.page.Mouse.MustClick(proto.InputMouseButtonLeft)
	s.awaitCard("true")
}

func (s *screen) awaitCard(open string) {
	s.Helper()
	s.equals(s.eval("String(document.getElementById('element-card').matches(':popover-open'))"), open)
}

func TestPickWritesLinesThatRun(t *testing.T) {
	s := newScreen(t)
	s.visit("/form.html", "Form")
	s.reel("fill", "label=User", "it's $HOME")
	s.reel("fill", "label=Password", "hunter two")
	s.press("New script")

	s.pick("text=Add")
	s.equals(s.text("#element-selector"), `role=button[name="Add"]`)
	s.shows(s.text("#element-card dd"), `(?s)^button\n.*\d × \d.*inline-block`)
	s.equals(s.inPage("document.body.innerText.includes('Added')"), "false") // The page saw no click.
	s.press("click")
	s.awaitCard("false")

	s.pick("label=Password")
	s.lacks(s.text("#element-card"), "hunter")
	s.page.Keyboard.MustType(input.Escape)
	s.awaitCard("false")

	s.find("listbox", "Elements of the page").MustFocus()
	s.page.Keyboard.MustType(input.Home, input.Space)
	s.press("value")
	s.shows(s.source, `reel click 'role=button\[name="Add"\]'\nreel expect value \S+ "it's \\\$HOME"`)

	s.press("Run")
	s.shows(s.text("#run-state"), "^Passed")
	s.equals(s.inPage("document.body.innerText.includes('Added')"), "true")
}

func TestRefsBecomeLastingSelectors(t *testing.T) {
	s := newScreen(t)
	s.visit("/form.html", "Form")
	s.run("reel snapshot -i\nreel fill @e2 secret-word\nreel click @e4\nfalse && reel click @e3\ntrue\n")
	s.shows(s.text("#run-state"), "^Passed")
	s.press("Use lasting selectors")
	s.shows(s.source, `reel fill '\S*Password\S*' secret-word\nreel click 'role=button\[name="Add"\]'\nfalse && reel click @e3`)
	s.equals(s.text(".toast"), "Replaced 2 refs. Line 4: @e3 was not used in the last run.")
}
