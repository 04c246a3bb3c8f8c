package ui_test

import (
	"net/http"
	"os"
	"path/filepath"
	"regexp"
	"testing"

	"github.com/go-rod/rod"
	"github.com/go-rod/rod/lib/cdp"
	"github.com/go-rod/rod/lib/input"
)

// The form's fields are named like its members, which hides those.
func TestAFormWithFilesChosenInTheWindowReplays(t *testing.T) {
	s := newScreen(t)
	site := s.serve(http.FileServer(http.Dir("testdata/record")))
	album := filepath.Join(t.TempDir(), "album")
	first, second := filepath.Join(t.TempDir(), "a b.txt"), filepath.Join(album, "may", "c.txt")
	s.must(os.MkdirAll(filepath.Dir(second), 0o700))
	s.must(os.WriteFile(first, nil, 0o600))
	s.must(os.WriteFile(second, nil, 0o600))
	const sent = "2,on,Father,7,a b.txt,c.txt,c.txt"
	script := s.record(site.URL+"/shadowing.html", func() {
		s.enter("[name=children]", "2")
		s.tap("[name=matches]")
		s.choose("select", "Father")
		s.enter("select + input", "7")
		s.page.Keyboard.MustType(input.Tab)
		// Another connection stands in for the window's own dialog, which Reel knows nothing of either.
		key := http.Header{"Sec-WebSocket-Key": {"AAAAAAAAAAAAAAAAAAAAAA=="}} // Rod's own is not a valid one.
		client := cdp.MustStartWithURL(t.Context(), s.peek("get", "cdp-url"), key)
		window := rod.New().Context(t.Context()).Client(client).NoDefaultDevice().MustConnect().MustPages().MustFindByURL("shadowing")
		s.shows(s.source, "press Tab")
		window.MustElement("[name=files]").MustSetFiles(first, second)
		s.shows(s.source, regexp.QuoteMeta(second))
		window.MustElement("[name=album]").MustSetFiles(album)
		s.shows(s.source, regexp.QuoteMeta(album)+"\n")
		s.tap("form:has(select) button")
		s.sees(sent)
	})
	s.must(s.replay(script, "reel wait --text '"+sent+"'"))
}
