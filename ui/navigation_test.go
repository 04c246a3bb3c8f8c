package ui_test

import (
	"os/exec"
	"strconv"
	"strings"
	"syscall"
	"testing"

	"github.com/go-rod/rod/lib/input"
)

func (s *screen) title() string { return s.text("#tabs [aria-current=true]")() }

func TestNavigationBar(t *testing.T) {
	s := newScreen(t)
	s.equals(s.status, "Closed")
	s.fill("Address", strings.TrimPrefix(s.site.URL, "http://")+"/form.html")
	s.press("Go")
	s.equals(s.value("Address"), s.site.URL+"/form.html")
	s.visit("/pad.html", "Pad")
	s.press("Back")
	s.equals(s.value("Address"), s.site.URL+"/form.html")
	s.press("Forward")
	s.equals(s.title, "Pad")
	s.reel("eval", "document.title = 'Changed'")
	s.equals(s.title, "Changed")
	s.press("Reload")
	s.equals(s.title, "Pad")

	s.submit("Address", s.site.URL+"/slow")
	s.equals(s.status, "Loading")
	close(s.site.release)
	s.equals(s.status, "Running")

	s.visit("/form.html", "Form")
	s.reel("click", "text=New tab")
	s.press("Pad")
	s.equals(s.value("Address"), s.site.URL+"/pad.html")
	s.press("Close tab")
	s.equals(s.text(".tab"), "Pad")

	s.submit("Address", "chrome://crash")
	s.equals(s.status, "Crashed")
	s.visit("/form.html", "Form")

	s.site.Close()
	s.submit("Address", s.site.URL+"/gone")
	s.shows(s.text(".toast.alert"), "(?i)refused")
	s.press("Close browser")
	s.equals(s.status, "Closed")
	s.stop()
	s.equals(s.status, "Offline")
}

func (s *server) processID(read func() string) int {
	s.Helper()
	id, err := strconv.Atoi(strings.TrimSpace(s.shows(read, `^\d+\s*$`)))
	s.must(err)
	return id
}

func processState(id int) func() string {
	return func() string {
		state, err := exec.Command("ps", "-o", "stat=", "-p", strconv.Itoa(id)).Output()
		if err != nil || strings.Contains(string(state), "Z") {
			return "gone"
		}
		return "alive"
	}
}

func TestKillAllEndsAHungDaemonAndNothingElse(t *testing.T) {
	s := newScreen(t)
	s.visit("/form.html", "Form")
	s.run("sleep 300 & echo $! > child; wait")
	child, daemon := s.processID(s.script("child")), s.processID(fileText(s.home.Dir, "daemon", "lock"))
	s.must(syscall.Kill(daemon, syscall.SIGSTOP))
	s.equals(s.status, "No answer")

	s.press("Kill all")
	s.equals(processState(daemon), "gone")
	s.equals(processState(child), "gone")
	s.equals(s.status, "Closed") // The test's own Chromium, which shows this, was spared.
	s.visit("/pad.html", "Pad")
	s.shows(s.log, `● reel open \S+pad.html`)
}

func TestALoginLasts(t *testing.T) {
	s := newScreen(t)
	s.visit("/form.html", "Form")
	s.reel("click", "text=Sign in")
	s.equals(s.title, "Welcome")
	s.press("Close browser")
	s.equals(s.status, "Closed")
	s.visit("/account", "Member")
	s.press("Save session")
	s.equals(s.text(".toast"), "Session saved")
	s.shows(fileText(s.home.Dir, "state.json"), `"session"`)

	s.stop()
	s.home.Run(t, "kill")
	s.start()
	s.load()
	s.equals(s.status, "Closed")
	s.run(`reel open ` + s.site.URL + `/account; echo "I am a $(reel get title)"; reel close`)
	s.shows(s.log, `(?s)I am a Member.*passed`)
	s.equals(s.status, "Closed")
	s.visit("/account", "Member")
}

func TestFirstStartShowsTheDemoAndItsExamplesPass(t *testing.T) {
	server := newServer(t)
	server.scripts = ""
	s := show(server.start())
	s.find("image", "Live preview")
	if shop := s.shows(s.value("Address"), "^http://"); strings.HasPrefix(s.url, strings.TrimSuffix(shop, "/")+"/") {
		t.Errorf("the shop at %s shares the workbench's origin", shop)
	}
	for name := range strings.SplitSeq(s.shows(s.text(".script span"), `(?s)\.sh.*\.sh`), "\n") {
		s.press(name)
		s.equals(s.value("Script name"), name)
		s.press("Run")
		s.shows(s.log, name+" passed")
	}
}

func TestLayout(t *testing.T) {
	s := newScreen(t)
	for _, name := range []string{"Scripts", "Elements", "Script editor", "Debug log"} {
		s.find("region", name)
	}
	s.equals(s.eval(`[document.body.scrollWidth, document.body.scrollHeight]`), "1280,720")
	s.equals(s.eval(`performance.getEntriesByType("resource").every(r => r.name.startsWith(location.origin))`), "true")

	sizes := s.eval(`[sidebar.offsetWidth, log.offsetHeight, getComputedStyle(document.body).backgroundColor]`)
	before := strings.Split(sizes(), ",")
	s.drag(s.find("separator", "Resize the log"), 0, -100)
	s.find("separator", "Resize the sidebar").MustFocus()
	s.page.Keyboard.MustType(input.ArrowRight)
	s.press("Switch theme")
	changed := sizes()
	for i, now := range strings.Split(changed, ",") {
		if now == before[i] {
			t.Errorf("part %d of %q did not change", i, changed)
		}
	}
	s.load()
	s.equals(sizes, changed)
}
