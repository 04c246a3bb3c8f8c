package page

import (
	"context"
	"slices"
	"time"

	"github.com/go-rod/rod/lib/proto"

	"reel/browser/devtools"
)

// This file tells a fence what a program does in a tab, and which document sends a request.

// Program hears what a command does to a page, each time just before it happens.
type Program struct {
	Acts     bool   // whether the elements that it looks for are to be acted on
	Touching func() // the page may get input or a script
	Sending  func() // input, a script or a navigation is on its way
}

type programKey struct{}

// WithProgram reports to program the calls made with the context, and keeps them off CAPTCHAs.
func WithProgram(ctx context.Context, program Program) context.Context {
	return context.WithValue(ctx, programKey{}, &program)
}

func programOf(ctx context.Context) *Program {
	program, _ := ctx.Value(programKey{}).(*Program)
	return program
}

func (program *Program) aim() {
	if program != nil && program.Acts {
		program.Touching()
	}
}

func (program *Program) input() {
	if program != nil {
		program.Touching()
		program.Sending()
	}
}

func (program *Program) navigate() {
	if program != nil {
		program.Sending()
	}
}

// Sender is the page that has made a request.
type Sender struct {
	Request proto.NetworkRequestID
	URL     string    // the tab's
	Since   time.Time // when the tab set out for that page; zero if it was not loaded from a server
}

// SenderOf finds a request of the page that the tab shows now, by its id or else by its address.
func (p *Page) SenderOf(id proto.NetworkRequestID, address string) (sender Sender, found bool) {
	p.mu.Lock()
	defer p.mu.Unlock()
	for known, open := range p.traffic.open {
		if known != id && (open.url != address || !open.submits || !open.lastData.IsZero()) {
			continue
		}
		f := p.frames[open.frame]
		fromWorker := open.loader == "" && !p.targets[open.target] && open.began.After(p.main.committed)
		if fromWorker || f != nil && f.loader == open.loader {
			if sender = (Sender{Request: known, URL: p.main.url}); OriginOf(p.main.url) != "" {
				sender.Since = p.main.setOut
			}
			return sender, true
		}
	}
	return sender, false
}

func (p *Page) addWorker(worker *devtools.Target) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.workers = append(slices.DeleteFunc(p.workers, func(old *devtools.Target) bool { return old.Err() != nil }), worker)
}

// CatchUp returns once the tab's frames and workers have told of all that they did before now.
func (p *Page) CatchUp(ctx context.Context) {
	for _, target := range append(p.Targets(), locked(p, func() []*devtools.Target { return slices.Clone(p.workers) })...) {
		_ = p.await(ctx, target.Start(proto.RuntimeEvaluate{Expression: "0"}), nil)
	}
}

// IsAboutToSend reports a navigation or a submission that began within span, and has neither been seen nor answered.
func (p *Page) IsAboutToSend(span time.Duration, seen func(proto.NetworkRequestID) bool) bool {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.main.asked.IsZero() && time.Since(p.poppedUp) < span/2 {
		return true
	}
	for _, f := range p.frames {
		if time.Since(f.requested) < requestGrace {
			return true
		}
	}
	for id, open := range p.traffic.open {
		if (open.submits || id == p.main.request) && open.lastData.IsZero() && time.Since(open.began) < span && !seen(id) {
			return true
		}
	}
	return false
}

// IsEmptyPopup reports a tab that a page has opened, and that has loaded nothing yet.
func (p *Page) IsEmptyPopup() bool {
	return locked(p, func() bool { return !p.poppedUp.IsZero() && p.main.setOut.IsZero() && OriginOf(p.main.url) == "" })
}

// IsWaitingFor reports whether the tab is on its way to an address.
func (p *Page) IsWaitingFor(address string) bool { return locked(p, p.awaitedURL) == address }

// AwaitEnd waits until a request of the page is over, and the page has heard so.
func (p *Page) AwaitEnd(ctx context.Context, id proto.NetworkRequestID) {
	isOver := func() (bool, time.Duration) {
		open := p.traffic.open[id]
		if open == nil || open.lastData.IsZero() {
			return open == nil, 0
		}
		left := quietWindow - time.Since(open.lastData) // An answer that the page does not read never ends.
		return left <= 0, left
	}
	if locked(p, func() bool { return p.traffic.open[id] != nil }) && p.until(ctx, isOver) == nil {
		_ = p.afterInput(ctx)
	}
}
