package page

import (
	"bytes"
	"context"
	"image/jpeg"
	"sync"
	"time"

	"reel/browser/live"
	"reel/browser/selector"
)

// Sight gathers what the calls of one command see of the page, for the evidence of a run.
type Sight struct {
	mu      sync.Mutex
	target  *live.Target // the first that was looked for; it has no likeness while it is not found
	changes []live.Evidence
}

type sightKey struct{}

// WithSight has the calls made with the context report to sight.
func WithSight(ctx context.Context, sight *Sight) context.Context {
	return context.WithValue(ctx, sightKey{}, sight)
}

func sightOf(ctx context.Context) *Sight {
	sight, _ := ctx.Value(sightKey{}).(*Sight)
	return sight
}

// seen is what inpage/src/witness.ts adds to an answer.
type seen struct {
	live.Target
	Changes []struct {
		live.Change
		Time int64
	}
}

func (s *Sight) add(p *Page, news *seen) {
	if s == nil || news == nil {
		return
	}
	news.Arrived = p.Arrived()
	s.mu.Lock()
	defer s.mu.Unlock()
	if news.Selector != "" && (s.target == nil || s.target.Selector == news.Selector) {
		s.target = &news.Target
	}
	for _, change := range news.Changes {
		s.changes = append(s.changes, live.Evidence{Time: change.Time, Change: &change.Change})
	}
}

// Seen returns the element that was found or else the selector that found none, and the page's changes.
func (s *Sight) Seen() (target *live.Target, missing string, changes []live.Evidence) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.target != nil && s.target.Likeness == nil {
		return nil, s.target.Selector, s.changes
	}
	return s.target, "", s.changes
}

// Arrived is when the tab's document replaced the last, in Unix milliseconds.
func (p *Page) Arrived() int64 {
	return locked(p, func() int64 { return p.main.committed.UnixMilli() })
}

// AwaitFirstPaint waits until a document of the tab shows content for the first time, later than since.
func (p *Page) AwaitFirstPaint(ctx context.Context, since time.Time) error {
	return p.until(ctx, func() (bool, time.Duration) { return p.main.painted.After(since), 0 })
}

// AwaitContent waits until the tab's document has shown content, or has been there for patience without any.
// It reports whether ctx still lasts.
func (p *Page) AwaitContent(ctx context.Context, patience time.Duration) bool {
	_ = p.until(ctx, func() (bool, time.Duration) {
		left := patience - time.Since(p.main.committed)
		return left <= 0 || p.main.painted.After(p.main.committed), left
	})
	return ctx.Err() == nil
}

// Glance only fetches the page's latest changes for the context's Sight.
func (p *Page) Glance(ctx context.Context) { _ = p.onTop(ctx, &viewport{}, "view") }

// FrameNow is a frame that shows all that has happened so far.
func (p *Page) FrameNow(ctx context.Context) (*live.Frame, error) {
	var view viewport
	if err := p.onTop(ctx, &view, "view"); err != nil {
		return nil, err
	}
	frame := &live.Frame{Arrived: p.Arrived(), Scroll: [2]float64{view.X, view.Y}, Time: time.Now().UnixMilli()}
	var err error
	if frame.JPEG, err = p.Screenshot(ctx, ScreenshotOptions{Format: "jpeg"}); err != nil {
		return nil, err
	}
	size, err := jpeg.DecodeConfig(bytes.NewReader(frame.JPEG))
	frame.Width, frame.Height = float64(size.Width)/view.scale(), float64(size.Height)/view.scale()
	return frame, err
}

// MostLike is a lasting selector for the element that is clearly the most like the one which lost once meant, or empty.
// With sameWords, only one that reads the same will do.
func (p *Page) MostLike(ctx context.Context, lost selector.Selector, was live.Likeness, sameWords bool) string {
	ctx = WithTimeout(WithSight(ctx, nil), 0)
	var found selector.Selector
	_ = p.onElement(ctx, lost, 0, func(ctx context.Context, d *document, query selector.Selector) error {
		var node int
		err := d.call(ctx, &node, "mostLike", query, was, sameWords)
		if node != 0 {
			found = d.selectorFor(node)
		}
		return err
	})
	if found.IsZero() {
		return ""
	}
	lasting, _ := p.LastingSelector(ctx, found)
	return lasting
}
