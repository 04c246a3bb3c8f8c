package ui_test

import (
	"io"
	"net/http"
	"net/http/httptest"
	"path/filepath"
	"sync/atomic"
	"testing"

	"github.com/go-rod/rod/lib/input"
)

// changingSite serves a page whose body a test can replace between runs.
func changingSite(t *testing.T, body string) (url string, change func(string)) {
	var current atomic.Value
	current.Store(body)
	site := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.URL.Path != "/" {
			http.NotFound(w, r)
			return
		}
		_, _ = io.WriteString(w, "<!doctype html><title>Desk</title>"+current.Load().(string))
	}))
	t.Cleanup(site.Close)
	return site.URL, func(body string) { current.Store(body) }
}

func (s *screen) outcomes() string {
	return s.eval(`[...document.querySelectorAll("#run-list .sign")].map(sign => sign.title).join(" ")`)()
}

func (s *screen) chooseStep(index string) {
	s.Helper()
	s.click(s.page.MustElement("#step-list-" + index))
}

func TestTimelineExplainsARun(t *testing.T) {
	url, _ := changingSite(t, `<button style="position: fixed; left: 25%; top: 50%; width: 25%; height: 10%"
		onclick="console.error('<i>no</i>'); fetch('/missing').then(r => r.text()).then(() => document.body.append('Refused'))">Send</button>`)
	server := newServer(t)
	server.writeScript("send.sh", "set -e\nreel open "+url+"\nread -r\nreel click text=Send\nreel wait --text Refused\nreel click --timeout 50 '#gone'")
	s := show(server.start())
	s.pressInRow("Play", "send.sh")
	s.equals(s.outcomes, "Running")
	s.openNewestRun()
	s.shows(s.chosenStep, "^1 open")
	s.equals(s.eval(`document.querySelector("#stage-a img").naturalWidth > 0`), "true")
	s.press("Close the timeline")
	s.typeInLog("")
	s.equals(s.outcomes, "Failed")

	s.openNewestRun()
	s.shows(s.chosenStep, "^4 click")
	s.shows(s.text("#sheet-a .error"), "#gone")
	// What a click leads to may come before the next step or during it.
	var details string
	for _, index := range []string{"3", "2", "1"} {
		s.chooseStep(index)
		details += s.text("#sheet-a .sections")()
	}
	for _, pattern := range []string{`error\s+<i>no</i>`, `404\s+GET \S+/missing\s+\S+ m?s`, `\+ Refused`} {
		s.shows(func() string { return details }, pattern)
	}
	s.equals(s.eval(`((mark, all) => [mark.x - all.x, mark.width].map(n => Math.round(100 * n / all.width)))`+
		`(...[".target", "img"].map(part => document.querySelector("#stage-a " + part).getBoundingClientRect()))`), "25,25")

	s.submit("Note", "Should be <accepted>")
	s.eval(`document.getElementById("run").addEventListener("click", () => document.body.dataset.ran = "unseen")`)()
	s.shortcut(input.ControlLeft, input.Enter)
	s.equals(s.eval(`document.body.dataset.ran ?? "no"`), "no")
	s.press("Flagged")
	s.equals(s.text("#step-list .verdict:not(:empty)"), "flagged")
	s.audit()
	s.press("Switch theme")
	s.audit()
	s.load()
	s.find("image", "Annotated")
	s.openNewestRun()
	s.chooseStep("1")
	s.equals(s.value("Note"), "Should be <accepted>")

	s.writeScript("send.sh", s.script("send.sh")()+"\n# edited")
	s.page.Keyboard.MustType(input.Escape)
	s.openNewestRun()
	s.shows(s.text("#timeline-head"), "edited since")
	s.press("Go to line 4")
	s.equals(s.text("#code .cm-activeLine"), "reel click text=Send")
	s.shows(s.text(".toast"), "has changed since")
}

func TestTimelineAcceptsABaselineAndOffersASelector(t *testing.T) {
	url, change := changingSite(t, `<button id="save">Save</button>`)
	server := newServer(t)
	server.writeScript("look.sh", "set -e\nreel open "+url+"\nreel expect screenshot desk $LOOK\nreel click $CLICK '#save'")
	// Only the line that is meant to fail gets little time.
	runInTerminal := func(options string) {
		cmd := server.home.Command("run", filepath.Join(server.scripts, "look.sh"))
		cmd.Env = append([]string{options}, cmd.Env...)
		output, _ := cmd.CombinedOutput()
		t.Logf("%s", output)
	}
	s := show(server.start())
	runInTerminal("LOOK=--update")
	s.equals(s.outcomes, "Passed")

	change(`<body style="background: teal"><button id="store">Save</button>`)
	runInTerminal("LOOK=--timeout 300")
	s.equals(s.outcomes, "Failed Passed")
	s.openNewestRun()
	s.equals(s.text("#stage-a [data-view]"), "Baseline\nActual\nDifference")
	s.press("Use as new baseline")
	s.shows(s.text(".toast"), "new baseline is in .*desk")
	s.press("Close the timeline")

	runInTerminal("CLICK=--timeout 500")
	s.equals(s.outcomes, "Failed Failed Passed")
	s.shows(s.text("#code .mend pre"), `^− reel click \$CLICK '#save'\n\+ reel click \$CLICK .*(Save|store)`)
	s.openNewestRun()
	s.shows(s.chosenStep, "^3 click")
	s.press("Apply change")
	s.lacks(s.source, "#save")
	s.shows(s.script("look.sh"), "#save")
}
