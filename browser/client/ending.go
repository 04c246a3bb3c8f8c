package client

import (
	"context"
	"errors"
	"fmt"
	"os"
	"strconv"
	"syscall"
	"time"

	"github.com/gofrs/flock"

	"reel/browser/home"
	"reel/browser/temp"
	"reel/browser/wire"
)

// KillAll ends the daemon and the browsers that it started, even when they hang, and clears away what they leave.
func (c Client) KillAll() error {
	pid, err := c.daemonID()
	if pid != 0 {
		err = c.kill(pid)
	}
	if err != nil {
		return err
	}
	_ = os.RemoveAll(home.OpenSessions(c.Namespace)) // Whoever kills them knows that they are lost.
	_ = os.RemoveAll(home.Guards(c.Namespace))
	lock := flock.New(home.Lock(c.Namespace), flock.SetFlag(os.O_RDONLY))
	if free, _ := lock.TryRLock(); free { // No daemon can start meanwhile.
		_ = os.RemoveAll(home.Scratch(c.Namespace))
		home.RemoveSocket(c.Namespace)
	}
	_ = lock.Close()
	temp.Sweep()
	return nil
}

// retire has a daemon of an older build save its logins and end. One client does it, so that none hits the successor.
func (c Client) retire(ctx context.Context) error {
	turn := flock.New(home.Runtime(c.Namespace), flock.SetFlag(os.O_RDONLY))
	defer turn.Close()
	if _, err := turn.TryLockContext(ctx, 10*time.Millisecond); err != nil {
		return err
	}
	pid, _ := c.daemonID()
	conn, err := wire.Dial(home.Socket(c.Namespace))
	if _ = conn.Close(); pid == 0 || !errors.Is(err, wire.ErrOlder) {
		return nil
	}
	if _ = syscall.Kill(pid, syscall.SIGTERM); c.awaitEnd(pid) {
		return nil
	}
	return c.kill(pid)
}

// daemonID is 0 if there is no daemon. The lock proves that the recorded id is still the daemon's.
func (c Client) daemonID() (int, error) {
	lock := flock.New(home.Lock(c.Namespace), flock.SetFlag(os.O_RDONLY))
	defer lock.Close()
	free, err := lock.TryRLock()
	if free || errors.Is(err, os.ErrNotExist) {
		return 0, nil
	}
	recorded, err := os.ReadFile(lock.Path())
	if err != nil {
		return 0, err
	}
	pid, err := strconv.Atoi(string(recorded))
	if err != nil || pid <= 1 {
		return 0, errors.New("the daemon is still starting; try again")
	}
	return pid, nil
}

// kill signals the process group that a daemon shares with its browsers.
func (c Client) kill(pid int) error {
	if err := syscall.Kill(-pid, syscall.SIGKILL); err != nil && !errors.Is(err, syscall.ESRCH) {
		return fmt.Errorf("cannot end the daemon (process %d): %w", pid, err)
	}
	if !c.awaitEnd(pid) {
		return fmt.Errorf("the daemon (process %d) did not end", pid)
	}
	return nil
}

// awaitEnd takes a new id in the lock as proof too, since a viewer may start the next daemon at once.
func (c Client) awaitEnd(pid int) bool {
	for deadline := time.Now().Add(processTimeout); time.Now().Before(deadline); time.Sleep(5 * time.Millisecond) {
		if now, _ := c.daemonID(); now != pid {
			return true
		}
	}
	return false
}
