package ui_test

import (
	"bufio"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"syscall"
	"testing"

	"github.com/go-rod/rod/lib/input"
)

func (s *screen) setChoice(list, option string) {
	s.Helper()
	found := s.find("combobox", list)
	s.shows(func() string { return found.MustProperty("textContent").Str() }, option)
	found.MustSelect(option)
}

func TestTabsAndPopups(t *testing.T) {
	s := newScreen(t)
	s.visit("/pickers.html", "Pickers")
	s.clickNear("#popup")
	s.equals(s.title, "Form")
	s.find("option", "@e3 button Sign in")
	s.reel("eval", "setTimeout(close)")
	s.equals(s.text(".tab"), "Pickers")

	s.press("New tab")
	s.equals(s.eval("document.activeElement.ariaLabel"), "Address")
	s.equals(s.value("Address"), "about:blank")
	s.page.MustInsertText(s.site.URL + "/pad.html")
	s.page.Keyboard.MustType(input.Enter)
	s.equals(s.text(".tab"), "Pickers\nPad")
}

func TestTheWorkbenchFollowsAnySession(t *testing.T) {
	s := newScreen(t)
	s.visit("/form.html", "Form")
	other := func(args ...string) string { return s.home.Run(t, append([]string{"--session", "other"}, args...)...) }
	other("open", s.site.URL+"/pad.html")
	other("eval", "document.body.style.background = 'red'; console.error('from other')")
	s.setChoice("Session", "other")
	s.equals(s.title, "Pad")
	s.equals(s.hue, "red")
	s.find("tab", "Console 1")
	s.shows(s.text(".element"), "^@e1 textbox")

	s.hover(s.find("image", "Live preview"))
	s.press("Escape")
	s.shows(s.log, `● \[other\] reel press Escape`)
	if seen := other("eval", "seen.join()"); seen != `"keydown Escape"` {
		t.Errorf("the page of the session that was watched has seen %s", seen)
	}
	if s.home.Command("--session", "other", "focus", "@e1").Run() == nil {
		t.Error("watching assigned refs")
	}
	s.visit("/pickers.html", "Pickers")
	s.equals(s.inPage("document.title"), `"Form"`)

	s.press("Close browser")
	s.shows(s.text("#placeholder-text"), "other has ended")
	s.setChoice("Session", "workbench")
	s.equals(s.title, "Form")
	s.equals(s.hue, "white")
	s.equals(s.text("#session"), "workbench")
}

func TestViewportsAndDevices(t *testing.T) {
	s := newScreen(t)
	s.visit("/pad.html", "Pad")
	about := s.inPage(`screen.width + " " + /iPhone/.test(navigator.userAgent)`)
	s.setChoice("Viewport", "iPhone SE")
	s.equals(about, `"375 true"`)
	s.press("Reload")
	s.equals(s.eval("picture.offsetWidth < picture.offsetHeight"), "true")
	s.shows(s.inPage("innerWidth"), "^98.$") // The page has no layout for phones, so it is zoomed out.
	s.clickAt(600, 900)
	s.shows(s.seen, `click (59\d|60\d),(89\d|90\d) `)

	s.setChoice("Viewport", "1024 × 768")
	s.equals(about, `"1024 false"`)
	s.reel("set", "viewport", "700", "500")
	s.equals(s.eval(`document.getElementById("viewport").value`), "700 × 500")
}

func TestAWindowNeedsADisplay(t *testing.T) {
	if runtime.GOOS != "linux" {
		t.Skip("only Linux can lack a display")
	}
	s := newScreen(t)
	s.press("Visible window")
	s.shows(s.text(".toast.alert"), "(?i)there is no display")
	s.visit("/pad.html", "Pad")

	s.stop()
	s.home.Env = append(s.home.Env, "WAYLAND_DISPLAY="+filepath.Join(t.TempDir(), "none"))
	s.start()
	s.load()
	s.press("Visible window")
	s.shows(s.text(".toast.alert"), "(?i)the window did not open")
	s.equals(s.title, "Pad")
	s.equals(s.eval(`document.getElementById("window").ariaPressed`), "false")
}

func TestTheLoginSurvivesAVisibleWindow(t *testing.T) {
	if _, err := exec.LookPath("Xvfb"); err != nil {
		t.Skip("Xvfb is not installed")
	}
	display := exec.Command("Xvfb", "-displayfd", "1", "-nolisten", "tcp")
	output, err := display.StdoutPipe()
	if err != nil || display.Start() != nil {
		t.Fatal("Xvfb did not start")
	}
	t.Cleanup(func() {
		_ = display.Process.Signal(syscall.SIGTERM)
		_ = display.Wait()
	})
	number, _ := bufio.NewReader(output).ReadString('\n')
	s := newScreen(t, "DISPLAY=:"+strings.TrimSpace(number))
	s.visit("/form.html", "Form")
	s.reel("click", "text=Sign in")
	s.equals(s.title, "Welcome")
	s.reel("tab", "new", s.site.URL+"/pad.html")
	s.reel("tab", "t1")
	for _, visible := range []string{"true", "false"} {
		s.press("Visible window")
		s.equals(s.eval(`document.getElementById("window").ariaPressed`), visible)
		s.equals(s.text(".tab"), "Member\nPad")
		s.equals(s.title, "Member")
		s.equals(s.inPage(`!navigator.userAgent.includes("Headless")`), visible)
		s.find("image", "Live preview")
	}
}
