package daemon

import (
	"context"
	"sync"
	"sync/atomic"
	"time"

	"reel/browser/live"
	"reel/browser/page"
	"reel/browser/session"
	"reel/browser/signal"
)

// trail follows one session for a witness: its pictures, console, requests and downloads.
type trail struct {
	witness *witness
	session *session.Session
	stop    context.CancelFunc // its work on the side
	leave   context.CancelFunc // the session, whose closing waits for end until then
	working sync.WaitGroup
	ending  sync.Once

	acted      signal.Change
	actedAt    atomic.Int64 // in Unix milliseconds
	stepped    signal.Change
	sinceStep  atomic.Int64 // pictures
	isPictured bool

	revision  int
	requests  map[int]live.Request // under way
	downloads map[string]string    // where each was when last reported; nowhere if it is from before the run
}

func startTrail(w *witness, s *session.Session) *trail {
	t := &trail{witness: w, session: s, revision: s.Log.Revision(), requests: map[int]live.Request{}, downloads: map[string]string{}}
	for _, download := range s.Downloads() {
		t.downloads[download.ID] = ""
	}
	life, leave := context.WithCancel(w.life)
	ctx, stop := context.WithCancel(life)
	t.stop, t.leave = stop, leave
	t.working.Go(func() { eachPage(ctx, w.changed, t.page, t.takePictures) })
	t.working.Go(func() {
		for page.Sleep(ctx, journalPause) == nil {
			t.readJournal()
		}
	})
	context.AfterFunc(life, s.OnClose(t.end))
	return t
}

// act notes that a command which may change the page has begun.
func (t *trail) act() {
	t.actedAt.Store(time.Now().UnixMilli())
	t.acted.Notify()
}

// step notes that a command has ended.
func (t *trail) step() {
	t.sinceStep.Store(0)
	t.stepped.Notify()
}

func (t *trail) page() *page.Page {
	if _, tab := t.session.Tabs(); tab != nil {
		return tab.Page
	}
	return nil
}

func (t *trail) readJournal() {
	news, revision, _ := t.session.Log.Since(t.revision)
	t.revision = revision
	for _, line := range news.Lines {
		t.witness.tell(live.Evidence{Time: line.Time, Console: &line})
	}
	for _, request := range news.Requests {
		if t.requests[request.ID] = request; request.Done {
			delete(t.requests, request.ID)
			t.witness.tell(live.Evidence{Time: request.Time, Request: &request})
		}
	}
	for _, download := range t.session.Downloads() {
		// One that a command has moved is reported again.
		place := download.Path + download.Problem
		if reported, known := t.downloads[download.ID]; place != reported && (!known || reported != "") {
			t.downloads[download.ID] = place
			t.witness.tell(live.Evidence{Time: download.Time, Download: &download})
		}
	}
}

// end reports the rest while the browser is still there.
func (t *trail) end() {
	t.ending.Do(func() {
		ctx, cancel := context.WithTimeout(t.witness.life, time.Second)
		defer cancel()
		defer t.leave()
		t.stop()
		t.working.Wait()
		if p := t.page(); p != nil {
			t.takeLastLook(ctx, p)
		}
		t.readJournal()
		for _, request := range t.requests {
			t.witness.tell(live.Evidence{Time: request.Time, Request: &request})
		}
		t.witness.private.Add(t.session.Credentials(ctx)...)
		t.witness.mu.Lock()
		defer t.witness.mu.Unlock()
		delete(t.witness.trails, t.session)
	})
}
