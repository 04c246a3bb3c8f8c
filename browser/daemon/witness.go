package daemon

import (
	"bufio"
	"context"
	"encoding/json"
	"io"
	"net"
	"slices"
	"strconv"
	"sync"
	"sync/atomic"
	"time"

	"reel/browser/command"
	"reel/browser/live"
	"reel/browser/page"
	"reel/browser/secret"
	"reel/browser/session"
	"reel/browser/signal"
	"reel/browser/wire"
)

// witness sends the keeper of a run all that its commands do and cause. No command waits for it.
type witness struct {
	live.Witness
	life        context.Context
	changed     *signal.Change // the sessions'
	known       *secret.Set    // the daemon's
	private     secret.Set     // those, and the run's own: its keeper's and its sessions' cookies
	secretsSent int
	began       time.Time
	hurried     atomic.Bool // whether the script is part of a suite that does not insist on last pictures
	troubled    atomic.Bool // whether anything in the run has failed

	mu     sync.Mutex
	trails map[*session.Session]*trail
	unsent []live.Evidence
	told   signal.Change
}

// evidencePause lets quick steps share one look at the cookies and one write.
const evidencePause = 80 * time.Millisecond

// testify serves a keeper until it sends its live.Ending.
func (d *daemon) testify(ctx context.Context, conn net.Conn, reader io.Reader, request []byte) {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	w := &witness{life: ctx, changed: &d.sessions.Changed, known: &d.sessions.Secrets, began: time.Now(), trails: map[*session.Session]*trail{}}
	if json.Unmarshal(request, &w.Witness) != nil {
		return
	}
	if w.private.Add(w.Secrets...); w.Caller != nil {
		w.private.Add(d.secretsOfCaller(ctx, *w.Caller)...)
	}
	if w.Run != "" {
		d.witnesses.Store(w.Run, w)
		defer d.witnesses.Delete(w.Run)
	}
	if wire.Write(conn, wire.Message, nil) != nil {
		return
	}
	running, end := context.WithCancel(ctx)
	go func() {
		defer end()
		var ending live.Ending
		if _, payload, _ := wire.Read(reader); json.Unmarshal(payload, &ending) != nil || !ending.Passed {
			w.troubled.Store(true)
		}
	}()
	for running.Err() == nil {
		told := w.told.Next()
		w.send(ctx, conn)
		_ = page.Sleep(running, evidencePause)
		select {
		case <-told:
		case <-running.Done():
		}
	}
	w.finish(ctx, conn)
}

func (w *witness) finish(ctx context.Context, conn net.Conn) {
	for _, t := range w.openTrails() {
		t.end()
		w.private.Add(t.session.Log.Credentials()...)
	}
	w.send(ctx, conn)
}

func (w *witness) openTrails() (open []*trail) {
	w.mu.Lock()
	defer w.mu.Unlock()
	for _, t := range w.trails {
		open = append(open, t)
	}
	return open
}

func (w *witness) tell(evidence ...live.Evidence) {
	if len(evidence) == 0 || w.life.Err() != nil {
		return
	}
	w.mu.Lock()
	w.unsent = append(w.unsent, evidence...)
	w.mu.Unlock()
	w.told.Notify()
}

func (w *witness) send(ctx context.Context, conn net.Conn) {
	w.mu.Lock()
	batch := w.unsent
	w.unsent = nil
	w.mu.Unlock()
	w.private.Add(w.known.Values()...)
	if slices.ContainsFunc(batch, func(e live.Evidence) bool { return e.Frame == nil }) {
		for _, t := range w.openTrails() {
			w.private.Add(t.session.Credentials(ctx)...)
		}
	}
	if secrets := w.private.Values(); len(secrets) > w.secretsSent {
		batch, w.secretsSent = slices.Insert(batch, 0, live.Evidence{Secrets: secrets}), len(secrets)
	}
	_ = conn.SetWriteDeadline(time.Now().Add(writeTimeout))
	buffered := bufio.NewWriter(conn)
	for _, evidence := range batch {
		payload, _ := json.Marshal(evidence.Masked(func(text string) string { return shorten(&w.private, text, longestEventText) }))
		_ = wire.Write(buffered, wire.Message, payload)
		if evidence.Frame != nil {
			_ = wire.Write(buffered, wire.Picture, evidence.Frame.JPEG)
		}
	}
	if buffered.Flush() != nil {
		_ = conn.Close()
	}
}

// witnessOf is the witness of the run that a call belongs to, or nil.
func (d *daemon) witnessOf(c *command.Call) *witness {
	found, _ := d.witnesses.Load(c.Getenv(live.RunVariable))
	if w, ok := found.(*witness); ok && !isQuiet(c) {
		return w
	}
	return nil
}

// trailOf starts to follow a session, the first time that the run uses it.
func (w *witness) trailOf(s *session.Session) *trail {
	w.mu.Lock()
	defer w.mu.Unlock()
	if w.trails[s] == nil {
		w.trails[s] = startTrail(w, s)
	}
	return w.trails[s]
}

// hear passes on a command's event, with what the command saw.
func (w *witness) hear(c *command.Call, event live.Event, outcome *command.Outcome, sight *page.Sight, proposal *live.Proposal) {
	event.Line, _ = strconv.Atoi(c.Getenv(live.LineVariable))
	if event.Exit != 0 || c.Getenv(live.UnfailedVariable) == "" {
		w.troubled.Store(true)
	}
	if !event.Done {
		w.hurried.Store(c.Getenv(command.ScopeVariable) != "" && c.Getenv(live.LastPictureVariable) == "")
		w.tell(live.Evidence{Time: event.Time, Command: &event})
		return
	}
	target, _, changes := sight.Seen()
	event.Target, event.Files, event.Proposal, event.Warnings = target, c.Files, proposal, outcome.Warnings
	if c.Session != nil {
		if _, tab := c.Session.Tabs(); tab != nil {
			event.URL, event.Arrived = tab.Page.URL(), tab.Page.Arrived()
		}
	}
	w.tell(append(changes, live.Evidence{Time: time.Now().UnixMilli(), Command: &event})...)
}
