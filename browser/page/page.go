// Package page drives one tab: its frames, what it loads, and the actions on its elements.
package page

import (
	"context"
	"errors"
	"sync"
	"sync/atomic"
	"time"

	"github.com/go-rod/rod/lib/proto"

	"reel/browser/devtools"
	"reel/browser/live"
	"reel/browser/secret"
	"reel/browser/signal"
)

// ErrCrashed reports a tab whose renderer has died.
var ErrCrashed = errors.New("the page has crashed; `reload` or `open` brings the tab back")

// Host is the session that a page belongs to. Its functions run on the connection's reader and must not wait.
type Host struct {
	// Prepare applies the session's settings to the tab or to a cross-site frame, before any of its scripts run.
	Prepare func(p *Page, target *devtools.Target)
	// Visited reports each address that a frame commits.
	Visited func(p *Page, url string)
	// Acted, if set, reports input or a script of ours on its way to the page.
	Acted func()
	// Admit, if set, may refuse an address that a command opens.
	Admit func(url string) error
	// Changed is notified when something that a viewer shows may have changed.
	Changed *signal.Change
	Secrets *secret.Set
	Log     *Log
	// ManualDialogs leaves alerts open too.
	ManualDialogs bool
	// OnGrid says that the browser's files are not this machine's.
	OnGrid bool
}

// Page is one tab.
type Page struct {
	ID proto.TargetTargetID

	target  *devtools.Target
	host    Host
	changed signal.Change
	cast    screencast

	attendance attendance
	forwarded  atomic.Pointer[forwardedInput] // a person's last input

	mu       sync.Mutex
	frames   map[proto.PageFrameID]*frame
	baseline Baseline
	main     *frame
	current  *frame // where selectors and eval apply
	targets  map[*devtools.Target]bool
	workers  []*devtools.Target
	refs     refTable
	traffic  traffic
	hands    hands
	dialog   *live.Dialog
	crashed  bool
	byPerson bool // whether the last input came from a person rather than a command
	unread   bool // whether a person has typed since passwords were last collected
	lastKey  *devtools.Reply
	popups   int
	ties     int              // counts actions and uses of refs, which bind a command to this tab
	commits  int              // navigations of any frame, since a history entry may belong to a child
	marked   *devtools.Target // where the inspector's highlight shows

	challenge *live.Challenge
	poppedUp  time.Time // when another page opened it
}

// Attach takes charge of a tab that waits for its debugger, and lets it run.
func Attach(target *devtools.Target, info *proto.TargetTargetInfo, host Host) *Page {
	p := &Page{
		ID: info.TargetID, target: target, host: host,
		frames: map[proto.PageFrameID]*frame{}, targets: map[*devtools.Target]bool{},
		traffic: traffic{open: map[proto.NetworkRequestID]*flight{}, last: time.Now()},
	}
	p.main = p.frame(proto.PageFrameID(info.TargetID), target)
	p.main.url, p.current = info.URL, p.main
	if info.OpenerID != "" {
		p.poppedUp = time.Now()
	}
	devtools.On(target, func(proto.InspectorTargetCrashed) { p.update(p.onCrash) })
	devtools.On(target, func(proto.PageWindowOpen) { p.update(func() { p.popups++ }) })
	p.watchDialogs()
	p.watchScreencast()
	p.adopt(target)
	target.AfterEnd(func() { p.update(func() {}) })
	return p
}

// adopt sets up the tab's own target, or that of a cross-site frame.
func (p *Page) adopt(target *devtools.Target) {
	p.update(func() { p.targets[target] = true })
	target.AfterEnd(func() { p.update(func() { p.forgetTarget(target) }) })
	p.watchFrames(target)
	p.watchTraffic(target)
	p.watchConsole(target)
	devtools.On(target, func(e attached) { p.onAttached(target, e) })

	target.Start(proto.PageEnable{})
	tree := target.Start(proto.PageGetFrameTree{})
	target.Start(proto.PageSetLifecycleEventsEnabled{Enabled: true})
	target.Start(proto.RuntimeEnable{})
	target.Start(enableNetwork)
	// Without this, a tab behind another draws nothing and takes no clicks.
	target.Start(proto.EmulationSetFocusEmulationEnabled{Enabled: true})
	target.Start(AutoAttach("iframe", "worker"))
	p.host.Prepare(p, target)
	target.Start(proto.RuntimeRunIfWaitingForDebugger{})
	go p.learnTree(target, tree)
}

// AutoAttach asks a target to pause each new child of the given types until we have set it up.
func AutoAttach(types ...string) proto.Request {
	filter := make([]devtools.Params, len(types))
	for i, kind := range types {
		filter[i] = devtools.Params{"type": kind}
	}
	return devtools.Raw{Method: "Target.setAutoAttach", Params: devtools.Params{
		"autoAttach": true, "waitForDebuggerOnStart": true, "flatten": true, "filter": filter,
	}}
}

