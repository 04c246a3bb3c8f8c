package ui_test

import (
	"strings"
	"testing"

	"github.com/go-rod/rod/lib/input"

	"reel/browser/inpage"
)

func (s *screen) entries(panel string) func() string {
	rows := s.text("#" + panel + " .entry")
	return func() string { return strings.Join(strings.Fields(rows()), " ") }
}

// audit fails the test for each serious finding of axe-core in the workbench as it is now.
func (s *screen) audit() {
	s.Helper()
	s.page.MustEval("() => {" + inpage.Axe + "\n}")
	findings := s.eval(`axe.run().then(({violations}) => violations.filter(v => /serious|critical/.test(v.impact))` +
		`.flatMap(v => v.nodes.map(n => v.id + " " + n.target + " " + n.failureSummary)).join("\n"))`)()
	if findings != "" {
		s.Errorf("axe-core found:\n%s", findings)
	}
}

func TestConsolePanel(t *testing.T) {
	s := newScreen(t)
	s.visit("/form.html", "Form")
	s.reel("eval", `console.log("%c<b>%s</b>", "color: red", "hello", {a: 1}); console.warn("typed hunter-two"); setTimeout(function boom() { null.x })`)
	s.click(s.find("tab", "Console 1"))
	lines := s.entries("console")
	s.shows(lines, `<b>hello</b> \{a: 1\} .*warning typed hunter-two .*error Uncaught TypeError`)
	s.reel("fill", "label=Password", "hunter-two")
	s.shows(lines, "typed •+ ")
	s.click(s.page.MustElement("#console [data-level=error]"))
	s.shows(s.text("#console-details pre"), "at boom")
	s.audit()

	s.setChoice("Kind of messages", "Warnings")
	s.equals(s.text("#console-count"), "1 of 3")
	s.setChoice("Kind of messages", "All messages")
	s.press("Clear")
	s.find("tab", "Console")
	s.shows(func() string { return s.reel("console") }, "hello")
	s.reel("fill", "label=Password", "another one") // This has all lines sent again.
	s.reel("eval", `console.log("after", document.cookie = "id=cookie-crumb")`)
	s.shows(lines, `^\S+ after id=•+$`)

	s.reel("eval", `for (let i = 1; i <= 10500; i++) console.log("line", i)`)
	s.shows(lines, "line 10500$")
	s.equals(s.text("#console-count"), "10,000")
	if count := len(s.page.MustElements("#console .entry")); count > 40 {
		t.Errorf("%d rows exist at once", count)
	}
	s.fill("Filter messages", "LINE 7777")
	s.shows(lines, `^\S+ line 7777$`)

	// Only what is new is sent.
	s.page.MustEval(`() => {
		const parse = JSON.parse;
		window.journals = [];
		JSON.parse = text => (text.includes('"journal"') && journals.push(text), parse(text));
	}`)
	s.reel("wait", "1200")
	s.reel("eval", `console.log("line 7777 again")`)
	s.shows(lines, "again")
	s.equals(s.eval(`journals.map(text => text.match(/"text"/g)?.length)`), "1")
}

func TestNetworkPanel(t *testing.T) {
	s := newScreen(t)
	s.submit("Address", s.commandSite().URL+"/form.html")
	s.equals(s.title, "Form")
	s.reel("fill", "label=Password", "hunter two")
	s.reel("eval", `document.cookie = "id=cookie-crumb"; fetch("/missing").then(() => fetch("/_/echo?p=hunter%20two", `+
		`{method: "POST", headers: {Authorization: "Bearer sesame-seed", "X-Plain": "shown"}, body: '{"password":"hunter two"}'})).then(r => r.text())`)
	s.click(s.find("tab", "Network 1"))
	rows := s.entries("network")
	s.shows(rows, `^200 GET /form.html \S+ document .*404 GET /missing .*200 POST /_/echo\?p=•+ \S+ fetch \d+ B \d+ ms`)
	s.setChoice("Kind of requests", "Failed")
	s.shows(rows, `^404 GET /missing \S+ fetch \d+ B \d+ ms$`)
	s.setChoice("Kind of requests", "Fetch and XHR")
	s.fill("Filter requests", "post")
	s.shows(rows, "^200 POST")
	s.find("listbox", "Requests").MustFocus()
	s.page.Keyboard.MustType(input.End)
	s.shows(s.text("#network-request"), `(?s)"password": "•+".*Authorization\n•+.*X-Plain\nshown`)
	s.shows(s.text("#network-response"), `(?s)"Cookie".*"method": "POST".*Content-Type\ntext/plain`)
	for _, private := range []string{"hunter", "cookie-crumb", "sesame-seed"} {
		s.lacks(s.text("#network"), private)
	}
	s.audit()
	s.press("Switch theme")
	s.audit()
}
