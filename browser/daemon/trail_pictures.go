package daemon

import (
	"bytes"
	"context"
	"time"

	"reel/browser/live"
	"reel/browser/page"
)

// This file takes a run's pictures. Each frame costs the browser about 10 ms, wanted or not, so its screencast rests between them.

const (
	pictureWidth, smallWidth = 800, 480
	// Each pause earns a frame, and a burst of them can be saved up. A new document can get a small one a pause early.
	pictureBurst = 4
	picturePause = 200 * time.Millisecond
	// Where the processors are busy a frame is slow to come, and the pause after it grows with that wait.
	pausePerWait, longestPause = 10, 500 * time.Millisecond
	// A page that moves by itself is pictured ever more rarely until the next step.
	longestRest = 2 * time.Second
	// Until a document shows content, a frame is blank or shows the last one. Some never do.
	blankPatience = 300 * time.Millisecond
	// A run often ends on a new document that it only looks at, and a frame begun then would be paid for and never come.
	lookPatience = 60 * time.Millisecond
	// The last picture takes about 40 ms, which is too large a share of a shorter run.
	quickRun = time.Second
)

func (t *trail) takePictures(ctx context.Context, p *page.Page) {
	var seen *live.Frame
	due, pause, isStill := time.Now().Add(picturePause), picturePause, false
	for p != nil && p.URL() == "about:blank" && ctx.Err() == nil {
		t.rest(ctx, p, time.Now(), picturePause, due, pause)
	}
	for p != nil && p.AwaitContent(ctx, blankPatience) && t.awaitUse(ctx, p, seen) {
		width, asked := pictureWidth, time.Now()
		if due.After(asked) {
			width = smallWidth
		}
		frame, err := p.SpareFrame(ctx, seen, width)
		if err != nil {
			return
		}
		if !isStill { // Otherwise the wait was for the page to change.
			pause = min(max(pausePerWait*time.Since(asked), picturePause), longestPause)
		}
		isStill = seen != nil && frame.Arrived == seen.Arrived && bytes.Equal(frame.JPEG, seen.JPEG)
		seen, due = frame, time.Now().Add(min(max(time.Until(due), -pictureBurst*picturePause), pause)+pause)
		if !isStill { // Watching a still page costs nothing.
			t.tellFrame(frame)
			unprompted := max(t.sinceStep.Add(1)-pictureBurst, 0)
			t.rest(ctx, p, time.UnixMilli(frame.Time), min(time.Duration(unprompted)*picturePause, longestRest), due, pause)
		}
	}
}

// awaitUse puts off a document's first picture for a moment, unless a command acts on it. It reports whether ctx still lasts.
func (t *trail) awaitUse(ctx context.Context, p *page.Page, seen *live.Frame) bool {
	if acted, arrived := t.acted.Next(), p.Arrived(); (seen == nil || seen.Arrived != arrived) && t.actedAt.Load() < arrived {
		select {
		case <-acted:
		case <-time.After(lookPatience):
		case <-ctx.Done():
		}
	}
	return ctx.Err() == nil
}

// rest waits for a step or the end of quiet, and then until due.
// A document that is first painted after since cuts it short, by no more than advance.
func (t *trail) rest(ctx context.Context, p *page.Page, since time.Time, quiet time.Duration, due time.Time, advance time.Duration) {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	go func() {
		if p.AwaitFirstPaint(ctx, since) == nil && page.Sleep(ctx, time.Until(due)-advance) == nil {
			cancel()
		}
	}()
	select {
	case <-t.stepped.Next():
	case <-time.After(quiet):
	case <-ctx.Done():
	}
	_ = page.Sleep(ctx, time.Until(due))
}

func (t *trail) tellFrame(frame *live.Frame) {
	t.isPictured = true
	t.witness.tell(live.Evidence{Time: frame.Time, Frame: frame, Session: t.session.Name})
}

// takeLastLook reports the page as the run leaves it. No frame of the screencast is sure to show the last step's result.
func (t *trail) takeLastLook(ctx context.Context, p *page.Page) {
	var sight page.Sight
	if ctx = page.WithSight(ctx, &sight); t.isPictured && t.isQuickPass() {
		p.Glance(ctx)
	} else if frame, err := p.FrameNow(ctx); err == nil && p.URL() != "about:blank" {
		t.tellFrame(frame)
	}
	_, _, changes := sight.Seen()
	t.witness.tell(changes...)
}

// isQuickPass reports a script of a suite that has nothing to explain, and would be much the slower for a last picture.
func (t *trail) isQuickPass() bool {
	w := t.witness
	return w.hurried.Load() && !w.troubled.Load() && time.Since(w.began) < quickRun && t.session.BrowserStarted().Before(w.began)
}
