package daemon

import (
	"context"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"reel/browser/command"
	"reel/browser/live"
	"reel/browser/page"
	"reel/browser/secret"
	"reel/browser/session"
)

// hub passes every event to every viewer.
type hub struct {
	count     atomic.Uint64
	listeners sync.Map // of *func(live.Event)
}

// listen calls hear, which must not wait, until stop is called.
func (h *hub) listen(hear func(live.Event)) (stop func()) {
	h.listeners.Store(&hear, nil)
	return func() { h.listeners.Delete(&hear) }
}

// isHeard reports whether there is any viewer.
func (h *hub) isHeard() bool {
	for range h.listeners.Range {
		return true
	}
	return false
}

// emit builds the event only if somebody listens.
func (h *hub) emit(event func() live.Event) {
	for hear := range h.listeners.Range {
		(*hear.(*func(live.Event)))(event())
	}
}

const longestEventText = 4 << 10

// report runs a line, unless it has a problem already, between its two events.
func (d *daemon) report(ctx context.Context, c *command.Call, line *command.Line, problem error) command.Outcome {
	start, id := time.Now(), d.events.count.Add(1)
	var sight *page.Sight
	var proposal *live.Proposal
	witness := d.witnessOf(c)
	if witness != nil {
		sight = &page.Sight{}
		ctx = page.WithSight(ctx, sight)
	}
	emit := func(outcome *command.Outcome) {
		event := sync.OnceValue(func() live.Event { return d.event(c, line, id, start, problem != nil, outcome) })
		if !isQuiet(c) {
			d.events.emit(event)
		}
		if witness != nil {
			witness.hear(c, event(), outcome, sight, proposal)
		}
	}
	d.sessions.Secrets.Add(c.SecretsIn(line)...)
	emit(nil)
	c.Transcripts = d.transcripts
	c.Nested = func(ctx context.Context, words []string) command.Outcome { return d.nested(ctx, c, line, words) }
	c.Decide = func(ctx context.Context, id string, allow bool) (command.Result, error) {
		return d.decide(ctx, c, id, allow)
	}
	c.Open = func(ctx context.Context) (*session.Session, error) { return d.sessionFor(ctx, c, true) }
	outcome := c.Finish(command.Result{}, problem)
	if problem == nil {
		outcome = c.Finish(d.guarded(ctx, c, line))
	}
	if witness != nil && outcome.Err != nil {
		proposal, outcome.Err = witness.propose(ctx, c, line, sight, outcome.Err)
	}
	emit(&outcome)
	return fitted(c, line, d.withoutSecrets(ctx, c, outcome))
}

func (d *daemon) event(c *command.Call, line *command.Line, id uint64, start time.Time, unparsed bool, outcome *command.Outcome) live.Event {
	show := func(text string) string { return shorten(&d.sessions.Secrets, text, longestEventText) }
	event := live.Event{ID: id, Time: start.UnixMilli(), Session: string(c.Settings.Session), Source: c.Getenv("REEL_SOURCE")}
	words := c.Shown(line)
	if unparsed { // Any word of a line that was not understood may be a password.
		words = append(strings.Fields(line.Topic), "…")
	}
	for _, word := range words {
		event.Args = append(event.Args, show(word))
	}
	if outcome == nil {
		return event
	}
	event.Meanings = map[string]string{}
	for ref, meaning := range c.Meanings {
		event.Meanings[ref] = d.sessions.Secrets.Mask(meaning)
	}
	event.Done, event.Exit, event.Millis = true, outcome.Exit(), float64(time.Since(start).Microseconds())/1000
	switch {
	case outcome.Err != nil:
		event.Error = show(outcome.Err.Error())
	case line.Command.PrivateOutput:
		event.Output = secret.Hidden
	default:
		event.Output = show(outcome.Text)
	}
	return event
}
