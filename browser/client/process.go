package client

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"slices"
	"strings"
	"syscall"
	"time"

	"reel/browser/home"
	"reel/browser/wire"
)

const processTimeout = 15 * time.Second

func needsDaemon(dialed error) bool {
	return errors.Is(dialed, wire.ErrNoDaemon) || errors.Is(dialed, wire.ErrOlder)
}

// startDaemon starts a detached daemon and connects to it, or to the one that won the race to start.
func (c Client) startDaemon(ctx context.Context, dialed error) (conn *os.File, _ error) {
	ctx, cancel := context.WithTimeout(ctx, 2*processTimeout) // One may have to end first.
	defer cancel()
	for ctx.Err() == nil {
		if errors.Is(dialed, wire.ErrOlder) {
			if err := c.retire(ctx); err != nil {
				return nil, fmt.Errorf("%w, and cannot be replaced: %w", dialed, err)
			}
		}
		if err := c.spawn(ctx); err != nil {
			return nil, fmt.Errorf("cannot start the daemon: %w", err)
		}
		if conn, dialed = wire.Dial(home.Socket(c.Namespace)); !needsDaemon(dialed) {
			return conn, dialed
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
