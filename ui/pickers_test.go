package ui_test

import (
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/go-rod/rod/lib/input"
	"github.com/go-rod/rod/lib/proto"

	"reel/browser/testkit"
)

// pointNear moves the mouse over an element of the page, just inside its right edge, where pickers have their button.
func (s *screen) pointNear(selector string) {
	var box struct {
		Data struct{ X, Y, Width, Height float64 }
	}
	look := s.home.Command("--session", "workbench", "--json", "get", "box", selector)
	look.Env = append([]string{"REEL_QUIET=1"}, look.Env...)
	output, err := look.Output()
	s.must(err)
	s.must(json.Unmarshal(output, &box))
	s.pointAt(box.Data.X+box.Data.Width-12, box.Data.Y+box.Data.Height/2)
}

func (s *screen) clickNear(selector string) {
	s.pointNear(selector)
	s.page.Mouse.MustClick(proto.InputMouseButtonLeft)
}

func (s *screen) commandSite() testkit.Site {
	site := testkit.NewSite("testdata")
	s.Cleanup(site.Close)
	return site
}

func TestListsDatesAndColours(t *testing.T) {
	s := newScreen(t)
	s.visit("/pickers.html", "Pickers")
	s.clickNear("#size")
	s.equals(s.text("#picker option:enabled"), "Small\nLarge <b>\n-Huge")
	s.audit()
	s.click(s.find("option", "Large <b>"))
	s.equals(s.seen, `"l"`)
	s.shows(s.log, `● reel select '?node=\S+ 'Large <b>'`)

	s.page.Keyboard.MustType(input.Space)
	s.find("listbox", "Size")
	s.page.Keyboard.MustType(input.Escape)
	s.equals(s.text("#picker"), "")
	s.click(s.find("option", "@e1 combobox Size"))
	s.find("listbox", "Size")
	s.page.Keyboard.MustType(input.ArrowDown, input.Enter)
	s.equals(s.seen, `"l; -x"`)

	for _, picker := range [][3]string{{"#day", "date 2031-04-09", "2032-12-24"}, {"#hour", "time ", "17:45"}, {"#hue", "color #000000", "#336699"}} {
		s.clickNear(picker[0])
		s.equals(s.eval(`(f => f.checkVisibility() && f.type + " " + f.value)(document.getElementById("picker-value"))`), picker[1])
		s.page.MustEval(`value => { document.getElementById("picker-value").value = value }`, picker[2])
		s.press("Set")
		s.shows(s.seen, picker[2]+`"$`)
	}
	s.equals(s.seen, `"l; -x; 2032-12-24; 17:45; #336699"`)
	s.shows(s.log, `● reel fill '?node=\S+ '#336699'`)

	// A list in a frame of another site.
	s.reel("eval", `document.body.innerHTML = '<iframe width=900 height=600 src="`+strings.Replace(s.site.URL, "127.0.0.1", "localhost", 1)+`/pickers.html">'`)
	s.reel("hover", "iframe >> #size")
	s.pointNear("iframe >> #link")
	s.equals(s.eval("picture.style.cursor"), "pointer")
	s.clickNear("iframe >> #size")
	s.click(s.find("option", "Large <b>"))
	s.equals(func() string { return s.reel("get", "value", "iframe >> #size") }, "l")
}

