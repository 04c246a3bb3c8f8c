package ui

import (
	"context"
	"fmt"
	"sync"
	"time"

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

// runner lets one run happen at a time, and publishes how it is doing.
type runner struct {
	solo
	state    latest[runState]
	kept     string          // the id of the evidence, which the work of the current run sets
	debugger *shell.Debugger // under mu
}

func (r *runner) run(ctx context.Context, state runState, debugger *shell.Debugger, work func(context.Context) (shell.Result, error)) (shell.Result, error) {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	announce := func() {
		r.debugger = debugger
		r.state.set(traced(state, debugger))
	}
	if !r.begin(cancel, announce) {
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
	r.end(func() {
		r.debugger = nil
		r.state.set(state)
	})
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

func summary(result shell.Result) string {
	return map[shell.Outcome]string{
		shell.Passed:   fmt.Sprintf("Passed in %.1f s", result.Duration.Seconds()),
		shell.Failed:   fmt.Sprintf("Failed, exit %d", result.Exit),
		shell.Stopped:  "Stopped",
		shell.TimedOut: "Timed out",
	}[result.Outcome]
}
