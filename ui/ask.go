package ui

import (
	"context"
	"fmt"
	"strings"
	"sync"

	"github.com/gofiber/fiber/v2"

	"reel/browser/home"
	"reel/browser/live"
	"reel/prompts/model"
	"reel/prompts/writer"
	"reel/scripts/shell"
)

type askRequest struct {
	Prompt string
	cut
}

// askUpdate holds the whole script as proposed so far, or as finally proposed, or why there is none.
type askUpdate struct {
	Partial string `json:"partial,omitempty"`
	Script  string `json:"script,omitempty"`
	Error   string `json:"error,omitempty"`
}

// serveAsk takes a request on a socket of its own, so that a page cancels it by leaving.
func (w *workbench) serveAsk(ctx context.Context, page *socket) {
	receive(page, func(request askRequest) {
		go func() {
			script, err := w.ask(ctx, request, func(partial string) { page.send(askUpdate{Partial: partial}, nil) })
			if err != nil {
				page.send(askUpdate{Error: err.Error()}, nil)
				return
			}
			page.send(askUpdate{Script: script}, nil)
		}()
	})
}

func (w *workbench) ask(ctx context.Context, asked askRequest, grown func(string)) (string, error) {
	m, err := model.Load()
	if err != nil {
		return "", err
	}
	w.learnSecrets(ctx)
	request := writer.Request{
		Instruction: asked.Prompt, Before: asked.Before, Selected: asked.Selected, After: asked.After,
		Failure: w.failures.String(), Reference: w.table.Reference(), Secrets: &w.secrets,
	}
	if request.URL, request.Snapshot, err = w.snapshot(ctx, "--peek"); err != nil {
		request.Snapshot = "There is none: " + err.Error()
	}
	return writer.WriteScript(ctx, m, request, grown)
}

func describeModel(c *fiber.Ctx) error {
	m, err := model.Load()
	if err != nil {
		return c.JSON(fiber.Map{"name": "", "problem": err.Error()})
	}
	return c.JSON(fiber.Map{"name": m.Name, "problem": ""})
}

// failures remembers, for the model, what has gone wrong since a run last passed.
type failures struct {
	mu           sync.Mutex
	command, run string
}

func (f *failures) noteCommand(event live.Event) {
	f.mu.Lock()
	defer f.mu.Unlock()
	if event.Done && event.Exit != 0 && event.Session == home.Workbench {
		f.command = fmt.Sprintf("reel %s\n%s\n", strings.Join(event.Args, " "), event.Error)
	}
}

func (f *failures) noteRun(name string, result shell.Result) {
	f.mu.Lock()
	defer f.mu.Unlock()
	if result.Outcome == shell.Passed {
		f.command, f.run = "", ""
	} else if result.Outcome != shell.Stopped {
		f.run = fmt.Sprintf("%s\n%s %s\n", strings.TrimSpace(result.Tail), name, result)
	}
}

func (f *failures) String() string {
	f.mu.Lock()
	defer f.mu.Unlock()
	return f.run + f.command
}
