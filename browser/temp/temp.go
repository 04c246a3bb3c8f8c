// Package temp makes temporary folders that do not outlast their owner for long, however that ends.
package temp

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/gofrs/flock"
)

// Short is a base that leaves room in a socket's address.
const Short = "/tmp"

var prefix = fmt.Sprintf("reel-%d.", os.Getuid())

// Dir is a private folder, locked for as long as its owner lives.
type Dir struct {
	Path string
	lock *flock.Flock
}

// New makes a folder in base, and clears away those that killed processes left there.
func New(base string) (*Dir, error) {
	sweep(base)
	for {
		path, err := os.MkdirTemp(base, prefix)
		if err != nil {
			return nil, err
		}
		d := &Dir{path, lockOf(path)}
		if err = d.lock.Lock(); err == nil {
			_, err = os.Stat(path)
		}
		if err == nil {
			return d, nil
		}
		if _ = d.Remove(); !errors.Is(err, os.ErrNotExist) { // Another's sweep can come before the lock.
			return nil, err
		}
	}
}

// Remove deletes the folder with all that it holds.
func (d *Dir) Remove() error { return errors.Join(os.RemoveAll(d.Path), d.lock.Close()) }

// Sweep removes the folders whose owners have gone.
func Sweep() {
	sweep(os.TempDir())
	if os.TempDir() != Short {
		sweep(Short)
	}
}

func sweep(base string) {
	entries, _ := os.ReadDir(base)
	for _, entry := range entries {
		digits, ours := strings.CutPrefix(entry.Name(), prefix)
		if !ours || !entry.IsDir() || strings.Trim(digits, "0123456789") != "" {
			continue
		}
		lock := lockOf(filepath.Join(base, entry.Name()))
		if free, _ := lock.TryLock(); free {
			_ = os.RemoveAll(lock.Path())
		}
		_ = lock.Close()
	}
}

func lockOf(dir string) *flock.Flock { return flock.New(dir, flock.SetFlag(os.O_RDONLY)) }