func TestFilesGoInAndOut(t *testing.T) {
	s := newScreen(t)
	s.visit("/pickers.html", "Pickers")
	folder := t.TempDir()
	small, large := filepath.Join(folder, "résumé 1.txt"), filepath.Join(folder, "large.bin")
	s.must(os.WriteFile(small, []byte("abc"), 0o600))
	s.must(os.WriteFile(large, append(make([]byte, 17<<20), "end"...), 0o600))
	give := func(selector string, files ...string) {
		choose, err := s.page.HandleFileDialog()
		s.must(err)
		s.clickNear(selector)
		s.must(choose(files))
	}
	give("#papers", small, large)
	s.equals(s.seen, `"résumé 1.txt 3 abc,large.bin 17825795 end"`)
	s.shows(s.log, `● reel upload '?node=`)
	give("#attach", small)
	s.shows(s.seen, `; résumé 1.txt 3 abc"$`)
	s.equals(s.inPage("attachments"), "1")
	s.must(os.Remove(large))
	s.reel("eval", "papers.webkitdirectory = true")
	give("#papers", folder)
	s.equals(s.inPage("papers.files[0].webkitRelativePath"), `"`+filepath.Base(folder)+`/résumé 1.txt"`)

	s.must(proto.BrowserSetDownloadBehavior{Behavior: "allow", DownloadPath: folder}.Call(s.page.Browser()))
	s.clickNear("#link")
	s.click(s.find("tab", "Downloads 1"))
	s.press("Save café.html")
	s.equals(fileText(folder, "café.html"), "<script>alert(1)</script>")

	s.reel("download", "#link", filepath.Join(t.TempDir(), "moved.html"))
	s.shows(s.text("#download-list li"), `(?s)moved\.html.*downloads/café\.html`)
	s.must(os.Remove(filepath.Join(folder, "café.html")))
	s.press("Save café.html")
	s.equals(fileText(folder, "café.html"), "<script>alert(1)</script>")
	s.audit()
}

func TestCursorAndCopying(t *testing.T) {
	s := newScreen(t)
	s.visit("/pickers.html", "Pickers")
	for _, place := range [][2]string{{"#link", "pointer"}, {"#words", "text"}, {"#handle", "grab"}, {"body", "default"}} {
		s.pointNear(place[0])
		s.equals(s.eval("picture.style.cursor"), place[1])
	}
	s.must(proto.BrowserGrantPermissions{Permissions: []proto.BrowserPermissionType{
		proto.BrowserPermissionTypeClipboardReadWrite, proto.BrowserPermissionTypeClipboardSanitizedWrite,
	}}.Call(s.page.Browser()))
	clipboard := s.eval("navigator.clipboard.readText().then(text => text.trim())")
	s.pointNear("#words")
	s.must(s.page.Mouse.Click(proto.InputMouseButtonLeft, 2))
	s.shortcut(input.ControlLeft, input.KeyC)
	s.equals(clipboard, "naïve")
	s.clickNear("#copy")
	s.equals(clipboard, "from a button")
}

func TestHTTPAuthentication(t *testing.T) {
	s := newScreen(t)
	site := s.commandSite()
	signIn := func(password string) {
		s.equals(s.text("#challenge-message"), site.URL+" asks for a name and password for “private”.")
		s.fill("User name", "ada")
		s.submit("Password", password)
	}
	s.submit("Address", site.URL+"/_/private")
	signIn("wrong guess")
	signIn("open sesame")
	s.equals(s.inPage("document.body.innerText"), `"welcome ada"`)
	s.equals(s.text("#challenge"), "")
	if log := s.shows(s.log, "● reel set credentials ada •"); strings.Contains(log, "sesame") {
		t.Errorf("the log shows the password:\n%s", log)
	}
	s.equals(s.text(".toast.alert"), "")
	s.submit("Address", site.Other+"/_/echo")
	if echo := s.shows(s.inPage("document.body.innerText"), "headers"); strings.Contains(echo, "Authorization") {
		t.Errorf("the password followed to another site: %s", echo)
	}

	// A page's own request can be challenged too.
	s.reel("eval", `void fetch("/_/private")`)
	s.shows(s.text("#challenge-message"), "^"+site.Other)
	s.audit()
	s.press("Cancel")
	s.equals(s.text("#challenge"), "")
}

func TestChoicesInStandInsAreRecorded(t *testing.T) {
	s := newScreen(t)
	site := s.commandSite()
	s.visit("/pickers.html", "Pickers")
	s.press("Record")
	s.shows(s.source, "reel open")
	s.clickNear("#size")
	s.click(s.find("option", "Large <b>"))
	s.shows(s.source, `reel select .*Size.* 'Large <b>'`)
	s.submit("Address", site.URL+"/_/private")
	s.fill("User name", "ada")
	s.submit("Password", "open sesame")
	s.shows(s.source, `reel set credentials ada "\$\S+"\nreel open \S+private\S*\n`)
	s.lacks(s.source, "sesame")
}
