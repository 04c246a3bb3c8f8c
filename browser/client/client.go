// Package client talks to the daemon, and starts it when there is none.
package client

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"reel/browser/home"
	"reel/browser/live"
	"reel/browser/wire"
)

// Client calls the daemon of one namespace.
type Client struct {
	Namespace string
	Env       []string // added to this process's environment in every call
	Dir       string   // what paths are relative to; by default the current folder
}

// Result is what a command printed, and its exit status.
type Result struct {
	Stdout, Stderr string
	Exit           int
}

// Err is the reason that a command gave for failing, or nil if it did not fail.
func (r Result) Err() error {
	if r.Exit == 0 {
		return nil
	}
	reason := strings.TrimPrefix(strings.TrimSpace(r.Stderr), "✗ ")
	return errors.New(cmp.Or(reason, fmt.Sprintf("the command ended with status %d", r.Exit)))
}

// With is the same client with more variables.
func (c Client) With(env ...string) Client {
	c.Env = slices.Concat(c.Env, env)
	return c
}

// Quiet is the same client for commands that the user did not ask for, which no log or run shows.
func (c Client) Quiet() Client { return c.With(live.QuietVariable + "=1") }

// Output runs a command that must succeed, and returns what it printed.
func (c Client) Output(ctx context.Context, args ...string) (string, error) {
	result, err := c.Run(ctx, args...)
	return result.Stdout, cmp.Or(err, result.Err())
}

// Run runs a command line such as "click", "@e1". A command that fails is a Result, not an error.
// Cancelling ctx cancels the command.
func (c Client) Run(ctx context.Context, args ...string) (Result, error) {
	var stdout, stderr strings.Builder
	exit, err := c.Stream(ctx, args, wire.Streams{In: strings.NewReader(""), Out: &stdout, Err: &stderr})
	return Result{Stdout: stdout.String(), Stderr: stderr.String(), Exit: exit}, err
}

// Stream is Run with the caller's own streams.
func (c Client) Stream(ctx context.Context, args []string, streams wire.Streams) (int, error) {
	dir, err := filepath.Abs(c.Dir)
	if err != nil {
		return 0, fmt.Errorf("the current folder is gone: %w", err)
	}
	conn, err := c.connect(ctx)
	if err != nil {
		return 0, err
	}
	defer conn.Close()
	defer context.AfterFunc(ctx, func() { _ = conn.Close() })()
	env := append(append(os.Environ(), "AGENT_BROWSER_NAMESPACE="+c.Namespace), c.Env...)
	exit, err := wire.Relay(conn, wire.Request{Dir: dir, Args: args, Env: env}, streams)
	if err != nil && ctx.Err() != nil {
		return 0, ctx.Err()
	}
	return exit, err
}

func (c Client) connect(ctx context.Context) (net.Conn, error) {
	file, err := wire.Dial(home.Socket(c.Namespace))
	if needsDaemon(err) {
		file, err = c.startDaemon(ctx, err)
	}
	if errors.Is(err, wire.ErrSilent) || errors.Is(err, wire.ErrVersion) {
		return nil, fmt.Errorf("%w; end it with `reel kill` or with Kill all in the workbench", err)
	}
	if err != nil {
		return nil, err
	}
	defer file.Close()
	return net.FileConn(file)
}
