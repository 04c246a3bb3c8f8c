package cli

import (
	"context"
	"embed"
	"slices"
	"strings"

	"reel/browser/command"
)

// These scripts know no command. They ask `reel complete`, so they stay right after an upgrade.
//
//go:embed completion
var completionScripts embed.FS

type completionArgs struct {
	Shell string `arg:"shell" oneof:"bash|zsh|fish"`
}

type completeArgs struct {
	Line string `arg:"line" secret:"yes"`
}

func completionCommands() []*command.Command {
	return []*command.Command{
		command.Define(command.Spec{
			Name: "completion", Summary: "Print the script that completes commands in a shell", Needs: command.Nothing, AnySettings: true,
			Details: "Load it with `eval \"$(reel completion bash)\"`, the same for zsh, or `reel completion fish | source`.",
		}, func(_ context.Context, c *command.Call, args completionArgs) (command.Result, error) {
			script, err := completionScripts.ReadFile("completion/" + args.Shell)
			c.Settings.JSON = false
			return command.Result{Text: strings.TrimSpace(string(script))}, err
		}),
		command.Define(command.Spec{Name: "complete", Summary: "List the words that finish a line", Needs: command.Nothing, AnySettings: true, Hidden: true}, complete),
	}
}

func complete(_ context.Context, c *command.Call, args completeArgs) (command.Result, error) {
	const cursor = "\x00" // It makes a word of the place after a space.
	words, _ := command.SplitWords(args.Line + cursor)
	program := slices.IndexFunc(words, func(word string) bool { return !strings.Contains(word, "=") })
	var lines []string
	if last := len(words) - 1; program >= 0 && program < last {
		for _, candidate := range c.Table.Complete(words[program+1:last], strings.TrimSuffix(words[last], cursor)) {
			lines = append(lines, candidate.Word+"\t"+candidate.Help)
		}
	}
	c.Settings.JSON = false
	return command.Lines(lines, nil), nil
}
