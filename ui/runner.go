package ui

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"
	"time"

	"github.com/gofiber/fiber/v2"

	"reel/scripts/runs"
	"reel/scripts/shell"
)

// runState is the current or the last run, as every page shows it.
type runState struct {
	Name      string `json:"name"`
	State     string `json:"state"` // "running" or a shell.Outcome
	Summary   string `json:"summary"`
	ID        int64  `json:"id"`
	Selection bool   `json:"selection"`
	Run       string `json:"run,omitempty"` // the id of its evidence, once it has ended
	// Source is the text that the trace's lines refer to. A page gets it once.
	Source string `json:"source,omitempty"`
	shell.Trace
}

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

// runner lets one run happen at a time, and publishes how it is doing.
type runner struct {
	state latest[runState]
	kept  string // the id of the evidence, which the work of the current run sets

	mu       sync.Mutex
	cancel   context.CancelFunc
	debugger *shell.Debugger
	ended    chan struct{}
}

func (r *runner) run(ctx context.Context, state runState, debugger *shell.Debugger, work func(context.Context) (shell.Result, error)) (shell.Result, error) {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	if !r.begin(cancel, debugger, state) {
		return shell.Result{}, shell.ErrBusy
	}
	done := make(chan struct{})
	var following sync.WaitGroup
	following.Go(func() { r.follow(state, debugger, done) })
	result, err := work(ctx)
	close(done)
	following.Wait()
	state = traced(state, debugger)
	state.State, state.Summary, state.Run, r.kept = string(result.Outcome), summary(result), r.kept, ""
	r.end(state)
	return result, err
}

// follow publishes a run's progress at a pace that a page can draw, and the time of a slow line as it grows.
func (r *runner) follow(state runState, debugger *shell.Debugger, done <-chan struct{}) {
	const shortestGap, longestGap = 16 * time.Millisecond, 200 * time.Millisecond
	for {
		state = traced(state, debugger)
		r.state.set(state)
		tick := time.After(longestGap)
		if state.Paused > 0 {
			tick = nil
		}
		time.Sleep(shortestGap)
		select {
		case <-debugger.Changed():
		case <-tick:
		case <-done:
			return
		}
	}
}

// traced is a run in progress, with its debugger's news.
func traced(state runState, debugger *shell.Debugger) runState {
	var source string
	if source, state.Trace = debugger.Trace(); !state.Selection {
		state.Source = source
	}
	if state.State, state.Summary = "running", "Running…"; state.Paused > 0 {
		state.Summary = "Paused"
	}
	return state
}

func (r *runner) begin(cancel context.CancelFunc, debugger *shell.Debugger, state runState) bool {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.cancel != nil {
		return false
	}
	r.cancel, r.debugger, r.ended = cancel, debugger, make(chan struct{})
	r.state.set(traced(state, debugger))
	return true
}

func (r *runner) end(state runState) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.state.set(state)
	r.cancel, r.debugger = nil, nil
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
