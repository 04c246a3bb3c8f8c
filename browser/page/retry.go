package page

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"reel/browser/selector"
)

// The limits that apply when the caller sets none.
const (
	ActionTimeout = 5 * time.Second  // for an element, while nothing loads
	LongTimeout   = 30 * time.Second // for an element while requests are in flight, and for waits and navigation
)

type timeoutKey struct{}

// WithTimeout sets all the limits of the calls made with the context.
func WithTimeout(ctx context.Context, timeout time.Duration) context.Context {
	return context.WithValue(ctx, timeoutKey{}, timeout)
}

// Timeout is the caller's limit, or else fallback.
func Timeout(ctx context.Context, fallback time.Duration) time.Duration {
	if timeout, ok := ctx.Value(timeoutKey{}).(time.Duration); ok {
		return timeout
	}
	return fallback
}

// ErrStuck reports a page that does not answer at all.
var ErrStuck = errors.New("the page does not answer: a script may be stuck in a loop, or a server silent; `open` or `close` gets past it")

// Bound ends ctx when a page that was going to answer would have.
func Bound(ctx context.Context) (context.Context, context.CancelFunc) {
	// A short limit is for waiting on conditions; it must not cut off the one honest look.
	const oneLook = 3 * time.Second
	return context.WithTimeoutCause(ctx, Timeout(ctx, LongTimeout)+oneLook, ErrStuck)
}

// notYetError is a reason to try again.
type notYetError struct {
	reason  string
	missing bool
}

func (e *notYetError) Error() string { return e.reason }

// retry repeats attempt while it says notYetError, until the limit. While the page loads something, the
// default limit stretches to LongTimeout.
func (p *Page) retry(ctx context.Context, fallback time.Duration, attempt func(ctx context.Context) error) error {
	ctx, cancel := Bound(ctx)
	defer cancel()
	start := time.Now()
	for {
		began := time.Now()
		err := attempt(ctx)
		var waiting *notYetError
		if !errors.As(err, &waiting) {
			return err
		}
		if p.isSuperseded(ctx) {
			return errTabChanged
		}
		waited := time.Since(start)
		if waited >= Timeout(ctx, LongTimeout) || waited >= Timeout(ctx, fallback) && !locked(p, p.traffic.isBusy) {
			return &TimeoutError{Reason: waiting.reason, Waited: waited}
		}
		// Pausing as long as the attempt took leaves a large page half its time.
		pause := min(max(waited/16, 3*time.Millisecond), 50*time.Millisecond) + min(time.Since(began), time.Second)
		if err := Sleep(ctx, pause); err != nil {
			return err
		}
	}
}

// Sleep waits for a time, or until ctx ends.
func Sleep(ctx context.Context, duration time.Duration) error {
	if duration <= 0 {
		return nil
	}
	select {
	case <-time.After(duration):
		return nil
	case <-ctx.Done():
		return context.Cause(ctx)
	}
}

// TimeoutError is the last reason why something could not be done.
type TimeoutError struct {
	Reason string
	Waited time.Duration
}

func (e *TimeoutError) Error() string {
	first, _, _ := strings.Cut(e.Reason, "\n")
	return fmt.Sprintf("%s (waited %.1f s)%s", first, e.Waited.Seconds(), e.Reason[len(first):])
}

// step is work on the element that a selector means, within the document that holds it.
type step func(ctx context.Context, d *document, query selector.Selector) error

// onElement retries work until the element is ready for it. A zero selector means the current frame itself.
func (p *Page) onElement(ctx context.Context, sel selector.Selector, limit time.Duration, work step) error {
	var searched time.Time
	return p.retry(ctx, limit, func(ctx context.Context) error {
		d, err := p.follow(ctx, sel, work)
		var waiting *notYetError
		if !errors.As(err, &waiting) || !waiting.missing || time.Since(searched) < 300*time.Millisecond {
			return err
		}
		searched = time.Now()
		if found, _ := d.adoptClosedRoots(ctx, d.startRootSearch()); found {
			_, err = p.follow(ctx, sel, work)
		}
		return err
	})
}

// follow runs work once, in the document where sel ends.
func (p *Page) follow(ctx context.Context, sel selector.Selector, work step) (*document, error) {
	return p.followFrom(ctx, locked(p, func() *frame { return p.current }), sel, work)
}

func (p *Page) followFrom(ctx context.Context, scope *frame, sel selector.Selector, work step) (*document, error) {
	d, query, err := p.route(ctx, scope, sel)
	for err == nil {
		if len(query.Steps) > 1 {
			if err := d.linkFrames(ctx); err != nil {
				return d, err
			}
		}
		programOf(ctx).aim()
		err = work(ctx, d, query)
		var inner *inFrameError
		if !errors.As(err, &inner) {
			break
		}
		child := p.frameWith(inner.id)
		if child == nil {
			return d, errReplaced
		}
		query.Steps = query.Steps[inner.stepsDone:]
		d, err = p.documentOf(ctx, child)
	}
	return d, err
}

// ask runs one page-side operation on the element that sel means, once it is there.
func ask[T any](ctx context.Context, p *Page, sel selector.Selector, operation string, args ...any) (result T, err error) {
	err = p.onElement(ctx, sel, ActionTimeout, func(ctx context.Context, d *document, query selector.Selector) error {
		if query.IsZero() {
			return d.call(ctx, &result, operation, args...)
		}
		return d.call(ctx, &result, operation, append([]any{query}, args...)...)
	})
	return result, err
}

// onTop runs one page-side operation in the top document, whatever the current frame.
func (p *Page) onTop(ctx context.Context, result any, operation string, args ...any) error {
	return p.retry(ctx, ActionTimeout, func(ctx context.Context) error {
		d, err := p.documentOf(ctx, p.main)
		if err != nil {
			return err
		}
		return d.call(ctx, result, operation, args...)
	})
}
