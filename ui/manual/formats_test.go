package manual_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"reel/browser/testkit"
)

// Each file has a field whose type has changed, as a later version's may.
func TestALaterFormatIsRefusedAndKept(t *testing.T) {
	t.Parallel()
	home := testkit.NewHome(t)
	write(home, "home/runs/20200101-000000.000-a/events.jsonl", `{"start":{"version":1,"name":"a.sh"},"time":1}`)
	for _, format := range []struct{ file, text, command string }{
		{"runs/20200102-000000.000-a/events.jsonl", `{"start":{"version":2,"name":"a.sh","path":[]},"time":2}`, "runs show"},
		{"config.json", `{"model":{},"version":2}`, "write anything"},
		{"auth/shop.json", `{"ownKey":"a","version":2}`, "auth save shop --url http://127.0.0.1 --username a --password b"},
		{"daemon/guards/kept", `{"Guards":7,"Version":2}`, "--session kept open about:blank"},
	} {
		write(home, "home/"+format.file, format.text)
		output, err := home.Command(strings.Fields(format.command)...).CombinedOutput()
		if err == nil || !strings.Contains(string(output), "2, which needs a newer Reel") {
			t.Errorf("%s gave %v: %s", format.file, err, output)
		}
		if left, _ := os.ReadFile(filepath.Join(home.Dir, format.file)); string(left) != format.text {
			t.Errorf("%s now holds %q", format.file, left)
		}
	}
}
