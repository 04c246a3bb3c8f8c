package handoff_test

import (
	"archive/zip"
	"bytes"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"reel/prompts/handoff"
	"reel/scripts/runs"
)

const oneRun = `{"version": 1, "runs": ["runs/1"]}`

func logOf(start string, lines ...string) string {
	return fmt.Sprintf(`{"start":{"version":1,"name":"x","task":"Buy rope"%s},"time":%d}`+"\n", start, time.Now().UnixMilli()) +
		`{"remark":{"id":1,"kind":"plan","time":1,"progress":{"task":"Buy rope","plan":{"steps":[{"action":"Pay"}]}}}}` + "\n" +
		strings.Join(append(lines, `{"end":{"outcome":"handoff"}}`), "\n") + "\n"
}

// zipOf takes names and contents by turns. The contents "link" and "huge" make such entries.
func zipOf(entries ...string) []byte {
	var file bytes.Buffer
	archive := zip.NewWriter(&file)
	for i := 0; i < len(entries); i += 2 {
		header := &zip.FileHeader{Name: entries[i]}
		switch entries[i+1] {
		case "huge":
			header.UncompressedSize64 = handoff.Largest + 1
			_, _ = archive.CreateRaw(header)
			continue
		case "link":
			header.SetMode(fs.ModeSymlink)
		}
		w, _ := archive.CreateHeader(header)
		_, _ = w.Write([]byte(entries[i+1]))
	}
	_ = archive.Close()
	return file.Bytes()
}

func open(file []byte, store runs.Store) (handoff.Bundle, error) {
	return handoff.Open(bytes.NewReader(file), int64(len(file)), store)
}

func TestABadFileIsRefusedAndLeavesNothing(t *testing.T) {
	good := []string{"handoff.json", oneRun, "runs/1/events.jsonl", logOf("")}
	for want, file := range map[string][]byte{
		"not a handoff, or only a part": zipOf(good...)[:200],
		"not a handoff: open":           zipOf("report.md", "# Bug"),
		"handoff has format 2":          zipOf("handoff.json", `{"version": 2, "runs": 7}`),
		"log has format 9":              zipOf("handoff.json", oneRun, "runs/1/events.jsonl", logOf(`,"version":9`)),
		`"runs/1/../../x" is not one`:   zipOf(append(good, "runs/1/../../x", "")...),
		`"/x" is not one`:               zipOf(append(good, "/x", "")...),
		`"runs/1/a" is not one`:         zipOf(append(good, "runs/1/a", "link")...),
		"at most 512 MiB":               zipOf(append(good, "runs/1/a", "huge")...),
		"login.json is not JSON":        zipOf(append(good, "login.json", "{")...),
		"duplicate":                     zipOf(append(good, "runs/1/a", "1", "runs/1/a", "2")...),
		`not in "runs/1"`:               zipOf("handoff.json", `{"version": 1, "runs": ["runs/1", "runs/1"]}`),
		"not that of an agent's run":    zipOf("handoff.json", oneRun, "runs/1/events.jsonl", logOf(`,"task":""`)),
		"time that cannot be":           zipOf("handoff.json", oneRun, "runs/1/events.jsonl", logOf("", `{"command":{"ms":-5}}`)),
		"had no plan": zipOf("handoff.json", `{"version": 1, "runs": ["runs/1", "runs/2"]}`, "runs/1/events.jsonl", logOf(""),
			"runs/2/events.jsonl", `{"start":{"version":1,"task":"Other"}}`),
	} {
		store := runs.Store{Dir: t.TempDir()}
		_, err := open(file, store)
		if left, _ := os.ReadDir(store.Dir); err == nil || !strings.Contains(err.Error(), want) || len(left) > 0 {
			t.Errorf("wanted %q and no folder, but have %v and %v", want, err, left)
		}
	}
}

func TestAnImportedRunReachesNothingOutsideItsFolder(t *testing.T) {
	store, outside := runs.Store{Dir: t.TempDir()}, filepath.Join(t.TempDir(), "mine.png")
	mine, err := open(zipOf("handoff.json", oneRun, "runs/1/events.jsonl", logOf(`,"model":"mine"`), "runs/1/files/private.txt", "mine"), store)
	if err != nil {
		t.Fatal(err)
	}
	file := zipOf("handoff.json", oneRun, "runs/1/files/note.txt", "ahoy", "runs/1/events.jsonl", logOf(
		fmt.Sprintf(`,"path":%q,"from":%q`, outside, mine.Origin.Run),
		`{"command":{"id":1,"done":true,"time":2,"args":["expect"]}}`,
		fmt.Sprintf(`{"kept":{"step":1,"role":"baseline","origin":%q}}`, outside), `{"kept":{"step":1,"role":"actual","file":"a.png"}}`,
		`{"review":{"step":1,"verdict":"flagged","note":"Use $TOKEN"}}`))
	bundle, err := open(file, store)
	if err != nil {
		t.Fatal(err)
	}
	id := bundle.Origin.Run
	run, _ := store.Read(id)
	if !bundle.Origin.Foreign || !run.Foreign || run.Path != "" || run.From != "" || !run.Steps[0].Review.Foreign || bundle.Login != nil {
		t.Errorf("%+v\n%+v", bundle, run)
	}
	if _, err := store.Accept(id, 2); err == nil || !strings.Contains(err.Error(), "kept no picture") {
		t.Errorf("accepting a baseline: %v", err)
	}
	if again, _ := open(file, store); again.Origin.Run != id || id == mine.Origin.Run {
		t.Errorf("the ids are %s, %s and %s", mine.Origin.Run, id, again.Origin.Run)
	}

	var passedOn bytes.Buffer
	_ = os.Symlink(filepath.Join(store.Workspace(mine.Origin.Run), "private.txt"), filepath.Join(store.Workspace(id), "link"))
	if err := handoff.Write(&passedOn, store, id, nil); err != nil {
		t.Fatal(err)
	}
	archive, _ := zip.NewReader(bytes.NewReader(passedOn.Bytes()), int64(passedOn.Len()))
	var names []string
	for _, file := range archive.File {
		names = append(names, file.Name)
	}
	if got := strings.Join(names, " "); got != "runs/1/events.jsonl runs/1/files/note.txt handoff.json" {
		t.Errorf("it is passed on as %s", got)
	}
}
