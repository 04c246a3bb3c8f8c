package ui

import (
	"context"
	"fmt"
	"sync"

	"github.com/gofiber/fiber/v2"

	"reel/scripts/shell"
)

// runState is the current or the last run, as every page shows it.
type runState struct {
	Name    string `json:"name"`
	State   string `json:"state"` // "running" or a shell.Outcome
	Summary string `json:"summary"`
}

// cut is the editor's text, split where the selection starts and ends.
type cut struct{ Before, Selected, After string }

type runRequest struct {
	Name      string
	Selection *cut // nil for the whole script as saved
}

// run answers when the run has ended, but the run does not depend on the page that asked for it.
func (w *workbench) run(c *fiber.Ctx, request runRequest) error {
	path, err := w.library.Path(request.Name)
	if err != nil {
		return err
	}
	result, err := w.runner.run(c.UserContext(), request.Name, func(ctx context.Context) (shell.Result, error) {
		if s := request.Selection; s != nil {
			// This makes the refs in the Elements panel the session's own. Without it, a line that needs one says so.
			_, _, _ = w.snapshot(ctx)
			return w.terminal.RunSelection(ctx, shell.Selection{Dir: w.library.Dir(), Before: s.Before, Text: s.Selected, After: s.After})
		}
		return w.terminal.RunScript(ctx, path)
	})
	if err == nil {
		w.failures.noteRun(request.Name, result)
	}
	return reply(c, result.Outcome, err)
}

func (w *workbench) stop(c *fiber.Ctx) error {
	w.runner.stop()
	return c.JSON(nil)
}

// runner lets one run happen at a time, and publishes how it is doing.
type runner struct {
	state latest[runState]

	mu     sync.Mutex
	cancel context.CancelFunc
	ended  chan struct{}
}

func (r *runner) run(ctx context.Context, name string, work func(context.Context) (shell.Result, error)) (shell.Result, error) {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	if !r.begin(cancel) {
		return shell.Result{}, shell.ErrBusy
	}
	r.state.set(runState{name, "running", "Running…"})
	result, err := work(ctx)
	r.end(runState{name, string(result.Outcome), summary(result)})
	return result, err
}

func (r *runner) begin(cancel context.CancelFunc) bool {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.cancel != nil {
		return false
	}
	r.cancel, r.ended = cancel, make(chan struct{})
	return true
}

func (r *runner) end(state runState) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.state.set(state)
	r.cancel = nil
	close(r.ended)
}

// stop ends the current run, if any, and waits for that.
func (r *runner) stop() {
	r.mu.Lock()
	cancel, ended := r.cancel, r.ended
	r.mu.Unlock()
	if cancel != nil {
		cancel()
		<-ended
	}
}

func summary(result shell.Result) string {
	return map[shell.Outcome]string{
		shell.Passed:   fmt.Sprintf("Passed in %.1f s", result.Duration.Seconds()),
		shell.Failed:   fmt.Sprintf("Failed, exit %d", result.Exit),
		shell.Stopped:  "Stopped",
		shell.TimedOut: "Timed out",
	}[result.Outcome]
}
