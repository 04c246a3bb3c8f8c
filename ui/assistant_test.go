package ui_test

import (
	"strings"
	"testing"
)

func TestAnAssistantIsWatchedAndSaved(t *testing.T) {
	s := newScreen(t)
	call := func(tool, arguments string) { s.home.Run(t, "mcp", "call", tool, arguments) }
	call("open", `{"url": "`+s.site.URL+`/form.html"}`)
	s.setChoice("Session", "default")
	s.equals(s.title, "Form")
	call("snapshot", `{}`)
	call("fill", `{"selector": "@e2", "text": "open sesame"}`)
	s.shows(s.log, `\[default\] reel fill @e2 ••••••`)
	call("close", `{}`)

	s.load()
	s.setChoice("Session", "default")
	s.press("Save as script")
	s.equals(s.value("Script name"), "default.sh")
	if saved := fileText(s.scripts, "default.sh")(); !strings.HasSuffix(saved, `/form.html`+"\n"+`reel fill 'role=textbox[name="Password"]' "${PASSWORD:?}"`+"\n") {
		t.Errorf("the saved script is\n%s", saved)
	}
}
