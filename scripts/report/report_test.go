package report_test

import (
	"archive/zip"
	"bytes"
	"encoding/json"
	"image"
	"image/jpeg"
	"image/png"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"reel/browser/live"
	"reel/browser/testkit"
	"reel/scripts/runs"
)

func TestMain(m *testing.M) { testkit.Main(m) }

const hostile = "</dd><img src=/leak onerror=alert(1)> ``` ![x](/leak) \x1b[2J\n```\n# Forged\r# Forged"

type entry = map[string]any

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// seed stores a run that opens a page, clicks, and fails an expectation. Its two pictures are the same.
func seed(t *testing.T, h *testkit.Home, id, name string) {
	t.Helper()
	dir := filepath.Join(h.Dir, "runs", id)
	step := func(id uint64, failure string, target *live.Target, args ...string) entry {
		return entry{"command": live.Event{
			ID: id, Done: true, Time: int64(id * 1000), Session: "s", Args: args, Error: failure, Exit: min(len(failure), 1),
			Sighting: live.Sighting{Line: int(id) + 1, URL: "http://shop.test/cart", Target: target},
		}}
	}
	var log, frame bytes.Buffer
	for _, e := range []entry{
		{"start": runs.Start{Version: 1, Name: name, Path: "/scripts/" + name}, "time": 900},
		step(1, "", nil, "--session", "s", "open", "http://shop.test/cart"),
		{"picture": runs.Picture{Time: 1500, File: "1.jpg", Session: "s", Width: 400, Height: 200}},
		step(2, "", &live.Target{Selector: hostile, Box: []float64{100, 80, 200, 60}}, "click", hostile),
		{"picture": runs.Picture{Time: 2500, File: "2.jpg", Session: "s", Width: 400, Height: 200}},
		{"console": live.Line{Level: "error", Text: hostile}, "time": 2100},
		{"request": live.Request{Method: "POST", URL: "http://shop.test/pay", Status: 503, Done: true}, "time": 2200},
		step(3, "Expectation failed\n  expected: a total of 12\n  found:    a total of 10", nil, "expect", "text", "#total", "12"),
		{"end": runs.End{Outcome: runs.Failed, Exit: 1, Failure: &runs.Failure{Line: 4, Message: "failed"}, Output: hostile}, "time": 4000},
	} {
		log.Write(append(must(json.Marshal(e)), '\n'))
	}
	_ = jpeg.Encode(&frame, image.NewGray(image.Rect(0, 0, 200, 100)), nil)
	_ = os.MkdirAll(dir, 0o700)
	for name, data := range map[string][]byte{"events.jsonl": log.Bytes(), "1.jpg": frame.Bytes(), "2.jpg": frame.Bytes()} {
		if err := os.WriteFile(filepath.Join(dir, name), data, 0o600); err != nil {
			t.Fatal(err)
		}
	}
}

func contains(t *testing.T, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			t.Errorf("%q is missing from:\n%s", part, text)
		}
	}
}

func TestThePageShowsTextAsTextAndEachPictureOnce(t *testing.T) {
	h := testkit.NewHome(t)
	seed(t, h, "run-1", "cart.sh")
	path := filepath.Join(t.TempDir(), "run.html")
	h.Run(t, "runs", "mark", "--step", "2", "--as", "flagged", "--note", "<b>slow</b>")
	h.Run(t, "runs", "export", "-o", path)
	if n := bytes.Count(must(os.ReadFile(path)), []byte("data:image/")); n != 1 {
		t.Errorf("the picture is embedded %d times", n)
	}
	h.Run(t, "open", "file://"+path)
	contains(t, h.Run(t, "get", "text", "#step-2"), "<img src=/leak", "flagged: <b>slow</b>", "503 POST http://shop.test/pay")
	contains(t, h.Run(t, "eval", `const {x, y, width, height} = document.querySelector("#step-2 rect").getBBox();
		const script = Object.assign(document.createElement("script"), {text: "window.ran = true"});
		document.body.append(script);
		[document.images.length, getComputedStyle(document.body).display, x, y, width, height, window.ran ?? "blocked"].join(" ")`),
		"0 grid 50 40 100 30 blocked")
}

