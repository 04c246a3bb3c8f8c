package runs_test

import (
	"fmt"
	"os"
	"path/filepath"
	"testing"

	"reel/scripts/runs"
)

func readLog(t *testing.T, log string) *runs.Run {
	t.Helper()
	store := runs.Store{Dir: t.TempDir()}
	_ = os.Mkdir(filepath.Join(store.Dir, "1"), 0o700)
	_ = os.WriteFile(filepath.Join(store.Dir, "1", "events.jsonl"), []byte(log), 0o600)
	run, err := store.Read("1")
	if err != nil {
		t.Fatal(err)
	}
	return run
}

func TestPicturesOfAClickThatScrollsAndLeadsToAnotherPage(t *testing.T) {
	picture := func(time int, file string, arrived, scroll int) string {
		return fmt.Sprintf(`{"picture":{"time":%d,"file":%q,"width":800,"height":600,"view":{"arrived":%d,"scroll":[0,%d]}},"time":%[1]d}`+"\n",
			time, file, arrived, scroll)
	}
	const steps = `{"start":{"version":1},"time":1}
{"command":{"id":1,"done":true,"time":1000,"ms":100,"target":{"box":[10,300,50,20],"view":{"arrived":5,"scroll":[0,400]}}},"time":1100}
{"command":{"id":2,"done":true,"time":1105,"ms":5},"time":1110}
`
	next := picture(1120, "stale", 1090, 0) + picture(1220, "next", 1090, 0) + picture(1900, "later", 1090, 0)
	for pictures, want := range map[string]string{
		picture(900, "top", 5, 0) + picture(1050, "scrolled", 5, 400):     "scrolled at 300, then next",
		picture(900, "top", 5, 0) + picture(1095, "lingering", 1090, 400): "lingering at 300, then next",
		picture(900, "near", 5, 200):                                      "near at 500, then next",
		picture(900, "top", 5, 0):                                         "then next",
	} {
		run := readLog(t, steps+pictures+next)
		got := "then " + run.Steps[0].After
		if action := run.Action(run.Steps[0]); action != nil {
			got = fmt.Sprintf("%s at %v, %s", action.File, action.Box[1], got)
		}
		if got != want {
			t.Errorf("wanted %q, but got %q", want, got)
		}
	}
}

func TestAPassShowsNoPictureForStepsAfterItsLast(t *testing.T) {
	const log = `{"start":{"version":1},"time":1}
{"command":{"id":1,"done":true,"time":1000,"ms":100},"time":1100}
{"picture":{"time":1090,"file":"form","view":{"arrived":-62135596800000}},"time":1090}
{"command":{"id":2,"done":true,"time":1105,"ms":5},"time":1110}
`
	// A run that was killed had its screencast going, and so a page with no newer picture was still.
	for end, want := range map[string]string{`{"end":{"outcome":"passed"},"time":1200}` + "\n": "", "": "form"} {
		run := readLog(t, log+end)
		if first, second := run.Steps[0], run.Steps[1]; first.After != "form" || second.Before != want || second.After != want {
			t.Errorf("a run that has %s shows %q, then %q and %q", run.Outcome, first.After, second.Before, second.After)
		}
	}
}

func TestAStepShowsNoPictureOfAnotherPage(t *testing.T) {
	run := readLog(t, `{"start":{"version":1},"time":1}
{"command":{"id":1,"done":true,"time":1000,"ms":50,"arrived":1020},"time":1050}
{"picture":{"time":1060,"file":"first","view":{"arrived":1020}},"time":1060}
{"command":{"id":2,"done":true,"time":1070,"ms":30,"arrived":1090},"time":1100}
{"command":{"id":3,"done":true,"time":1105,"ms":5,"arrived":1090},"time":1110}
{"command":{"id":4,"done":true,"time":1115,"ms":30,"arrived":1130},"time":1145}
{"picture":{"time":1170,"file":"third","view":{"arrived":1130}},"time":1170}
`)
	var got string
	for _, step := range run.Steps {
		got += fmt.Sprintf("[%s|%s]", step.Before, step.After)
	}
	if want := "[|first][first|][|][|third]"; got != want {
		t.Errorf("wanted %s, but got %s", want, got)
	}
}
