package session

import (
	"context"
	"fmt"
	"slices"
	"sync"
	"time"

	"github.com/go-rod/rod/lib/proto"

	"reel/browser/fence"
	"reel/browser/live"
	"reel/browser/page"
	"reel/browser/signal"
)

// Fence holds back the requests of one session name that need a person's word. It outlasts a restart of the browser.
type Fence struct {
	Changed signal.Change // notified when a request is held or decided

	life context.Context

	mu       sync.Mutex
	terms    terms
	holds    []*hold
	count    int
	released []*outgoing // sent by Decide, and not yet waited for
	refusal  error       // the latest navigation that was refused outright
	refusals int
}

// terms are what a request is judged by: those of the moment when it was made.
type terms struct {
	live.Fence
	byPerson  bool
	lastInput time.Time // a program's
	// inputLeads is whether a page that loads now follows from input that was not allowed to submit.
	inputLeads bool
}

type hold struct {
	live.Hold
	request *outgoing
	since   time.Time
}

// NewFence makes a fence that lets nothing out once ctx has ended.
func NewFence(ctx context.Context, rules live.Fence) *Fence {
	return &Fence{life: ctx, terms: terms{Fence: rules}}
}

func (f *Fence) change(change func()) {
	f.mu.Lock()
	defer f.mu.Unlock()
	change()
}

func (f *Fence) now() (now terms) {
	f.change(func() { now = f.terms })
	return now
}

// Set replaces the rules for the requests to come.
func (f *Fence) Set(rules live.Fence) { f.change(func() { f.terms.Fence = rules }) }

// SetDriver says whether a person or a program acts from now on.
func (f *Fence) SetDriver(person bool) { f.change(func() { f.terms.byPerson = person }) }

// NoteInput marks every page that is open now as one that a program has acted on, since pages can talk to each other.
func (f *Fence) NoteInput() {
	f.change(func() { f.terms.byPerson, f.terms.lastInput, f.terms.inputLeads = false, time.Now(), !f.terms.Submits })
}

// NoteOpening says that the next page loads because a program has named its address.
func (f *Fence) NoteOpening() { f.change(func() { f.terms.inputLeads = false }) }

// waiting leaves out the holds of a browser that has gone.
func (f *Fence) waiting() (holds []*hold) {
	f.change(func() {
		f.holds = slices.DeleteFunc(f.holds, func(h *hold) bool { return h.request.session.browser.root.Err() != nil })
		holds = slices.Clone(f.holds)
	})
	return holds
}

// Held lists the requests that wait, with their secrets.
func (f *Fence) Held() (held []live.Hold) {
	for _, h := range f.waiting() {
		held = append(held, h.Hold)
	}
	return held
}

// HeldError tells of a request that waits.
type HeldError struct {
	Since    time.Time
	StopsTab bool // whether it is a tab's navigation, during which the page answers no call
	what     string
}

func (e *HeldError) Error() string { return "a request is held until the user decides: " + e.what }

// Holding is the held request that is most in the way, or nil.
func (f *Fence) Holding() *HeldError {
	holds := f.waiting()
	if len(holds) == 0 {
		return nil
	}
	return holds[max(0, slices.IndexFunc(holds, func(h *hold) bool { return h.request.tab != nil }))].asError()
}

// Stopping is the held navigation that a tab still waits for, or nil.
func (f *Fence) Stopping(tab *page.Page) *HeldError {
	for _, h := range f.waiting() {
		if h.request.tab == tab && tab.IsWaitingFor(h.URL) {
			return h.asError()
		}
	}
	return nil
}

func (h *hold) asError() *HeldError {
	return &HeldError{h.since, h.request.tab != nil, h.Method + " to " + fence.SiteOf(h.URL)}
}

func (f *Fence) hold(request *outgoing, kind live.HoldKind, site string) {
	f.change(func() {
		f.count++
		shown := live.Hold{ID: f.count, Kind: kind, Method: request.Request.Method, URL: request.Request.URL, Body: request.body(), Site: site}
		f.holds = append(f.holds, &hold{shown, request, time.Now()})
	})
	f.Changed.Notify()
}

// Decide sends or drops a held request. After the last, it gives those that it sent a moment to be answered.
func (f *Fence) Decide(ctx context.Context, id int, allow bool) error {
	var h *hold
	var known bool
	f.change(func() {
		if i := slices.IndexFunc(f.holds, func(h *hold) bool { return h.ID == id }); i >= 0 {
			h = f.holds[i]
			f.holds = slices.Delete(f.holds, i, i+1)
		}
		known = id > 0 && id <= f.count
	})
	switch {
	case !known:
		return fmt.Errorf("no request was held as %d", id)
	case h == nil:
		return nil
	case allow:
		h.request.grant(h.Kind)
		f.change(func() { f.released = append(f.released, h.request) })
	default:
		h.request.turnBack(ctx)
	}
	f.Changed.Notify()
	f.awaitReleased(ctx)
	return nil
}

func (f *Fence) awaitReleased(ctx context.Context) {
	const moment = 5 * time.Second
	ctx, cancel := context.WithTimeout(ctx, moment)
	defer cancel()
	changed := f.Changed.Next()
	if f.Holding() != nil {
		return
	}
	go func() {
		defer cancel()
		select {
		case <-changed:
		case <-ctx.Done():
		}
	}()
	var released []*outgoing
	f.change(func() { released, f.released = f.released, nil })
	for _, request := range released {
		tabs, _ := request.session.Tabs()
		for _, tab := range tabs {
			tab.Page.AwaitEnd(ctx, request.NetworkID)
		}
	}
}

// dropHolds fails what a closing session still holds.
func (f *Fence) dropHolds() {
	var holds []*hold
	f.change(func() { holds, f.holds = f.holds, nil })
	for _, h := range holds {
		h.request.fail(proto.NetworkErrorReasonAborted)
	}
}

func (f *Fence) noteRefusal(err error) {
	f.change(func() { f.refusal, f.refusals = err, f.refusals+1 })
}

// Refusals counts the navigations that were refused outright.
func (f *Fence) Refusals() (count int) {
	f.change(func() { count = f.refusals })
	return count
}

// RefusalAfter is the latest refusal if there have been more than count.
func (f *Fence) RefusalAfter(count int) (err error) {
	f.change(func() {
		if f.refusals > count {
			err = f.refusal
		}
	})
	return err
}

// CheckScheme refuses an address that no tab may show. A nil Fence refuses nothing.
func (f *Fence) CheckScheme(address string) error {
	if f == nil {
		return nil
	}
	return fence.CheckScheme(f.now().Sites, address)
}

// CheckFetch judges an address that Reel itself would fetch for the session. A nil Fence refuses nothing.
func (f *Fence) CheckFetch(ctx context.Context, address string) error {
	if f == nil {
		return nil
	}
	if err := fence.CheckWorkbench(ctx, address); err != nil || fence.Covers(f.now().Sites, address) {
		return err
	}
	return fmt.Errorf("%s is not one of the task's sites; `open` asks the user", fence.SiteOf(address))
}
