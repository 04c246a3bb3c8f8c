package daemon

import (
	"context"
	"errors"
	"slices"
	"sync/atomic"
	"time"

	"reel/browser/command"
	"reel/browser/live"
	"reel/browser/page"
	"reel/browser/session"
)

// patienceOf is how long a command may send nothing while a request is held. Until then it goes on, so that a
// request which the first key causes does not cut off the text.
func patienceOf(c *command.Command) time.Duration {
	switch {
	case !c.Acts():
		return 0
	case c.Name == "type" || c.Name == "fill" || c.Name == "keyboard type":
		return page.ActionTimeout
	}
	return time.Second
}

// runFenced runs a command of a fenced session, and ends it when a held request would keep it waiting.
func runFenced(ctx context.Context, c *command.Call, line *command.Line, run func(context.Context) (command.Result, error)) (command.Result, error) {
	f, acts := c.Session.Options.Fence, line.Command.Acts()
	if c.IsPerson() || isQuiet(c) {
		if _, tab := c.Session.Tabs(); tab != nil && line.Command.Needs == command.LoadedPage {
			if held := f.Stopping(tab.Page); held != nil {
				return command.Result{}, held
			}
		}
		if acts && !isQuiet(c) {
			f.SetDriver(true)
		}
		return run(ctx)
	}
	if held := f.Holding(); held != nil {
		return command.Result{}, held
	}
	if acts {
		f.SetDriver(false)
	}
	var lastSent atomic.Pointer[time.Time]
	ctx, cancel := context.WithCancelCause(page.WithProgram(ctx, page.Program{
		Acts: acts, Touching: f.NoteInput, Sending: func() {
			if lastSent.Store(new(time.Now())); line.Command.Name == "open" || line.Command.Name == "tab new" {
				f.NoteOpening()
			}
		},
	}))
	defer cancel(nil)
	refusals := f.Refusals()
	go func() {
		if held := awaitObstacle(ctx, f, patienceOf(line.Command), &lastSent); held != nil {
			cancel(held)
		}
	}()
	result, err := run(ctx)
	if err == nil && acts {
		c.Session.AwaitFence(ctx)
	}
	if refusal := f.RefusalAfter(refusals); refusal != nil && acts {
		return command.Result{}, refusal
	}
	var held *session.HeldError
	if errors.As(err, &held) && acts && lastSent.Load() != nil && hasDoneItsPart(line.Command, held) {
		result, err = command.Done(command.Fields{"held": true}), nil
	}
	if held := f.Holding(); held != nil && err == nil {
		c.Warn("%v", held)
	}
	return result, err
}

// hasDoneItsPart reports whether a command that has sent its input has only the outcome left to wait for.
func hasDoneItsPart(c *command.Command, held *session.HeldError) bool {
	hasMoreSteps := slices.Contains([]string{"diff url", "download"}, c.Name)
	return !hasMoreSteps && (c.Category != "fill" || held.StopsTab || c.Name == "check" || c.Name == "uncheck")
}

// awaitObstacle returns the held request that ends a command, or nil once the command is over.
func awaitObstacle(ctx context.Context, f *session.Fence, patience time.Duration, lastSent *atomic.Pointer[time.Time]) *session.HeldError {
	for {
		changed := f.Changed.Next()
		var stalled <-chan time.Time
		if held := f.Holding(); held != nil {
			since := held.Since
			if sent := lastSent.Load(); sent != nil && sent.After(since) {
				since = *sent
			}
			if held.StopsTab || time.Since(since) >= patience {
				return held
			}
			stalled = time.After(patience - time.Since(since))
		}
		select {
		case <-changed:
		case <-stalled:
		case <-ctx.Done():
			return nil
		}
	}
}

// takeOver lifts a fence for a person who presses or types. One who only points or scrolls is still watching.
func takeOver(s *session.Session, in live.Input) {
	if f := s.Options.Fence; f != nil && (in.Type == live.MouseDown || in.Type == live.KeyDown || in.Type == live.Insert) {
		f.SetDriver(true)
	}
}
