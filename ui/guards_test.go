package ui_test

import "testing"

func TestActionsAreConfirmedInTheWorkbench(t *testing.T) {
	s := newScreen(t, "AGENT_BROWSER_CONFIRM_ACTIONS=eval,navigate", "AGENT_BROWSER_CONTENT_BOUNDARIES=1", "AGENT_BROWSER_MAX_OUTPUT=3")
	s.visit("/form.html", "Form") // A person's own command needs no second word.
	s.run("set -e\nreel eval 'document.title = \"<b>Allowed\"'\nreel eval 'document.title = \"Denied\"'\n")
	s.shows(s.text("#confirmation-command"), "<b>Allowed")
	s.equals(s.title, "Form")
	s.equals(s.eval("String(document.getElementById('confirmation-allow').disabled)"), "false")
	s.press("Allow")
	s.shows(s.text("#confirmation-command"), "Denied")
	s.press("Deny")
	s.shows(s.log, "Action denied by the user")
	s.equals(s.title, "<b>Allowed")
	s.equals(s.eval("String(document.getElementById('confirmation').hidden)"), "true")
}
