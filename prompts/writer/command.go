package writer

import (
	"context"
	"crypto/rand"
	"fmt"
	"strings"

	"reel/browser/client"
	"reel/browser/command"
	"reel/prompts/model"
	"reel/scripts/library"
)

type writeArgs struct {
	Task   string `arg:"task,words"`
	URL    string `flag:"--url" value:"url" help:"Write it for this page, opened in a session of its own, in place of the session's current page"`
	Script string `flag:"--script" value:"file" help:"Print this script with the change made; the file stays as it is"`
}

// Command is `reel write`.
func Command() *command.Command {
	return command.Define(command.Spec{
		Name: "write", Summary: "Have a model write a script, and print it without running it", Needs: command.Nothing,
		Details: "Standard error lists the lines that do more than drive the browser, and any mistakes that the model could not repair, which make the exit status 1.",
	}, printScript)
}

func printScript(ctx context.Context, c *command.Call, args writeArgs) (command.Result, error) {
	m, err := model.Load()
	if err != nil {
		return command.Result{}, err
	}
	request := Request{Instruction: args.Task, Table: c.Table, Env: c.Env}
	if args.Script != "" {
		script, err := library.ReadFile(c.Path(args.Script))
		if err != nil {
			return command.Result{}, err
		}
		if request.Before = script.Text; strings.TrimSpace(script.Text) == "" {
			return command.Result{}, fmt.Errorf("%s is empty; note that `> %[1]s` empties it before Reel starts", args.Script)
		}
	}
	env, _, err := c.PassOn(nil)
	if err != nil {
		return command.Result{}, err
	}
	browser := client.Client{Namespace: string(c.Settings.Namespace), Env: env}
	if args.URL != "" {
		browser.Env = append(browser.Env, "AGENT_BROWSER_SESSION=write-"+strings.ToLower(rand.Text()[:8]))
		defer func() { _, _ = browser.Run(context.WithoutCancel(ctx), "close") }()
		if err := open(ctx, browser, args.URL); err != nil {
			return command.Result{}, err
		}
	}
	request.Page = Look(ctx, browser)
	proposal, err := Write(ctx, m, request, func(Draft) {})
	if err != nil {
		return command.Result{}, err
	}
	for _, note := range proposal.Notes {
		c.Warn("%s", note)
	}
	for _, line := range proposal.Beyond {
		c.Warn("line %d does more than drive the browser: it %s", line.Line, line.Message)
	}
	for _, problem := range proposal.Problems {
		c.Warn("line %d is still wrong: %s", problem.Line, problem.Message)
	}
	return command.Result{Text: strings.TrimSuffix(proposal.Script, "\n"), Data: proposal, Failed: len(proposal.Problems) > 0}, nil
}

// open gives a page that builds itself a moment to do so.
func open(ctx context.Context, browser client.Client, address string) error {
	_, err := browser.Output(ctx, "--json=false", "open", "--", address)
	if err == nil {
		_, err = browser.Run(ctx, "wait", "--load", "networkidle", "--timeout", "3000")
	}
	return err
}
