package page

import (
	"context"
	"sync"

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

// Glance makes the least call that there is, so that a Sight gets the changes since the last.
func (p *Page) Glance(ctx context.Context) {
	_, _ = ask[string](WithTimeout(ctx, 0), p, selector.Selector{}, "title")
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