func TestTheBugReport(t *testing.T) {
	h := testkit.NewHome(t)
	seed(t, h, "run-1", "cart.sh")
	dir := t.TempDir()
	h.Run(t, "runs", "export", "-o", filepath.Join(dir, "bug"))
	h.Run(t, "runs", "export", "-o", filepath.Join(dir, "bug.ZIP"))
	archive := must(zip.OpenReader(filepath.Join(dir, "bug.ZIP")))
	defer archive.Close()
	var names []string
	for _, file := range archive.File {
		names = append(names, file.Name)
		if size := must(os.Stat(filepath.Join(dir, "bug", file.Name))).Size(); size != file.FileInfo().Size() {
			t.Errorf("%s differs between the folder and the zip", file.Name)
		}
	}
	if want := []string{"step_01_open.png", "step_02_click_target.png", "step_02_click.png", "step_03_expect_text.png", "report.md"}; !slices.Equal(names, want) {
		t.Errorf("the files are %v", names)
	}
	marked := must(png.Decode(must(archive.Open("step_02_click_target.png"))))
	if red, green, _, _ := marked.At(100, 69).RGBA(); red <= green {
		t.Error("the target is not outlined")
	}
	text := string(must(os.ReadFile(filepath.Join(dir, "bug", "report.md"))))
	contains(t, text, "## Address\n\n```text\nhttp://shop.test/cart\n", "## Expected\n\n```text\na total of 12\n", "## Found\n\n```text\na total of 10\n")
	prose := regexp.MustCompile("(?s)````.*?````").ReplaceAllString(text, "")
	if strings.Contains(prose, "leak") || strings.Contains(prose, "Forged") || strings.ContainsAny(text, "\x1b\r") {
		t.Errorf("page text is outside code:\n%s", text)
	}
}

func TestNamingAndMarkingRuns(t *testing.T) {
	h := testkit.NewHome(t)
	refused := func(reason string, args ...string) {
		t.Helper()
		output, err := h.Command(append([]string{"runs"}, args...)...).CombinedOutput()
		if contains(t, string(output), reason); err == nil {
			t.Errorf("%v succeeded", args)
		}
	}
	refused("no runs yet", "show")
	seed(t, h, "run-1a", "cart.sh")
	seed(t, h, "run-2b", "cart.sh")
	seed(t, h, "run-3c", "Login.sh")
	for word, id := range map[string]string{"": "run-3c", "cart": "run-2b", "login.sh": "run-3c", "/scripts/cart.sh": "run-2b", "1a": "run-1a"} {
		contains(t, h.Run(t, "runs", "show", word, "--json"), `"id":"`+id+`"`)
	}
	refused("part of 3 runs", "show", "run-")
	refused("no such run", "show", "../runs/run-1a")
	refused("no step 9", "mark", "--step", "9", "--as", "approved")
	refused("--format", "export", "-o", "run.pdf")
	h.Run(t, "runs", "mark", "1a", "--step", "2", "--note", "too slow")
	h.Run(t, "runs", "mark", "1a", "--step", "2", "--as", "incorrect")
	shown := h.Run(t, "runs", "show", "1a", "--step", "2")
	if contains(t, shown, "Review: incorrect: too slow", "503 POST"); strings.Contains(shown, "\x1b") {
		t.Error("page text can act on the terminal")
	}
	contains(t, h.Run(t, "runs", "--script", "cart"), "cart.sh (marked)")
	h.Run(t, "runs", "mark", "1a", "--step", "2", "--as", "none")
	if list := h.Run(t, "runs"); strings.Contains(list, "marked") || strings.Count(list, "failed") != 3 {
		t.Errorf("the list is:\n%s", list)
	}
}
