package client

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"time"

	"github.com/gofrs/flock"

	"reel/browser/home"
	"reel/browser/wire"
)

const processTimeout = 15 * time.Second

// startDaemon starts a detached daemon and connects to it, or to the one that won the race to start.
func (c Client) startDaemon(ctx context.Context) (*os.File, error) {
	ctx, cancel := context.WithTimeout(ctx, processTimeout)
	defer cancel()
	for ctx.Err() == nil {
		if err := c.spawn(ctx); err != nil {
			return nil, fmt.Errorf("cannot start the daemon: %w", err)
		}
		if conn, err := wire.Dial(home.Socket(c.Namespace)); !errors.Is(err, wire.ErrNoDaemon) {
			return conn, err
		}
		time.Sleep(10 * time.Millisecond) // The lock's holder is still starting, or leaving.
	}
	return nil, fmt.Errorf("the daemon did not start; see %s", home.Log(c.Namespace))
}

// spawn returns once the new process listens or has left, both of which close its stdout.
func (c Client) spawn(ctx context.Context) error {
	self, err := os.Executable()
	if err != nil {
		return err
	}
	if err := os.MkdirAll(home.Runtime(c.Namespace), 0o700); err != nil {
		return err
	}
	log, err := os.OpenFile(home.Log(c.Namespace), os.O_CREATE|os.O_WRONLY|os.O_APPEND, 0o600)
	if err != nil {
		return err
	}
	defer log.Close()
	ready, signal, err := os.Pipe()
	if err != nil {
		return err
	}
	defer ready.Close()

	daemon := exec.Command(self, "daemon")
	daemon.Dir, daemon.Stdout, daemon.Stderr = "/", signal, log
	// Each call brings its own settings; those of the first must not linger here.
	daemon.Env = slices.DeleteFunc(os.Environ(), func(entry string) bool { return strings.HasPrefix(entry, "AGENT_BROWSER_") })
	daemon.Env = append(daemon.Env, "REEL_HOME="+home.Dir(), "AGENT_BROWSER_NAMESPACE="+c.Namespace, "AGENT_BROWSER_JSON=false")
	daemon.SysProcAttr = &syscall.SysProcAttr{Setsid: true}
	err = daemon.Start()
	_ = signal.Close()
	if err != nil {
		return err
	}
	go func() { _ = daemon.Wait() }()

	defer context.AfterFunc(ctx, func() { _ = ready.Close() })()
	problem := make([]byte, 4096)
	if n, _ := ready.Read(problem); n > 0 {
		return errors.New(string(problem[:n]))
	}
	return nil
}

// KillAll ends the daemon and the browsers that it started, even when they hang. They share one
// process group, and the lock proves that the recorded id is still the daemon's.
func (c Client) KillAll() error {
	lock := flock.New(home.Lock(c.Namespace))
	defer lock.Close()
	free, err := lock.TryLock()
	if free || errors.Is(err, os.ErrNotExist) {
		return nil
	}
	recorded, err := os.ReadFile(lock.Path())
	if err != nil {
		return err
	}
	pid, err := strconv.Atoi(string(recorded))
	if err != nil || pid <= 1 {
		return errors.New("the daemon is still starting; try again")
	}
	if err := syscall.Kill(-pid, syscall.SIGKILL); err != nil && !errors.Is(err, syscall.ESRCH) {
		return fmt.Errorf("cannot end the daemon (process %d): %w", pid, err)
	}
	// A viewer may start the next daemon at once, so a new id in the lock also means that the old one is gone.
	for deadline := time.Now().Add(processTimeout); time.Now().Before(deadline); time.Sleep(5 * time.Millisecond) {
		free, _ := lock.TryLock()
		if now, _ := os.ReadFile(lock.Path()); free || string(now) != string(recorded) {
			return nil
		}
	}
	return fmt.Errorf("the daemon (process %d) did not end", pid)
}
