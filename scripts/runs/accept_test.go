package runs

import (
	"bytes"
	"image"
	"image/png"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"reel/browser/live"
)

// failedCheck is a store with the run "r", whose one step compared a picture with a baseline.
func failedCheck(t *testing.T, baseline string, actual []byte) Store {
	store := Store{t.TempDir()}
	log := bytes.Join([][]byte{
		entry{Start: &Start{Version: Version}}.line(),
		entry{Command: &live.Event{ID: 1, Done: true, Exit: 1}}.line(),
		entry{Kept: &Kept{Step: 1, Role: live.Baseline, Origin: baseline}}.line(),
		entry{Kept: &Kept{Step: 1, Role: live.Actual, File: "actual.png"}}.line(),
	}, nil)
	if err := os.Mkdir(filepath.Join(store.Dir, "r"), 0o700); err != nil {
		t.Fatal(err)
	}
	for name, data := range map[string][]byte{logName: log, "actual.png": actual} {
		if err := os.WriteFile(filepath.Join(store.Dir, "r", name), data, 0o600); err != nil {
			t.Fatal(err)
		}
	}
	return store
}

func TestAcceptWritesOnlyAPictureAndOnlyToAPNGFile(t *testing.T) {
	var picture bytes.Buffer
	_ = png.Encode(&picture, image.NewGray(image.Rect(0, 0, 3, 2)))
	for _, c := range []struct {
		name    string
		actual  []byte
		step    int
		refusal string
	}{
		{"new folder/Café.PNG", picture.Bytes(), 1, ""},
		{"script.sh", picture.Bytes(), 1, "a .png file"},
		{"cut.png", picture.Bytes()[:40], 1, "not a whole PNG"},
		{"late.png", picture.Bytes(), 2, "no step 2"},
	} {
		baseline := filepath.Join(t.TempDir(), c.name)
		_, err := failedCheck(t, baseline, c.actual).Accept("r", c.step)
		written, _ := os.ReadFile(baseline)
		if c.refusal == "" && (err != nil || !bytes.Equal(written, c.actual)) {
			t.Errorf("%s: wrote %d bytes, with the error %v", c.name, len(written), err)
		}
		if c.refusal != "" && (err == nil || !strings.Contains(err.Error(), c.refusal) || written != nil) {
			t.Errorf("%s: wanted %q, but wrote %d bytes, with the error %v", c.name, c.refusal, len(written), err)
		}
	}
}
