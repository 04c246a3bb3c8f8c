package commands

import (
	"context"

	"reel/browser/command"
)

type closeArgs struct {
	All bool `flag:"--all" help:"Close every session"`
}

func sessionCommands() []*command.Command {
	return []*command.Command{
		command.Define(spec{Name: "close", Aliases: []string{"quit", "exit"}, Summary: "Close the session's browser", Needs: command.Daemon}, closeSession),
		command.Define(spec{Name: "session", Summary: "Print the session's name", Needs: command.Nothing},
			func(_ context.Context, c *call, _ none) (result, error) {
				return result{Text: string(c.Settings.Session), Data: fields{"session": c.Settings.Session}}, nil
			}),
		command.Define(spec{Name: "session list", Summary: "List the open sessions", Needs: command.Daemon}, listSessions),
	}
}

const noSessions = "No active sessions"

func closeSession(_ context.Context, c *call, args closeArgs) (result, error) {
	if !args.All {
		var err error
		if s := c.Sessions.Find(string(c.Settings.Session)); s != nil {
			err = s.Close()
		}
		return result{Text: "✓ Browser closed", Data: fields{"closed": true}}, err
	}
	names, err := c.Sessions.CloseAll()
	var lines []string
	for _, name := range names {
		lines = append(lines, "✓ Closed session: "+name)
	}
	if lines == nil {
		lines = []string{noSessions}
	}
	return command.Lines(lines, fields{"closed": len(names), "sessions": names}), err
}

func listSessions(_ context.Context, c *call, _ none) (result, error) {
	names, lines := c.Sessions.Names(), []string{"Active sessions:"}
	for _, name := range names {
		lines = append(lines, pointer(name == string(c.Settings.Session))+name)
	}
	if len(names) == 0 {
		lines = []string{noSessions}
	}
	return command.Lines(lines, fields{"sessions": names}), nil
}
