package commands

import (
	"context"

	"reel/browser/command"
)

func confirmCommands() []*command.Command {
	decision := func(name, summary string, allow bool) *command.Command {
		return command.Define(spec{
			Name: name, Summary: summary, Needs: command.Daemon, PrivateOutput: allow, // It prints what the command does.
			Details: "A command waits for 60 s, when --confirm-actions or the action policy asks for that.",
		}, func(ctx context.Context, c *call, args idArgs) (result, error) { return c.Decide(ctx, args.ID, allow) })
	}
	return []*command.Command{
		decision("confirm", "Run a command that waits for a confirmation", true),
		decision("deny", "Drop a command that waits for a confirmation", false),
	}
}
