package daemon

import (
	"context"
	"encoding/json"
	"io"
	"net"
	"reflect"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"reel/browser/live"
	"reel/browser/page"
	"reel/browser/selector"
	"reel/browser/session"
	"reel/browser/signal"
	"reel/browser/wire"
)

// viewer is a live view of one session, whether or not that is open.
type viewer struct {
	sessions *session.Manager
	name     atomic.Pointer[string]
	conn     net.Conn

	recordings  *sync.Map
	transcripts *transcripts
	unconfirmed *confirmations
	lastInput   time.Time

	writing sync.Mutex
	secrets []string // those sent so far

	wantsFrame chan struct{}
	frameWidth atomic.Int64
	inspecting atomic.Bool
	toggled    signal.Change
	highlights chan string
	wishes     wishes
}

// A viewer that has fallen this far behind is dropped, and may come back.
const (
	eventBacklog = 10_000
	writeTimeout = 30 * time.Second
)

func (d *daemon) watch(ctx context.Context, conn net.Conn, reader io.Reader, name string) {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	v := &viewer{sessions: d.sessions, recordings: &d.recordings, conn: conn, wantsFrame: make(chan struct{}, 1), highlights: make(chan string, 1)}
	v.transcripts, v.unconfirmed = d.transcripts, &d.confirmations
	v.name.Store(&name)
	v.startAsides(ctx)
	events := make(chan live.Event, eventBacklog)
	defer d.events.listen(func(event live.Event) {
		select {
		case events <- event:
		default:
			_ = conn.Close()
		}
	})()
	go v.sendStates(ctx)
	go v.sendFrames(ctx)
	go v.sendElements(ctx)
	go v.drawHighlights(ctx)
	go each(ctx, events, func(event live.Event) {
		v.send(live.Update{Event: new(v.withoutCredentials(ctx, event))})
		v.lookAfterCommand(event)
	})
	for {
		var control live.Control
		_, payload, err := wire.Read(reader)
		if err != nil || json.Unmarshal(payload, &control) != nil {
			return
		}
		v.obey(ctx, control)
	}
}

func (v *viewer) obey(ctx context.Context, control live.Control) {
	switch {
	case control.NextFrame:
		offer(v.wantsFrame, struct{}{})
	case control.FrameWidth > 0:
		v.setFrameWidth(control.FrameWidth)
	case control.Wish != nil:
		v.grant(*control.Wish)
	case control.Record != nil:
		v.record(ctx, *control.Record)
	case control.Highlight != nil:
		offer(v.highlights, *control.Highlight)
	case control.Inspect != nil:
		v.inspecting.Store(*control.Inspect)
		v.toggled.Notify()
	case control.Input != nil:
		if s, p := v.current(); p != nil {
			ctx, done := s.Use(ctx)
			defer done()
			p.Attend(ctx, true)
			takeOver(s, *control.Input)
			v.prepareFor(ctx, *control.Input)
			p.Forward(ctx, *control.Input)
			v.lookAfter(*control.Input)
			if control.Input.Type != live.MouseMove {
				v.send(live.Update{})
			}
		}
	}
}

// send writes an update, after any secrets that are new. An empty update sends only those.
func (v *viewer) send(update live.Update) {
	v.writing.Lock()
	defer v.writing.Unlock()
	_ = v.conn.SetWriteDeadline(time.Now().Add(writeTimeout))
	write := func(kind wire.Kind, payload []byte) {
		if wire.Write(v.conn, kind, payload) != nil {
			_ = v.conn.Close()
		}
	}
	if known := v.sessions.Secrets.Values(); !slices.Equal(known, v.secrets) {
		v.secrets = known
		payload, _ := json.Marshal(live.Update{Secrets: known})
		write(wire.Message, payload)
	}
	if payload, _ := json.Marshal(update); string(payload) != "{}" {
		write(wire.Message, payload)
	}
	if update.Frame != nil {
		write(wire.Picture, update.Frame.JPEG)
	}
}

// current is the session and its current tab, if it is open.
func (v *viewer) current() (*session.Session, *page.Page) {
	s := started(v.sessions, *v.name.Load())
	if s == nil {
		return nil, nil
	}
	if _, tab := s.Tabs(); tab != nil {
		return s, tab.Page
	}
	return nil, nil
}

func (v *viewer) eachPage(ctx context.Context, work func(context.Context, *page.Page)) {
	eachPage(ctx, &v.sessions.Changed, func() *page.Page { _, p := v.current(); return p }, work)
}

func (v *viewer) sendStates(ctx context.Context) {
	var sent *live.State
	// No event tells of a new title.
	titles := time.NewTicker(time.Second)
	defer titles.Stop()
	for ctx.Err() == nil {
		changed := v.sessions.Changed.Next()
		if state := v.state(ctx); !reflect.DeepEqual(state, sent) {
			v.send(live.Update{State: state})
			sent = state
		}
		_ = page.Sleep(ctx, 20*time.Millisecond) // Changes come in bursts.
		select {
		case <-changed:
		case <-titles.C:
		case <-ctx.Done():
		}
	}
}

func (v *viewer) state(ctx context.Context) *live.State {
	name := *v.name.Load()
	s := v.sessions.Find(name)
	state := &live.State{Status: live.Closed, Tabs: []live.Tab{}, Surroundings: v.surroundings(name, s)}
	switch {
	case s == nil:
		return state
	case s.IsStarting():
		state.Status = live.Starting
		return state
	case s.IsLost():
		state.Status = live.Crashed
		return state
	}
	ctx, cancel := context.WithTimeout(ctx, 2*time.Second)
	defer cancel()
	tabs, current := s.Tabs()
	titles, _ := s.Titles(ctx, tabs) // The tabs of a frozen browser still show their addresses.
	for _, tab := range tabs {
		shown := live.Tab{ID: tab.ID, Title: titles[tab], URL: tab.Page.URL(), Active: tab == current}
		if state.Tabs = append(state.Tabs, shown); !shown.Active {
			continue
		}
		history, _ := tab.Page.History(ctx)
		state.CanBack, state.CanForward = history.CurrentIndex > 0, history.CurrentIndex+1 < len(history.Entries)
		state.Status, state.URL, state.Title, state.Dialog = tab.Page.Status(), shown.URL, shown.Title, tab.Page.Dialog()
	}
	return state
}

func (v *viewer) drawHighlights(ctx context.Context) {
	v.eachPage(ctx, func(ctx context.Context, p *page.Page) {
		if p == nil {
			return
		}
		each(ctx, v.highlights, func(text string) {
			element, _ := selector.Parse(text)
			_ = p.Mark(page.WithTimeout(ctx, 0), element) // An element that has gone needs no highlight.
		})
		_ = p.Mark(ctx, selector.Selector{})
	})
}
