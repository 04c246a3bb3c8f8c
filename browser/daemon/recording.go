package daemon

import (
	"context"
	"slices"
	"strings"
	"sync"
	"time"

	"reel/browser/live"
	"reel/browser/page"
	"reel/browser/session"
)

// recording reports to a viewer what a person does in its session, and what comes of it.
type recording struct {
	viewer    *viewer
	session   string
	listener  page.Listener
	steps     chan live.Step
	stop      context.CancelFunc
	done      chan struct{}
	passwords passwordMarks

	mu       sync.Mutex
	commands int  // how many of a program's actions are running, whose input is not the person's
	steering bool // the person's own command is changing the address
	answers  bool // what happens now comes of the last step
	shown    *page.Page
	address  string
	download string
}

// record starts or ends the viewer's recording. A session has only one, so it ends any other.
func (v *viewer) record(ctx context.Context, on bool) {
	if other, ok := v.recordings.Load(*v.name.Load()); ok && (on || other.(*recording).viewer == v) {
		other.(*recording).stop()
		<-other.(*recording).done
	}
	if !on {
		return
	}
	r := &recording{viewer: v, session: *v.name.Load(), steps: make(chan live.Step, eventBacklog), done: make(chan struct{})}
	r.listener.Hear = r.hear
	ctx, r.stop = context.WithCancel(ctx)
	v.recordings.Store(r.session, r)
	r.locked(func() {
		r.look()
		r.emit(live.Step{Kind: live.Began, Values: []string{r.address}}, false)
		r.answers = true // The page tells what it fetched as it loaded, which a replay must wait for too.
	})
	go r.follow(ctx)
	go func() {
		for step := range r.steps {
			if v.send(live.Update{Step: &step}); step.Kind == live.Ended {
				return
			}
		}
	}()
}

// follow keeps up with the session until the recording is stopped.
func (r *recording) follow(ctx context.Context) {
	defer close(r.done)
	for ctx.Err() == nil {
		changed := r.viewer.sessions.Changed.Next()
		r.locked(r.look)
		r.cover(ctx, false)
		select {
		case <-changed:
		case <-ctx.Done():
		}
	}
	ctx = context.WithoutCancel(ctx)
	if _, p := r.viewer.current(); p != nil { // The last click may still be on its way to another page.
		_ = p.Settle(page.WithTimeout(ctx, 2*time.Second))
	}
	r.listener.Stop(ctx)
	r.viewer.recordings.CompareAndDelete(r.session, r)
	r.locked(func() {
		r.look()
		r.emit(live.Step{Kind: live.Ended}, false)
	})
}

func (r *recording) locked(work func()) {
	r.mu.Lock()
	defer r.mu.Unlock()
	work()
}

func (r *recording) cover(ctx context.Context, again bool) {
	if _, p := r.viewer.current(); p != nil {
		r.listener.Cover(ctx, p, again)
	}
}

// prepareFor makes sure that the page listens before a person's input reaches it.
func (v *viewer) prepareFor(ctx context.Context, input live.Input) {
	found, ok := v.recordings.Load(*v.name.Load())
	if !ok {
		return
	}
	r := found.(*recording)
	switch input.Type {
	case live.Wheel: // Pages that put the section in view into their address do so as they scroll.
		r.locked(func() {
			r.look()
			r.answers = false
		})
	case live.MouseDown, live.KeyDown, live.Insert:
		const usualPause = 500 * time.Millisecond
		r.cover(ctx, input.Type == live.MouseDown && input.Clicks < 2 || time.Since(v.lastInput) > usualPause)
		v.lastInput = time.Now()
	}
}

var consequences = []live.StepKind{live.Fetched, live.Polled, live.Void, live.Located}

func (r *recording) hear(step live.Step, password bool) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.look()
	switch {
	case r.commands > 0, step.Kind == live.Fetched && !r.answers:
	case slices.Contains(consequences, step.Kind):
		r.emit(step, false)
	default:
		r.steering, r.answers = false, true
		r.emit(step, password)
	}
}

// look reports a new address or download. The caller holds the lock.
func (r *recording) look() {
	s, p := r.viewer.current()
	if p == nil {
		return
	}
	before, address := r.address, p.URL()
	if address != "" && !strings.HasPrefix(address, "about:") {
		if r.answers && !r.steering && (address != before || p != r.shown) {
			r.emit(live.Step{Kind: live.Arrived, Values: []string{address, before}}, false)
		}
		r.shown, r.address = p, address
	}
	r.lookForDownload(s)
}

func (r *recording) lookForDownload(s *session.Session) {
	downloads := s.Downloads()
	if len(downloads) == 0 {
		return
	}
	newest := downloads[len(downloads)-1]
	if newest.ID != r.download && r.answers {
		r.emit(live.Step{Kind: live.Downloaded, Values: []string{newest.Name}}, false)
	}
	r.download = newest.ID
}

// emit passes a step on with its passwords marked. The caller holds the lock, and may be the connection's reader.
func (r *recording) emit(step live.Step, password bool) {
	select {
	case r.steps <- r.passwords.mark(step, password, r.viewer.sessions.Secrets.Values()):
	default:
		_ = r.viewer.conn.Close()
	}
}
