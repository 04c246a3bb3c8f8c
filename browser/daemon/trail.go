package daemon

import (
	"bytes"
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
	stop    context.CancelFunc
	working sync.WaitGroup
	ending  sync.Once

	stepped signal.Change
	drawn   signal.Change
	// These are Unix milliseconds.
	lastAction, lastFrame atomic.Int64
	lastDocument          atomic.Int64 // when the one in the last frame arrived

	revision  int
	requests  map[int]live.Request // under way
	downloads map[string]string    // where each was when last reported; nowhere if it is from before the run
}

const (
	pictureWidth = 800
	// A page that moves by itself is pictured ever more rarely until the next step.
	shortestRest, longestRest = 150 * time.Millisecond, 2 * time.Second
	// How long the result of an action takes to show, at the least and at the most.
	quickestDrawing, slowestDrawing = 10 * time.Millisecond, 100 * time.Millisecond
)

func startTrail(w *witness, s *session.Session) *trail {
	t := &trail{witness: w, session: s, revision: s.Log.Revision(), requests: map[int]live.Request{}, downloads: map[string]string{}}
	for _, download := range s.Downloads() {
		t.downloads[download.ID] = ""
	}
	ctx, stop := context.WithCancel(w.life)
	t.stop = stop
	t.working.Go(func() { t.takePictures(ctx) })
	t.working.Go(func() {
		for page.Sleep(ctx, journalPause) == nil {
			t.readJournal()
		}
	})
	context.AfterFunc(ctx, s.OnClose(t.end))
	return t
}

// step notes that a command has ended, and whether it may have changed the page.
func (t *trail) step(acted bool) {
	if acted {
		t.lastAction.Store(time.Now().UnixMilli())
		t.stepped.Notify()
	}
}

func (t *trail) page() *page.Page {
	if _, tab := t.session.Tabs(); tab != nil {
		return tab.Page
	}
	return nil
}

func (t *trail) takePictures(ctx context.Context) {
	var seen *live.Frame
	for rest := shortestRest; ctx.Err() == nil; {
		stepped := t.stepped.Next()
		if p := t.page(); p != nil && p.URL() != "about:blank" {
			// A step may turn to another tab while this one draws nothing.
			patient, cancel := context.WithTimeout(ctx, shortestRest)
			frame, err := p.NextFrame(patient, seen, pictureWidth)
			timedOut := patient.Err() != nil
			if cancel(); err == nil {
				t.tellFrame(frame, seen)
				seen = frame
			} else if timedOut {
				continue
			}
		}
		select {
		case <-stepped:
			rest = shortestRest
		case <-time.After(rest):
			rest = min(rest*3/2, longestRest)
		case <-ctx.Done():
		}
	}
}

func (t *trail) tellFrame(frame, before *live.Frame) {
	if before == nil || frame.Arrived != before.Arrived || !bytes.Equal(frame.JPEG, before.JPEG) {
		t.witness.tell(live.Evidence{Time: frame.Time, Frame: frame, Session: t.session.Name})
	}
	t.lastFrame.Store(frame.Time)
	t.lastDocument.Store(frame.Arrived)
	t.drawn.Notify()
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
		ctx, cancel := context.WithTimeout(t.witness.life, 500*time.Millisecond)
		defer cancel()
		if p := t.page(); p != nil {
			var sight page.Sight
			p.Glance(page.WithSight(ctx, &sight))
			_, _, changes := sight.Seen()
			t.witness.tell(changes...)
			t.awaitLastPicture(ctx, p)
		}
		t.stop()
		t.working.Wait()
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

func (t *trail) awaitLastPicture(ctx context.Context, p *page.Page) {
	for {
		drawn, arrived := t.drawn.Next(), p.Arrived()
		var late <-chan time.Time // Never, until a document has its first frame: that one always comes.
		if t.lastDocument.Load() == arrived || p.URL() == "about:blank" {
			changed := time.UnixMilli(max(t.lastAction.Load(), arrived+live.Handover))
			if t.lastFrame.Load() >= changed.Add(quickestDrawing).UnixMilli() {
				return
			}
			late = time.After(time.Until(changed.Add(slowestDrawing)))
		}
		t.stepped.Notify()
		select {
		case <-drawn:
		case <-late:
			return
		case <-ctx.Done():
			return
		}
	}
}
