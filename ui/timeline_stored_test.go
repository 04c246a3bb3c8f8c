package ui_test

import (
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/go-rod/rod/lib/input"

	"reel/scripts/runs"
)

// These tests write logs themselves, for runs that would take long to make or that Reel did not make.

type object = map[string]any

// storeRun puts a whole folder among the runs at once. With no end in its log, the run was killed.
func (s *server) storeRun(id, script string, files map[string]string, entries ...object) {
	s.Helper()
	var log strings.Builder
	start := object{"start": runs.Start{Version: 1, Name: script, Path: filepath.Join(s.scripts, script)}, "time": 1000}
	for _, entry := range append([]object{start}, entries...) {
		line, err := json.Marshal(entry) // Its keys are sorted, so its kind comes before "time".
		s.must(err)
		log.WriteString(string(line) + "\n")
	}
	folder, store := s.TempDir(), filepath.Join(s.home.Dir, "runs")
	s.must(os.WriteFile(filepath.Join(folder, "events.jsonl"), []byte(log.String()), 0o600))
	for name, text := range files {
		s.must(os.WriteFile(filepath.Join(folder, name), []byte(text), 0o600))
	}
	s.must(os.MkdirAll(store, 0o700))
	s.must(os.Rename(folder, filepath.Join(store, id)))
}

func storedStep(number, exit int, args ...string) object {
	return object{"command": object{"id": number, "done": true, "time": 1000 + 10*number, "ms": 5, "line": number, "exit": exit, "args": args}}
}

func (s *screen) chosenStep() string {
	return strings.Join(strings.Fields(s.text("#step-list [aria-selected=true] :is(.number, .command)")()), " ")
}

func (s *screen) openNewestRun() {
	s.Helper()
	s.click(s.page.MustElement("#run-list-0"))
	s.find("listbox", "Steps")
}

func TestTimelineOfLongRuns(t *testing.T) {
	server := newServer(t)
	var older, newer []object
	for number := 1; number <= 5000; number++ {
		older = append(older, storedStep(number, 0, "get", "text", fmt.Sprint("<b>", number)))
		if number != 3000 {
			newer = append(newer, storedStep(number, number/5000, "get", "text", fmt.Sprint("<b>", number)))
		}
	}
	server.storeRun("1", "long.sh", nil, older...)
	server.storeRun("2", "long.sh", nil, newer...)
	s := show(server.start())
	s.openNewestRun()
	s.shows(s.text("#timeline-head"), `(?s)Killed .* 4,999 steps`)
	s.equals(s.chosenStep, "4999 get text '<b>5000'")
	s.find("slider", "Playhead").MustFocus()
	s.page.Keyboard.MustType(input.Home, input.ArrowRight)
	s.equals(s.chosenStep, "2 get text '<b>2'")

	s.find("combobox", "Compare with").MustSelect("long.sh")
	s.equals(s.chosenStep, "get text '<b>3000'")
	s.press("Difference 1 of 2: only in B")
	s.find("button", "Difference 2 of 2: outcome")
	s.equals(s.text("#sheets .typed"), "reel get text '<b>5000'\nreel get text '<b>5000'")
	if count := len(s.page.MustElements("#timeline .step, #film-steps > *")); count > 100 {
		t.Errorf("%d rows and bars exist at once", count)
	}
	s.audit()

	s.home.Run(t, "runs", "mark", "1", "--step", "1", "--as", "flagged")
	s.equals(func() string { return fmt.Sprint(len(s.page.MustElements("#run-list .noted:not([hidden])"))) }, "1")

	s.must(os.RemoveAll(filepath.Join(s.home.Dir, "runs")))
	s.shows(s.text("#timeline"), "^Run a script")
}

func TestFilesOfARunAreNeverPages(t *testing.T) {
	s := newServer(t)
	s.storeRun("1", "a.sh", map[string]string{
		"page.html": "<html><script>1</script>", "drawing.png": `<svg xmlns="http://www.w3.org/2000/svg"/>`, "frame.jpg": "\xff\xd8\xff",
	}, storedStep(1, 0, "get", "url"))
	origin, token, _ := strings.Cut(s.start().url, "/?")
	for path, want := range map[string]string{
		"file?id=1&name=frame.jpg&" + token:   "200 image/jpeg",
		"file?id=1&name=page.html&" + token:   "200 application/octet-stream",
		"file?id=1&name=drawing.png&" + token: "200 application/octet-stream",
		"export/html?id=1&" + token:           "200 application/octet-stream <!",
		"export/zip?id=1&" + token:            "200 application/octet-stream PK",
		"export/zip?id=2&" + token:            "404",
		"file?id=1&name=gone.jpg&" + token:    "404",
		"file?id=1&name=../1/../..&" + token:  "404",
		"file?id=1&name=frame.jpg":            "401",
	} {
		response, err := http.Get(origin + "/api/runs/" + path)
		s.must(err)
		body, _ := io.ReadAll(response.Body)
		s.must(response.Body.Close())
		if got := fmt.Sprintf("%d %s %.40s", response.StatusCode, response.Header.Get("Content-Type"), body); !strings.HasPrefix(got, want) {
			t.Errorf("%s: wanted %s, but got %q", path, want, got)
		}
	}
}

func TestAProposalChangesOneWordOfTheEditor(t *testing.T) {
	server := newServer(t)
	const script = "# moved down since\nreel fill '#pw' 'hunter #pw' # $& stays"
	server.writeScript("a.sh", script)
	mend := runs.Mend{
		Line: 1, Old: "'#pw'", New: "'label=$& more'",
		Before: "reel fill '#pw' '••••' # $& stays", After: "reel fill 'label=$& more' '••••' # $& stays",
	}
	end := runs.End{Outcome: runs.Failed, Exit: 1, Failure: &runs.Failure{Line: 1, Message: "nothing matches", Mend: &mend}}
	server.storeRun("1", "a.sh", nil, storedStep(1, 1, "fill", "#pw", "••••"), object{"end": end, "time": 2000})
	s := show(server.start())
	const mended = "# moved down since\nreel fill 'label=$& more' 'hunter #pw' # $& stays"
	s.equals(s.text("#code .mend pre"), "− "+mend.Before+"\n+ "+mend.After)
	s.audit()
	s.find("button", "Apply change").MustFocus()
	s.page.Keyboard.MustType(input.Enter)
	s.equals(s.source, mended)
	s.equals(s.text("#code .mend"), "")
	s.shortcut(input.ControlLeft, input.KeyZ)
	s.equals(s.source, script)

	for range 2 {
		s.openNewestRun()
		s.press("Apply change")
		s.equals(s.source, mended)
	}
	s.shows(s.text(".toast"), "no longer the line that failed")
	s.equals(s.script("a.sh"), script)
}
