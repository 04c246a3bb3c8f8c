package lint

import (
	"context"
	"fmt"

	"reel/browser/command"
	"reel/scripts/library"
)

type lintArgs struct {
	Files []string `arg:"file"`
}

type fileProblem struct {
	File string `json:"file"`
	Problem
}

// Command is `reel lint`.
func Command() *command.Command {
	return command.Define(command.Spec{
		Name: "lint", Summary: "Find mistakes in scripts without running them", Needs: command.Nothing,
		Details: "It reports bash syntax errors, pasted characters, unknown commands and flags, and refs with no snapshot before them.",
	}, func(_ context.Context, c *command.Call, args lintArgs) (command.Result, error) {
		problems, lines := []fileProblem{}, []string{}
		for _, file := range args.Files {
			script, err := library.ReadFile(c.Path(file))
			if err != nil {
				return command.Result{}, err
			}
			for _, problem := range Check(c.Table, script.Text) {
				problems = append(problems, fileProblem{file, problem})
				lines = append(lines, fmt.Sprintf("%s:%d:%d: %s", file, problem.Line, problem.Column, problem.Message))
			}
		}
		result := command.Lines(lines, command.Fields{"problems": problems})
		result.Failed = len(problems) > 0
		return result, nil
	})
}
