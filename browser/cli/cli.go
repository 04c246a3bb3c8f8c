// Package cli runs a command line that package early could not hand to a daemon.
package cli

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"path/filepath"
	"strings"
	"syscall"

	"golang.org/x/sys/unix"

	"reel/browser/chromium"
	"reel/browser/client"
	"reel/browser/command"
	"reel/browser/daemon"
	"reel/browser/doctor"
	_ "reel/browser/early" // It answers most command lines before main runs.
	"reel/browser/grid"
	"reel/browser/wire"
)

// Main runs the process's command line and returns its exit status. With no command, reel runs the table's Default.
func Main(table *command.Table) int {
	words := os.Args[1:]
	line, err := table.Parse(words)
	if err == nil && line.Command == nil && !line.Help && !line.Version && filepath.Base(os.Args[0]) != "agent-browser" {
		line, err = table.Parse(append(words, table.Default))
	}
	dir, noDir := os.Getwd()
	c := &command.Call{Dir: dir, Env: append(os.Environ(), wire.Terminal()), Table: table, Streams: wire.Streams{In: os.Stdin, Out: os.Stdout, Err: os.Stderr}}
	if problem := errors.Join(noDir, c.Resolve(line)); err == nil && !line.Help && !line.Version && (line.Command == nil || !line.Command.AnySettings) {
		err = problem
	}
	var result command.Result
	switch {
	case err != nil:
	case line.Version:
		result = command.Result{Text: "reel " + Version(), Data: command.Fields{"version": Version()}}
	case line.Help || line.Command == nil:
		c.Settings.JSON, result.Text = false, table.Help(line.Topic)
	case line.Command.Needs == command.Nothing:
		ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM, syscall.SIGHUP)
		defer stop()
		result, err = c.Run(ctx, line)
	default:
		var exit int
		daemon := client.Client{Namespace: string(c.Settings.Namespace), Env: []string{wire.Terminal()}}
		if exit, err = daemon.Stream(context.Background(), words, c.Streams); err == nil {
			return exit
		}
	}
	outcome := c.Finish(result, err)
	if err := c.Print(outcome); err != nil {
		fmt.Fprintln(os.Stderr, "✗", err)
		return 1
	}
	return outcome.Exit()
}

type installArgs struct {
	WithDeps bool `flag:"--with-deps,-d" help:"Also install the system libraries that it needs"`
}

// Commands are those that look after the installation, the browser and the daemon. The doctor also makes the checks given.
func Commands(checks ...doctor.Check) []*command.Command {
	return append([]*command.Command{
		doctor.Command(Version(), checks...), linkCommand(),
		command.Define(command.Spec{Name: "install", Summary: "Get a Chromium, unless there is one", Needs: command.Nothing}, install),
		command.Define(command.Spec{
			Name: "kill", Summary: "End the daemon and its browsers, even when they hang", Needs: command.Nothing, AnySettings: true,
			Details: "Nothing is saved first; `close --all` is the gentle way.",
		}, func(_ context.Context, c *command.Call, _ command.None) (command.Result, error) {
			return command.Done(command.Fields{"killed": true}), client.Client{Namespace: string(c.Settings.Namespace)}.KillAll()
		}),
		command.Define(command.Spec{Name: "manual", Summary: "Print all commands as Markdown", Needs: command.Nothing, Hidden: true},
			func(_ context.Context, c *command.Call, _ command.None) (command.Result, error) {
				return command.Result{Text: strings.TrimSpace(c.Table.Markdown())}, nil
			}),
		command.Define(command.Spec{Name: "daemon", Summary: "Run the daemon, as its clients do", Needs: command.Nothing, Hidden: true}, serveDaemon),
		command.Define(command.Spec{Name: grid.HolderCommand, Summary: "Hold a Grid's browser for the daemon", Needs: command.Nothing, Hidden: true},
			func(ctx context.Context, c *command.Call, _ command.None) (command.Result, error) {
				signal.Ignore(syscall.SIGPIPE) // The daemon may be gone by the time there is an answer for it.
				return command.Result{Silent: true}, grid.Hold(ctx, c.Streams.In, c.Streams.Out)
			}),
	}, completionCommands()...)
}

func install(ctx context.Context, c *command.Call, args installArgs) (command.Result, error) {
	path, err := chromium.Find(c.Settings.Executable)
	if c.Settings.Executable == "" {
		path, err = chromium.Install(ctx, c.Streams.Err, args.WithDeps)
	}
	return command.Result{Text: "✓ Reel uses " + path, Data: command.Fields{"path": path}}, err
}

// serveDaemon tells the client that started it how that went through stdout: by a message, or by closing it.
func serveDaemon(ctx context.Context, c *command.Call, _ command.None) (command.Result, error) {
	listening := false
	err := daemon.Serve(ctx, string(c.Settings.Namespace), c.Table, func() {
		listening = true
		// Closing it outright would hand descriptor 1 to a pipe, whose breaking would then end the process.
		_ = unix.Dup2(int(os.Stderr.Fd()), int(os.Stdout.Fd()))
	})
	if err != nil && !listening {
		fmt.Print(err)
	}
	return command.Result{Silent: true}, err
}
