package ui

import (
	"context"
	"errors"
	"slices"
	"time"

	"github.com/gofiber/fiber/v2"

	"reel/scripts/runs"
	"reel/scripts/shell"
)

// cut is the editor's text, split where the selection starts and ends.
type cut struct{ Before, Selected, After string }

type runRequest struct {
	Name      string
	Selection *cut // nil for the whole script as saved
	Variables map[string]string
	Order     shell.Order // where a whole script first pauses
}

// run answers when the run has ended, but the run does not depend on the page that asked for it.
func (w *workbench) run(c *fiber.Ctx, request runRequest) error {
	path, err := w.library.Path(request.Name)
	if err != nil {
		return err
	}
	env, err := w.environmentOf(request.Variables)
	if err != nil {
		return err
	}
	state := runState{Name: request.Name, ID: time.Now().UnixMicro()}
	if s := request.Selection; s != nil {
		state.Selection, state.Source, request.Order = true, s.Before+s.Selected+s.After, shell.Order{}
	}
	debugger := shell.NewDebugger(request.Order)
	result, err := w.runner.run(c.UserContext(), state, debugger, func(ctx context.Context) (shell.Result, error) {
		if s := request.Selection; s != nil {
			w.refUses.begin("") // Part of a script does not tell what the whole means.
			// This makes the refs in the Elements panel the session's own. Without it, a line that needs one says so.
			w.assignRefs(ctx)
			return w.terminal.RunSelection(ctx, shell.Selection{
				Dir: w.library.Dir(), Before: s.Before, Text: s.Selected, After: s.After, Env: env, Debugger: debugger,
			})
		}
		w.refUses.begin(request.Name)
		return w.runScript(ctx, shell.Script{Path: path, Env: env, Debugger: debugger})
	})
	if err == nil {
		w.failures.noteRun(request.Name, result)
	}
	return reply(c, result.Outcome, err)
}

// runScript keeps a whole script's evidence.
func (w *workbench) runScript(ctx context.Context, script shell.Script) (shell.Result, error) {
	store := runs.Home()
	kept, result, err := store.RunScript(ctx, w.engine.namespace, script, w.terminal.RunScript)
	w.runner.kept = kept.ID
	return result, errors.Join(err, store.Prune())
}

func (w *workbench) stop(c *fiber.Ctx) error {
	w.runner.stop()
	return c.JSON(nil)
}

// debug passes an order to the run that it names. One that has ended needs none.
func (w *workbench) debug(c *fiber.Ctx, request struct {
	ID    int64
	Order shell.Order
},
) error {
	w.runner.mu.Lock()
	debugger := w.runner.debugger
	state, _ := w.runner.state.get()
	w.runner.mu.Unlock()
	if debugger == nil || state.ID != request.ID || state.Selection {
		return c.JSON(nil)
	}
	return reply(c, nil, debugger.Obey(request.Order))
}

// sendRuns keeps a page up with the run.
func (w *workbench) sendRuns(ctx context.Context, page *socket) {
	var sourceSent int64
	vetted := map[int]string{} // the failure of each line that the known secrets are good for
	for ctx.Err() == nil {
		state, changed := w.runner.state.get()
		if state.ID == sourceSent {
			state.Source = ""
		} else if state.Source != "" {
			sourceSent, vetted = state.ID, map[int]string{}
		}
		state.Marks = slices.Clone(state.Marks)
		for i, mark := range state.Marks {
			if mark.Message != "" && mark.Message != vetted[mark.Line] {
				w.learnSecrets(ctx)
				vetted[mark.Line] = mark.Message
			}
			state.Marks[i].Message = w.secrets.Mask(mark.Message)
		}
		page.send(deskUpdate{Run: &state}, nil)
		select {
		case <-changed:
		case <-ctx.Done():
		}
	}
}
