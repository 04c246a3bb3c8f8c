package chromium

import (
	"os"
	"strings"

	"reel/browser/temp"
)

// newTemp makes the browser's own TMPDIR, since one that is killed leaves its files there.
func newTemp(env []string) (*temp.Dir, error) {
	const longestBase = 32 // Chromium puts a socket two folders down, and will not start if its address is too long.
	base := temp.Short
	for _, entry := range env {
		if dir, ok := strings.CutPrefix(entry, "TMPDIR="); ok && strings.HasPrefix(dir, "/") && len(dir) <= longestBase {
			base = dir
		}
	}
	if _, err := os.Stat(base); err != nil {
		base = temp.Short
	}
	return temp.New(base)
}
