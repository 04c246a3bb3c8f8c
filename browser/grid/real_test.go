//go:build grid

package grid_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"reel/browser/testkit"
)

func TestOnARealGrid(t *testing.T) {
	g, site := startGrid(t, true, time.Hour), testkit.NewSite("testdata") // So nothing but Reel frees the slot.
	defer site.Close()
	for _, test := range []struct {
		name string
		run  func(*testing.T, realGrid, *testkit.Home, string)
	}{{"pages", pages}, {"uploads", uploads}, {"downloads", downloads}, {"endings", endings}, {"queue", queue}, {"suite", suite}} {
		t.Run(test.name, func(t *testing.T) { test.run(t, g, g.home(t), site.URL) })
		eventually(t, "the slot is free after "+test.name, g.isFree)
	}
}

func pages(t *testing.T, g realGrid, h *testkit.Home, site string) {
	refused(t, h, "wants a name and password", "open", "--grid", strings.Replace(g.address, "team", "other", 1))
	h.Run(t, "open", "http://proxied.test/", "--proxy", strings.Replace(site, "://", "://guest:pass@", 1),
		"--user-agent", "Tester", "--args", "--js-flags=--expose-gc")
	expect(t, h.Run(t, "eval", "[document.title, navigator.userAgent, typeof gc, innerWidth, innerHeight].join(' ')"), "Files Tester function 1280 720")
	if tabs := h.Run(t, "tab"); strings.Contains(tabs, "\n") || !strings.Contains(tabs, "t1") {
		t.Errorf("the tabs are:\n%s", tabs)
	}
	h.Run(t, "click", "#ask")
	h.Run(t, "dialog", "accept")
	h.Run(t, "expect", "text", "#ask", "true")
	refused(t, h, "file: address cannot be opened with --grid", "open", "file://"+must(filepath.Abs("testdata/index.html")))
	h.Run(t, "close")
	h.Run(t, "open", site, "--grid", g.address+"/wd/hub/")
}

func uploads(t *testing.T, _ realGrid, h *testkit.Home, site string) {
	dir := t.TempDir()
	h.Run(t, "open", site)
	h.Run(t, "upload", "#files", write(t, dir+"/café menu.txt", "soup"), write(t, dir+"/empty.txt", ""))
	write(t, dir+"/album/a.txt", "1")
	write(t, dir+"/album/more/b.txt", "2")
	h.Run(t, "upload", "#folder", dir+"/album")
	_ = os.RemoveAll(dir) // The page can now read only the Grid's copies.
	expect(t, h.Run(t, "eval", "read(files)"), "café menu.txt=soup empty.txt=")
	expect(t, h.Run(t, "eval", "read(folder)"), "album/a.txt=1 album/more/b.txt=2")
}

func downloads(t *testing.T, _ realGrid, h *testkit.Home, site string) {
	h.Run(t, "open", site)
	for link, want := range map[string]string{"#report": "contents of résumé.txt", "#fresh": "another one", "#script": "contents of setup.sh"} {
		path := filepath.Join(t.TempDir(), "saved")
		h.Run(t, "download", link, path)
		expect(t, string(must(os.ReadFile(path))), want)
	}
	h.Run(t, "click", "#large")
	h.Run(t, "wait", "--download")
	h.Run(t, "eval", "fresh.click(); report.click()") // A browser would ask before a second one with no gesture.
	h.Run(t, "wait", "--download")
	h.Run(t, "wait", "--download")
	if size := must(os.Stat(filepath.Join(h.Dir, "downloads", "large.bin"))).Size(); size != 20_000_000 {
		t.Errorf("the large file has %d bytes", size)
	}
}

func endings(t *testing.T, g realGrid, h *testkit.Home, site string) {
	h.Run(t, "open", site)
	if g.isFree() {
		t.Fatal("the browser is not the Grid's")
	}
	h.Run(t, "close")
	eventually(t, "close frees the slot", g.isFree)
	refused(t, h, "missing.json", "open", site, "--state", "missing.json")
	eventually(t, "a failed start frees the slot", g.isFree)
	h.Run(t, "open", site, "--idle-timeout", "500")
	eventually(t, "an idle session frees the slot", g.isFree)
	h.Run(t, "open", site)
	h.Run(t, "kill")
	eventually(t, "a killed daemon frees the slot", g.isFree)
}

func queue(t *testing.T, g realGrid, h *testkit.Home, site string) {
	h.Run(t, "open", site)
	other := g.home(t)
	impatient := other.Command("open", site)
	if err := impatient.Start(); err != nil {
		t.Fatal(err)
	}
	eventually(t, "the second caller is in the queue", g.hasQueue)
	_ = impatient.Process.Signal(os.Interrupt)
	_ = impatient.Wait()
	eventually(t, "its session is gone", func() bool { return other.Run(t, "session", "list") == "No active sessions" })
	h.Run(t, "close")
	expect(t, h.Run(t, "open", site), "Files") // It is behind the request that was given up.
}

func suite(t *testing.T, g realGrid, _ *testkit.Home, site string) {
	h, dir := testkit.NewHome(t), t.TempDir()
	for _, name := range []string{"a.sh", "b.sh"} {
		write(t, filepath.Join(dir, name), "set -e\nreel open "+site+"\necho $REEL_GRID\nreel click '#ask'\nreel dialog dismiss\nreel expect text '#ask' false\n")
	}
	expect(t, h.Run(t, "run", "-j", "2", "--grid", g.address, dir), "2 passed")
	evidence := h.Run(t, "runs", "show", "--json")
	expect(t, evidence, `"after":`) // A picture comes from the screencast, as the preview does.
	if expect(t, evidence, "@127.0.0.1"); strings.Contains(evidence, "sesame") {
		t.Errorf("the run shows the Grid's password:\n%s", evidence)
	}
}

func TestAGridWithNoDownloadsAndLittlePatience(t *testing.T) {
	g, site := startGrid(t, false, idleTimeout), testkit.NewSite("testdata")
	defer site.Close()
	h := g.home(t)
	h.Run(t, "open", site.URL)
	refused(t, h, "--enable-managed-downloads", "download", "#report", "report.txt")
	h.Run(t, "click", "#ask")
	time.Sleep(idleTimeout + 35*time.Second) // A node looks for idle sessions every 30 s.
	h.Run(t, "dialog", "accept")
	h.Run(t, "expect", "text", "#ask", "true")
}
