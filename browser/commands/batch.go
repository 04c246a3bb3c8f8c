package commands

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"strings"

	"reel/browser/command"
)

type batchArgs struct {
	Lines       []string `arg:"command,optional" secret:"yes"` // Each has events of its own.
	Bail        bool     `flag:"--bail" help:"Stop at the first failure"`
	OmitCommand bool     `flag:"--omit-command" help:"With --json, give each command's index instead of its words"`
}

func batchCommands() []*command.Command {
	return []*command.Command{command.Define(spec{
		Name: "batch", Summary: "Run several commands in one call", Needs: command.Daemon,
		Details: "Each argument is a command line. With none, standard input holds a JSON list of lists of words.",
	}, batch)}
}

func batch(ctx context.Context, c *call, args batchArgs) (result, error) {
	lines, err := args.commandLines(c)
	if err != nil {
		return result{}, err
	}
	entries, failed := []fields{}, false
	for i, words := range lines {
		outcome := c.Nested(ctx, words)
		entry := fields{"command": words, "success": outcome.Exit() == 0, "result": outcome.Data, "error": nil}
		if outcome.Err != nil {
			entry["result"], entry["error"] = nil, outcome.Err.Error()
		}
		if len(outcome.Warnings) > 0 {
			entry["warning"] = strings.Join(outcome.Warnings, "\n")
		}
		if outcome.Boundary != nil {
			entry["_boundary"] = outcome.Boundary
		}
		if args.OmitCommand {
			delete(entry, "command")
			entry["index"] = i
		}
		if c.Settings.JSON {
			entries = append(entries, entry)
		} else {
			_, _ = io.WriteString(c.Streams.Out, strings.Repeat("\n", min(i, 1)))
			_ = c.Print(outcome) // A caller that has left ends ctx.
		}
		if failed = failed || outcome.Exit() != 0; failed && args.Bail || ctx.Err() != nil {
			break
		}
	}
	return result{Data: entries, Bare: true, Silent: true, Failed: failed}, context.Cause(ctx)
}

func (args batchArgs) commandLines(c *call) (lines [][]string, err error) {
	for i, line := range args.Lines {
		words, err := command.SplitWords(line)
		if err != nil {
			return nil, fmt.Errorf("command %d: %w", i+1, err)
		}
		lines = append(lines, words)
	}
	if lines != nil {
		return lines, nil
	}
	text, err := readStdin(c)
	if err == nil && json.Unmarshal([]byte(text), &lines) != nil {
		err = errors.New(`standard input must hold JSON such as [["open", "example.com"], ["snapshot", "-i"]]`)
	}
	return lines, err
}
