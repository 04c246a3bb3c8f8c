package textfile

import (
	"io"
	"os"
	"path/filepath"
	"testing"

	"github.com/google/renameio/v2"
)

func TestASaveRemovesOnlyThePartsOfKilledSaves(t *testing.T) {
	must := func(err error) {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
	}
	dir := t.TempDir()
	path, usersCopy := filepath.Join(dir, "state.json"), filepath.Join(dir, ".state.json20250101120000")
	must(os.WriteFile(usersCopy, []byte("mine"), 0o600))
	killed, err := renameio.TempFile(dir, path)
	must(err)
	_, err = killed.WriteString("secret")
	must(err)
	must(killed.Close())

	slowData, feed := io.Pipe()
	slow := make(chan error)
	go func() { slow <- WriteProduct(path, slowData) }()
	for _, piece := range []string{"sl", "ow"} { // Once the second is taken, the first is in the part.
		_, err = io.WriteString(feed, piece)
		must(err)
	}
	must(Write(path, []byte("quick"), 0o600))
	must(feed.Close())
	must(<-slow)

	left, _ := filepath.Glob(filepath.Join(dir, "*"))
	if text, _ := Read(path); text != "slow" || len(left) != 2 || left[0] != usersCopy {
		t.Errorf("the file holds %q, and the folder %q", text, left)
	}
}
