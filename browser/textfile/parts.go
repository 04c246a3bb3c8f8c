package textfile

import (
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/gofrs/flock"
)

// lockPart marks a part file as being written. The system lifts that mark however its writer ends.
func lockPart(path string) (lock *flock.Flock, free bool) {
	lock = flock.New(path, flock.SetFlag(os.O_RDONLY))
	free, _ = lock.TryLock()
	return lock, free
}

// sweepParts removes what killed saves of target left beside it. renameio names each .NAME and a random int64.
func sweepParts(target string) {
	const longestDate = len("20060102150405") // A user's own copy may end in one.
	dir, prefix := filepath.Dir(target), "."+filepath.Base(target)
	entries, _ := os.ReadDir(dir)
	for _, entry := range entries {
		digits, isPart := strings.CutPrefix(entry.Name(), prefix)
		if !isPart || len(digits) <= longestDate || strings.Trim(digits, "0123456789") != "" || !entry.Type().IsRegular() {
			continue
		}
		// A writer locks its part before the first byte, so a new and empty one may be about to be locked.
		if info, err := entry.Info(); err != nil || info.Size() == 0 && time.Since(info.ModTime()) < time.Minute {
			continue
		}
		lock, free := lockPart(filepath.Join(dir, entry.Name()))
		if free {
			_ = os.Remove(lock.Path())
		}
		_ = lock.Close()
	}
}
