package recorder

import (
	"context"
	"strings"

	"reel/browser/command"
)

type scriptArgs struct {
	Clear bool `flag:"--clear" help:"Forget the commands instead, so that the next script starts here"`
}

// Command is `session script`.
func Command() *command.Command {
	return command.Define(command.Spec{
		Name: "session script", Summary: "Print the session's commands so far as a bash script that replays them", Needs: command.Daemon,
		Details: "Refs become lasting selectors, and passwords become variables. Failed commands are left out.",
	}, printScript)
}

func printScript(_ context.Context, c *command.Call, args scriptArgs) (command.Result, error) {
	if args.Clear {
		c.Transcripts.Clear(string(c.Settings.Session))
		return command.Done(command.Fields{"cleared": true}), nil
	}
	transcript, err := c.Transcripts.Read(string(c.Settings.Session))
	var r Recorder
	for _, step := range transcript.Steps {
		r.takeIn(step)
	}
	text := "#!/usr/bin/env bash\nset -euo pipefail\n\n"
	if transcript.Refs {
		text += "# Some refs are left. After a run, the workbench offers lasting selectors for them.\n"
	}
	text += strings.Join(write(r.entries), "")
	return command.Result{Text: strings.TrimSuffix(text, "\n"), Data: command.Fields{"script": text}}, err
}
