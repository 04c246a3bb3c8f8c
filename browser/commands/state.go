package commands

import (
	"context"

	"reel/browser/command"
	"reel/browser/session"
)

type pathArgs struct {
	Path string `arg:"path"`
}

func stateCommands() []*command.Command {
	return []*command.Command{
		action("state save", "state", "Save cookies and storage to a file", saveState),
		action("state load", "state", "Add the cookies and storage of a file to the session", loadState),
	}
}

func saveState(ctx context.Context, c *call, args pathArgs) (result, error) {
	state, err := c.Session.State(ctx)
	if err == nil {
		err = state.Write(c.Path(args.Path))
	}
	return result{Text: "✓ State saved to " + args.Path, Data: fields{"saved": true, "path": args.Path}}, err
}

func loadState(ctx context.Context, c *call, args pathArgs) (result, error) {
	state, err := session.ReadState(c.Path(args.Path))
	if err == nil {
		err = c.Session.Load(ctx, state)
	}
	return result{Text: "✓ State path set to " + args.Path, Data: fields{"loaded": true, "path": args.Path, "skippedOrigins": []string{}}}, err
}
