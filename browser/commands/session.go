package commands

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strings"

	"reel/browser/command"
	"reel/browser/home"
	"reel/browser/session"
)

type closeArgs struct {
	All bool `flag:"--all" help:"Close every session"`
}

func sessionCommands() []*command.Command {
	return []*command.Command{
		command.Define(spec{Name: "close", Aliases: []string{"quit", "exit"}, Summary: "Close the session's browser", Needs: command.Daemon}, closeSession),
		command.Define(spec{Name: "session", Summary: "Print the session's name", Needs: command.Nothing},
			func(_ context.Context, c *call, _ none) (result, error) {
				name := c.OwnName(string(c.Settings.Session))
				return result{Text: name, Data: fields{"session": name}}, nil
			}),
		command.Define(spec{Name: "session list", Summary: "List the open sessions", Needs: command.Daemon}, listSessions),
		command.Define(spec{Name: "session info", Summary: "Describe the session", Needs: command.Daemon}, describeSession),
		command.Define(spec{Name: "session id", Summary: "Print a session name that is always the same for this project", Needs: command.Nothing}, sessionID),
		command.Define(spec{Name: "footprint", Summary: "Print what the daemon holds, as JSON", Needs: command.Daemon, Hidden: true}, footprint),
		command.Define(spec{Name: "hold", Summary: "Keep browsers warm until the input ends, then close the scope's sessions", Needs: command.Daemon, Hidden: true}, hold),
	}
}

const noSessions = "No active sessions"

func closeSession(_ context.Context, c *call, args closeArgs) (result, error) {
	if !args.All {
		err := closeNamed(c, []string{string(c.Settings.Session)})
		return result{Text: "✓ Browser closed", Data: fields{"closed": true}}, err
	}
	open, names := sessionsInScope(c)
	err := closeNamed(c, open)
	var lines []string
	for _, name := range names {
		lines = append(lines, "✓ Closed session: "+name)
	}
	if lines == nil {
		lines = []string{noSessions}
	}
	return command.Lines(lines, fields{"closed": len(names), "sessions": names}), err
}

func closeNamed(c *call, names []string) error {
	var closing []*session.Session
	for _, name := range names {
		if s := c.Sessions.Find(name); s != nil {
			closing = append(closing, s)
		}
	}
	err := c.Sessions.Close(names)
	for _, s := range closing {
		for _, gap := range s.LeftOut() {
			c.Warn("%s", gap)
		}
	}
	return err
}

// sessionsInScope lists the caller's sessions by the daemon's names and by its own.
func sessionsInScope(c *call) (open, names []string) {
	names = []string{}
	for _, name := range c.Sessions.Names() {
		if c.InScope(name) {
			open, names = append(open, name), append(names, c.OwnName(name))
		}
	}
	return open, names
}

// hold lasts as long as a suite. Its input also ends when the caller is killed, so no session is left behind.
func hold(_ context.Context, c *call, _ none) (result, error) {
	if c.Getenv(command.ScopeVariable) == "" {
		return result{}, errors.New("hold is a part of `reel run`")
	}
	defer c.Sessions.KeepWarm()()
	_, _ = io.Copy(io.Discard, c.Streams.In)
	open, _ := sessionsInScope(c)
	return result{Silent: true}, c.Sessions.Close(open)
}

func listSessions(_ context.Context, c *call, _ none) (result, error) {
	open, names := sessionsInScope(c)
	lines := []string{"Active sessions:"}
	for i, name := range names {
		lines = append(lines, pointer(open[i] == string(c.Settings.Session))+name)
	}
	if len(names) == 0 {
		lines = []string{noSessions}
	}
	return command.Lines(lines, fields{"sessions": names}), nil
}

func describeSession(_ context.Context, c *call, _ none) (result, error) {
	name, dir := string(c.Settings.Session), home.SocketDir(string(c.Settings.Namespace))
	s, name := c.Sessions.Find(name), c.OwnName(name)
	data := fields{"session": name, "namespace": c.Settings.Namespace, "socketDir": dir, "active": s != nil, "pid": nil}
	text := fmt.Sprintf("Session: %s\nSocket dir: %s\nDaemon: ", name, dir)
	if s == nil {
		return result{Text: text + "not running", Data: data}, nil
	}
	tabs, _ := s.Tabs()
	data["pid"] = os.Getpid()
	data["runtime"] = fields{"browserLaunched": !s.IsLost(), "pageCount": len(tabs), "restoreSavedPath": s.Options.Restore}
	return result{Text: fmt.Sprintf("%srunning (pid %d)\nBrowser launched: %t", text, os.Getpid(), !s.IsLost()), Data: data}, nil
}

type sessionIDArgs struct {
	Scope  string       `flag:"--scope" oneof:"worktree|cwd|git-root" default:"worktree" help:"What counts as the project"`
	Prefix command.Name `flag:"--prefix" value:"name" help:"Start the name with this"`
}

func sessionID(ctx context.Context, c *call, args sessionIDArgs) (result, error) {
	path := c.Dir
	if args.Scope != "cwd" {
		question := map[string]string{"worktree": "--show-toplevel", "git-root": "--git-common-dir"}[args.Scope]
		if answer, err := exec.CommandContext(ctx, "git", "rev-parse", "--path-format=absolute", question).Output(); err == nil {
			path = strings.TrimSuffix(strings.TrimSpace(string(answer)), "/.git")
		}
	}
	if resolved, err := filepath.EvalSymlinks(path); err == nil {
		path = resolved
	}
	sum := sha256.Sum256([]byte(path))
	hash := hex.EncodeToString(sum[:6])
	name := strings.TrimPrefix(string(args.Prefix)+"-"+hash, "-")
	return result{Text: name, Data: fields{"session": name, "hash": hash, "path": path, "scope": args.Scope}}, nil
}
