// Package ui is the workbench: its server, its views and the gate in front of them.
package ui

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"os"
	"strings"
	"time"

	"github.com/cli/browser"

	"reel/browser/command"
	"reel/browser/fence"
	"reel/ui/gate"
)

const (
	// usualPort keeps the workbench's origin, and so the drafts and splits in its storage, from one start to the next.
	usualPort    = 7335
	shutdownTime = 2 * time.Second
)

// Options configure Serve.
type Options struct {
	Port       int    // -1 for the usual port, or any free one when that is taken; 0 for any free one
	NoOpen     bool   // leaves the user's own browser alone
	ScriptsDir string // empty for the scripts folder in REEL_HOME
	Namespace  string
	Table      *command.Table
	Stdout     io.Writer
}

// Serve runs the workbench until ctx ends. The browser outlives it, in the daemon.
func Serve(ctx context.Context, options Options) error {
	if strings.EqualFold(strings.TrimSpace(os.Getenv("LLMS_MODE")), "public") {
		return errors.New("LLMS_MODE=public marks this machine as hosted, and the workbench runs bash for " +
			"whoever reaches it, so it does not start; set LLMS_MODE=local on a machine of your own")
	}
	listener, err := listen(ctx, options.Port)
	if err != nil {
		return err
	}
	defer listener.Close()
	port := listener.Addr().(*net.TCPAddr).Port
	unmark, err := fence.MarkWorkbench(port)
	if err != nil {
		return err
	}
	defer unmark()
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	bench, err := openWorkbench(ctx, options)
	if err != nil {
		return err
	}
	defer bench.close()

	entrance := gate.New(port)
	app := bench.routes(ctx, entrance)
	failed := make(chan error, 1)
	go func() { failed <- app.Listener(listener) }()
	_, _ = fmt.Fprintf(options.Stdout, "Reel's workbench is at %s\n", entrance.URL())
	if !options.NoOpen {
		go openBrowser(entrance.OneTimeURL(), options.Stdout)
	}
	select {
	case err := <-failed:
		return err
	case <-ctx.Done():
		_ = app.ShutdownWithTimeout(shutdownTime) // What still hangs by then ends with the process.
		return nil
	}
}

func listen(ctx context.Context, port int) (net.Listener, error) {
	if port == -1 {
		if listener, err := listen(ctx, usualPort); err == nil {
			return listener, nil
		}
		port = 0
	}
	listener, err := new(net.ListenConfig).Listen(ctx, "tcp4", fmt.Sprint("127.0.0.1:", port))
	if err != nil {
		return nil, fmt.Errorf("cannot use port %d (choose another with --port): %w", port, err)
	}
	return listener, nil
}

func openBrowser(url string, stdout io.Writer) {
	browser.Stdout, browser.Stderr = io.Discard, io.Discard
	if err := browser.OpenURL(url); err != nil {
		_, _ = fmt.Fprintln(stdout, "Open that address in your browser.")
	}
}
