package runs

import (
	"os"
	"path/filepath"
	"slices"
	"testing"
	"time"
)

func TestPruningSparesTheAnnotatedAndTheLastPass(t *testing.T) {
	store := Store{t.TempDir()}
	add := func(name string, age time.Duration, outcome Outcome, more ...entry) string {
		start := Start{Version: Version, Name: name, Path: "/" + name}
		id := idOf(time.Now().Add(-age), start)
		var log []byte
		for _, e := range append([]entry{{Start: &start}, {End: &End{Outcome: outcome}}}, more...) {
			log = append(log, e.line()...)
		}
		_ = os.Mkdir(filepath.Join(store.Dir, id), 0o700)
		if err := os.WriteFile(filepath.Join(store.Dir, id, logName), log, 0o600); err != nil {
			t.Fatal(err)
		}
		return id
	}
	var kept []string
	for i := range runsPerScript + 3 {
		if id := add("a.sh", time.Duration(i)*time.Minute, Failed); i < runsPerScript {
			kept = append(kept, id)
		}
	}
	kept = append(kept, add("a.sh", time.Hour, Passed), add("b.sh", 3*time.Hour, Failed),
		add("a.sh", 2*oldestRun, Failed, entry{Review: &Review{Step: 1, Note: "odd"}}))
	add("a.sh", 2*time.Hour, Passed)
	add("c.sh", 2*oldestRun, Passed)
	if err := store.Prune(); err != nil {
		t.Fatal(err)
	}
	if left, _ := store.ids(); !slices.Equal(left, kept) {
		t.Errorf("left %q, not %q", left, kept)
	}
}
