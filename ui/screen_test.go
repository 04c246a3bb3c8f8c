package ui_test

import (
	"os"
	"strings"
	"sync"
	"testing"

	"github.com/go-rod/rod"
	"github.com/go-rod/rod/lib/input"
	"github.com/go-rod/rod/lib/launcher"
	"github.com/go-rod/rod/lib/launcher/flags"
	"github.com/go-rod/rod/lib/proto"

	"reel/browser/chromium"
	"reel/browser/testkit"
)

// screen is a workbench open in a Chromium that Reel has nothing to do with.
type screen struct {
	*server
	site *site
	page *rod.Page
}

func newScreen(t *testing.T, env ...string) *screen { return show(newServer(t, env...).start()) }

// driver serves all tests in turn, since starting one takes as long as most of them.
var driver = sync.OnceValues(func() (*rod.Browser, error) {
	binary, err := chromium.Find(os.Getenv("AGENT_BROWSER_EXECUTABLE_PATH"))
	if err != nil {
		return nil, err
	}
	launch := launcher.New().Bin(binary).Leakless(false).NoSandbox(os.Getuid() == 0)
	for _, flag := range testkit.QuietFlags {
		launch.Set(flags.Flag(strings.TrimPrefix(flag, "--")))
	}
	address, err := launch.Launch()
	if err != nil {
		return nil, err
	}
	browser := rod.New().ControlURL(address).NoDefaultDevice()
	testkit.AtExit(func() {
		_ = browser.Close()
		launch.Cleanup()
	})
	return browser, browser.Connect()
})

func show(server *server) *screen {
	s := &screen{server: server, site: newSite(server.T)}
	browser, err := driver()
	s.must(err)
	s.page = browser.WithPanic(func(problem any) { s.Fatal(problem) }).MustPage().MustSetViewport(1280, 720, 1, false)
	s.Cleanup(func() { _, _ = proto.TargetCloseTarget{TargetID: s.page.TargetID}.Call(browser) })
	origin, _, _ := strings.Cut(s.url, "/?")
	s.must(proto.StorageClearDataForOrigin{Origin: origin, StorageTypes: "all"}.Call(s.page)) // An earlier test may have had the port.
	s.must(proto.EmulationSetFocusEmulationEnabled{Enabled: true}.Call(s.page))
	s.Cleanup(func() {
		if s.Failed() {
			s.Logf("the debug log:\n%s", s.log())
		}
	})
	s.load()
	return s
}

// load opens the workbench afresh, and waits until it has heard from the server.
func (s *screen) load() {
	s.Helper()
	s.page.MustNavigate("about:blank").MustNavigate(s.url).MustWaitLoad()
	s.shows(s.value("Script name"), ".")
	s.lacks(s.status, "Connecting")
}

// find waits for the element with an accessible role and name.
func (s *screen) find(role, name string) (found *rod.Element) {
	s.Helper()
	s.equals(func() string {
		query := proto.AccessibilityQueryAXTree{ObjectID: s.page.MustEvaluate(rod.Eval("() => document").ByObject()).ObjectID, Role: role, AccessibleName: name}
		result, err := query.Call(s.page)
		s.must(err)
		for _, node := range result.Nodes {
			if !node.Ignored {
				found = s.page.MustElementFromNode(&proto.DOMNode{BackendNodeID: node.BackendDOMNodeID})
				return role + " " + name
			}
		}
		return "nothing"
	}, role+" "+name)
	return found
}

func (s *screen) press(name string) {
	s.Helper()
	button := s.find("button", name)
	s.equals(func() string { return button.MustEval(`() => this.matches(":enabled") + ""`).Str() }, "true")
	s.click(button)
}

func (s *screen) click(target *rod.Element) {
	s.hover(target)
	s.page.Mouse.MustClick(proto.InputMouseButtonLeft)
}

func (s *screen) hover(target *rod.Element) {
	centre := target.MustEval(`() => { const b = this.getBoundingClientRect(); return [b.x + b.width / 2, b.y + b.height / 2] }`).Arr()
	s.page.Mouse.MustMoveTo(centre[0].Num(), centre[1].Num())
}

func (s *screen) shortcut(modifier, key input.Key) {
	s.page.KeyActions().Press(modifier).Type(key).MustDo()
}

// fill replaces the text of a text box, the editor's included.
func (s *screen) fill(name, text string) {
	s.Helper()
	s.find("textbox", name).MustFocus()
	s.shortcut(input.ControlLeft, input.KeyA)
	s.page.MustInsertText(text)
}

func (s *screen) submit(name, text string) {
	s.Helper()
	s.fill(name, text)
	s.page.Keyboard.MustType(input.Enter)
}

func (s *screen) eval(expression string) func() string {
	return func() string { return s.page.MustEval(`async () => String(await (` + expression + `))`).Str() }
}

func (s *screen) text(selector string) func() string {
	return s.eval(`[...document.querySelectorAll("` + selector + `")].filter(e => e.checkVisibility()).map(e => e.innerText.trimEnd()).join("\n")`)
}

func (s *screen) value(name string) func() string {
	return func() string { return s.find("textbox", name).MustProperty("value").Str() }
}

func (s *screen) status() string { return s.text("#status")() }
func (s *screen) source() string { return s.text("#code .cm-line")() }
func (s *screen) log() string {
	return strings.ReplaceAll(s.text(".xterm-rows > div")(), "\u00a0", " ")
}

// visit opens a page of the site through the address bar, and waits for its picture.
func (s *screen) visit(path, title string) {
	s.Helper()
	s.submit("Address", s.site.URL+path)
	s.equals(s.text("#tabs [aria-current=true]"), title)
	s.equals(s.status, "Running")
	s.find("image", "Live preview")
}

// typeInLog types a line into the terminal.
func (s *screen) typeInLog(line string) {
	s.click(s.page.MustElement("#terminal"))
	s.page.MustInsertText(line)
	s.page.Keyboard.MustType(input.Enter)
}

// run replaces the script and runs it.
func (s *screen) run(script string) {
	s.Helper()
	s.fill("Source", script)
	s.press("Run")
}

// selectLines selects whole lines of the editor, counted from 1.
func (s *screen) selectLines(first, last int) {
	s.find("textbox", "Source").MustFocus()
	s.shortcut(input.ControlLeft, input.Home)
	for line := 1; line <= last; line++ {
		if line < first {
			s.page.Keyboard.MustType(input.ArrowDown)
		} else {
			s.shortcut(input.ShiftLeft, input.ArrowDown)
		}
	}
}

func (s *screen) drag(target *rod.Element, right, down float64) {
	s.hover(target)
	from := s.page.Mouse.Position()
	s.page.Mouse.MustDown(proto.InputMouseButtonLeft).MustMoveTo(from.X+right, from.Y+down).MustUp(proto.InputMouseButtonLeft)
}
