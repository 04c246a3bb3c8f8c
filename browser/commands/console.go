package commands

import (
	"context"

	"reel/browser/command"
	"reel/browser/page"
)

type clearArgs struct {
	Clear bool `flag:"--clear" help:"Empty the list instead"`
}

func cleared(what string) result {
	return result{Text: "✓ " + what + " cleared", Data: fields{"cleared": true}}
}

func consoleCommands() []*command.Command {
	about := func(name, summary string) spec {
		return spec{Name: name, Summary: summary, Category: "get", PageText: true, Needs: command.Session}
	}
	return []*command.Command{
		command.Define(about("console", "List what the pages wrote to the console"), func(_ context.Context, c *call, args clearArgs) (result, error) {
			messages := c.Session.Log.Messages(args.Clear)
			if args.Clear {
				return cleared("Console log"), nil
			}
			return command.Lines(linesOf(messages, func(m page.Message) string { return "[" + m.Type + "] " + m.Text }), fields{"messages": messages}), nil
		}),
		command.Define(about("errors", "List the errors that the pages did not catch"), func(_ context.Context, c *call, args clearArgs) (result, error) {
			uncaught := c.Session.Log.Errors(args.Clear)
			if args.Clear {
				return cleared("Error log"), nil
			}
			return command.Lines(linesOf(uncaught, func(e page.ScriptError) string { return "✗ " + e.Text }), fields{"errors": uncaught}), nil
		}),
	}
}

func linesOf[T any](items []T, line func(T) string) []string {
	lines := make([]string, len(items))
	for i, item := range items {
		lines[i] = line(item)
	}
	return lines
}
