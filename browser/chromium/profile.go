package chromium

import (
	"context"
	"fmt"
	"net"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/gofrs/flock"
)

// profileWait lets the browser of a daemon that was just killed finish writing.
const profileWait = 3 * time.Second

// claimProfile takes a kept profile for one browser. The system drops our lock with its holder, while Chromium's
// own outlives a crash, and then bars the profile for good if the machine's name changes, as a container's does.
func claimProfile(ctx context.Context, dir string) (release func(), err error) {
	if dir == "" {
		return func() {}, nil
	}
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return nil, err
	}
	lock := flock.New(filepath.Join(dir, "reel.lock"))
	release = func() { _ = lock.Close() }
	for deadline := time.Now().Add(profileWait); time.Now().Before(deadline) && ctx.Err() == nil; time.Sleep(20 * time.Millisecond) {
		free, err := lock.TryLock()
		if err != nil {
			return nil, err
		}
		if free && !hasBrowser(dir) {
			dropForeignLock(dir)
			return release, nil
		}
	}
	release()
	return nil, fmt.Errorf("another browser is using the profile %s, and only one can; close it, or choose another --profile", dir)
}

func hasBrowser(profile string) bool {
	socket, _ := os.Readlink(filepath.Join(profile, "SingletonSocket"))
	conn, err := net.DialTimeout("unix", socket, time.Second)
	if err == nil {
		_ = conn.Close()
	}
	return err == nil
}

// dropForeignLock leaves a lock of this machine to Chromium, which can tell whether its process lives.
func dropForeignLock(profile string) {
	path := filepath.Join(profile, "SingletonLock")
	holder, err := os.Readlink(path)
	if host, _ := os.Hostname(); err == nil && holder[:max(0, strings.LastIndexByte(holder, '-'))] != host {
		_ = os.Remove(path)
	}
}