type attached struct {
	SessionID  proto.TargetSessionID
	TargetInfo struct {
		TargetID, ParentFrameID proto.PageFrameID
		Type                    string
	}
}

func (attached) ProtoEvent() string { return "Target.attachedToTarget" }

func (p *Page) onAttached(parent *devtools.Target, e attached) {
	child := parent.Child(e.SessionID)
	if e.TargetInfo.Type != "iframe" {
		// A worker's requests start in the page and end here.
		p.watchTraffic(child)
		p.addWorker(child)
		child.Start(enableNetwork)
		child.Start(proto.RuntimeRunIfWaitingForDebugger{})
		return
	}
	p.update(func() {
		f := p.frame(e.TargetInfo.TargetID, child)
		f.moveTo(child)
		p.setParent(f, e.TargetInfo.ParentFrameID, parent)
	})
	p.adopt(child)
}

func (p *Page) onCrash() {
	p.crashed, p.dialog, p.current = true, nil, p.main
	p.main.doc, p.main.request = nil, ""
	p.removeChildren(p.main)
	clear(p.traffic.open)
}

// update changes the page's state and wakes all who wait on it.
func (p *Page) update(change func()) {
	p.mu.Lock()
	change()
	p.mu.Unlock()
	p.changed.Notify()
	p.host.Changed.Notify()
}

func locked[T any](p *Page, read func() T) T {
	p.mu.Lock()
	defer p.mu.Unlock()
	return read()
}

// Target is the tab's own target.
func (p *Page) Target() *devtools.Target { return p.target }

// Targets are the tab's own target and those of its cross-site frames.
func (p *Page) Targets() []*devtools.Target {
	return locked(p, func() (all []*devtools.Target) {
		for target := range p.targets {
			all = append(all, target)
		}
		return all
	})
}

// URL is the tab's address.
func (p *Page) URL() string { return locked(p, func() string { return p.main.url }) }

// Popups counts the windows that the page has asked for.
func (p *Page) Popups() int { return locked(p, func() int { return p.popups }) }

// Status is how the tab is doing.
func (p *Page) Status() live.Status {
	return locked(p, func() live.Status {
		switch {
		case p.crashed:
			return live.Crashed
		case p.main.request != "" || !p.main.loaded:
			return live.Loading
		default:
			return live.Ready
		}
	})
}

// obstacle is what stops the page from answering, if anything. The caller holds the lock.
func (p *Page) obstacle() error {
	switch {
	case p.target.Err() != nil:
		return p.target.Err()
	case p.crashed:
		return ErrCrashed
	case p.dialog != nil:
		return &DialogError{*p.dialog}
	}
	return nil
}

// await waits for a reply, and gives up as soon as a dialog or a crash rules one out.
func (p *Page) await(ctx context.Context, reply *devtools.Reply, result any) error {
	for {
		changed := p.changed.Next()
		select {
		case <-reply.Done():
			return reply.Wait(ctx, result)
		default:
		}
		if err := locked(p, p.obstacle); err != nil {
			return err
		}
		select {
		case <-reply.Done():
		case <-changed:
		case <-ctx.Done():
			return context.Cause(ctx)
		}
	}
}

// Call sends a request to the tab.
func (p *Page) Call(ctx context.Context, request proto.Request, result any) error {
	if err := locked(p, p.obstacle); err != nil {
		return err
	}
	return p.await(ctx, p.target.Start(request), result)
}

// until waits for a condition, which is read under the lock. A condition that the passing of time
// could fulfil says when to look again.
func (p *Page) until(ctx context.Context, condition func() (met bool, again time.Duration)) error {
	for {
		changed := p.changed.Next()
		p.mu.Lock()
		met, again := condition()
		err := p.obstacle()
		p.mu.Unlock()
		if err != nil || met {
			return err
		}
		var timer <-chan time.Time
		if again > 0 {
			timer = time.After(again)
		}
		select {
		case <-changed:
		case <-timer:
		case <-ctx.Done():
			return context.Cause(ctx)
		}
	}
}

// Answers reports whether the page responds within a moment.
func (p *Page) Answers(ctx context.Context) bool {
	ctx, cancel := context.WithTimeout(ctx, 2*time.Second)
	defer cancel()
	return p.ping(ctx) == nil
}

// ping makes one round trip to the page's main thread.
func (p *Page) ping(ctx context.Context) error {
	return p.Call(ctx, proto.RuntimeEvaluate{Expression: "0"}, nil)
}
