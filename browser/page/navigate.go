package page

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/go-rod/rod/lib/proto"
)

const (
	// A navigation that the page asked for and that has not begun by then never will, as with mailto: links.
	requestGrace = 500 * time.Millisecond
	// How long a navigation waits for the load event once the document is parsed.
	loadGrace = 5 * time.Second
	// The same for a command that finds a page still loading, and how long it waits for a document that streams.
	settleGrace = time.Second
	parseGrace  = 5 * time.Second
)

// settled reports whether the frame shows a document that is worth working on.
func (f *frame) settled(grace time.Duration) (bool, time.Duration) {
	var until time.Time
	switch {
	case f.request != "":
		return false, 0
	case time.Since(f.requested) < requestGrace:
		until = f.requested.Add(requestGrace)
	case f.loaded:
	case f.parsed.IsZero():
		until = f.committed.Add(max(parseGrace, 6*grace))
	default:
		until = f.parsed.Add(grace)
	}
	left := time.Until(until)
	return left <= 0, left
}

func (p *Page) settleFrame(ctx context.Context, f *frame, grace time.Duration) error {
	return p.until(ctx, func() (bool, time.Duration) {
		if p.frames[f.id] != f {
			return true, 0
		}
		return f.settled(grace)
	})
}

var errSlow = errors.New("too slow")

// Settle waits for a navigation under way, so that a command sees the page that the one before it led to.
func (p *Page) Settle(ctx context.Context) error {
	limit := Timeout(ctx, LongTimeout)
	ctx, cancel := context.WithTimeoutCause(ctx, limit, errSlow)
	defer cancel()
	err := p.settleFrame(ctx, p.main, settleGrace)
	if current := locked(p, func() *frame { return p.current }); err == nil && current != p.main {
		err = p.settleFrame(ctx, current, settleGrace)
	}
	if !errors.Is(err, errSlow) {
		return err
	}
	if url := locked(p, p.awaitedURL); url != "" {
		return fmt.Errorf("the page is still waiting for %s after %s; `open` goes elsewhere", url, limit)
	}
	return nil
}

// AwaitAnswer waits for the server's answer to a navigation that an action began, so that what follows, even a
// close, cannot cut it off. A server that stays silent is left for the next command to report.
func (p *Page) AwaitAnswer(ctx context.Context) {
	start := time.Now()
	_ = p.until(ctx, func() (bool, time.Duration) {
		patience := Timeout(ctx, ActionTimeout)
		if open := p.traffic.open[p.main.request]; open != nil && open.submits {
			patience = Timeout(ctx, LongTimeout)
		}
		left := patience - time.Since(start)
		if p.main.request == "" {
			left = min(left, requestGrace-time.Since(p.main.requested))
		}
		return left <= 0, left
	})
}

// FinishSending gives what the page's scripts have just submitted a moment to be answered, before the page goes.
func (p *Page) FinishSending(ctx context.Context) {
	const moment = 2 * time.Second
	ctx, cancel := context.WithTimeout(ctx, moment)
	defer cancel()
	_ = p.until(ctx, func() (bool, time.Duration) {
		var left time.Duration
		for _, open := range p.traffic.open {
			if open.submits && open.lastData.IsZero() {
				left = max(left, moment-time.Since(open.began))
			}
		}
		return left <= 0, left
	})
}

// awaitedURL is the address of a navigation whose server has not answered.
func (p *Page) awaitedURL() string {
	if open := p.traffic.open[p.main.request]; open != nil {
		return open.url
	}
	return ""
}

// Navigate opens url and waits for it to load. Refs start afresh.
func (p *Page) Navigate(ctx context.Context, url string) error {
	if p.host.OnGrid && strings.HasPrefix(strings.TrimPrefix(strings.ToLower(url), "view-source:"), "file:") {
		return errors.New("a file: address cannot be opened with --grid, whose browser has another machine's files; serve it over HTTP")
	}
	if p.host.Admit != nil {
		if err := p.host.Admit(url); err != nil {
			return err
		}
	}
	return p.navigate(ctx, url, func(ctx context.Context) (bool, error) {
		var answer struct {
			LoaderID, ErrorText string
			IsDownload          bool
		}
		switch err := p.await(ctx, p.target.Start(proto.PageNavigate{URL: url}), &answer); {
		case isRefusal(err):
			return false, fmt.Errorf("%q is not an address that the browser can open", url)
		case err != nil:
			return false, err
		case answer.IsDownload:
			return false, fmt.Errorf("%s is a download, not a page; `wait --download PATH` saves it", url)
		case answer.ErrorText == "net::ERR_INVALID_AUTH_CREDENTIALS":
			return false, fmt.Errorf("Navigation failed: %s at %s; %w", answer.ErrorText, url, ErrNeedsLogin) //nolint:staticcheck // Scripts match agent-browser's first words.
		case answer.ErrorText != "":
			return false, fmt.Errorf("Navigation failed: %s at %s", answer.ErrorText, url) //nolint:staticcheck // Scripts match agent-browser's first words.
		}
		p.update(func() { p.refs.handles, p.refs.numbers, p.current = nil, nil, p.main })
		return answer.LoaderID != "" || url != p.URL(), nil
	})
}

// Reload loads the page again.
func (p *Page) Reload(ctx context.Context) error {
	return p.navigate(ctx, p.URL(), func(ctx context.Context) (bool, error) {
		return true, p.await(ctx, p.target.Start(proto.PageReload{}), nil)
	})
}

// History lists the tab's entries. The browser answers even when the page does not.
func (p *Page) History(ctx context.Context) (history proto.PageGetNavigationHistoryResult, err error) {
	err = p.retry(ctx, time.Second, func(ctx context.Context) error {
		// It is refused for a moment while one document replaces another.
		return p.asReplaced(p.target.Call(ctx, proto.PageGetNavigationHistory{}, &history))
	})
	return history, err
}

// Traverse goes back (-1) or forward (1).
func (p *Page) Traverse(ctx context.Context, delta int) error {
	history, err := p.History(ctx)
	if err != nil {
		return err
	}
	index := history.CurrentIndex + delta
	if index < 0 || index >= len(history.Entries) {
		return errors.New("the tab's history has no page in that direction")
	}
	entry := history.Entries[index]
	return p.navigate(ctx, entry.URL, func(ctx context.Context) (bool, error) {
		return true, p.await(ctx, p.target.Start(proto.PageNavigateToHistoryEntry{EntryID: entry.ID}), nil)
	})
}

// navigate runs begin, which says whether a commit will follow, and waits for the page.
func (p *Page) navigate(ctx context.Context, url string, begin func(context.Context) (bool, error)) error {
	p.prepareToLeave(ctx)
	limit := Timeout(ctx, LongTimeout)
	ctx, cancel := context.WithTimeoutCause(ctx, limit, errSlow)
	defer cancel()
	var before int
	p.update(func() { before, p.crashed = p.commits, false })

	if ctx.Err() != nil && !errors.Is(context.Cause(ctx), errSlow) {
		return context.Cause(ctx)
	}
	programOf(ctx).navigate()
	commits, err := begin(ctx)
	if err == nil && commits {
		err = p.until(ctx, func() (bool, time.Duration) { return p.commits > before, 0 })
	}
	if err == nil {
		err = p.settleFrame(ctx, p.main, loadGrace)
	}
	if !errors.Is(err, errSlow) {
		return unlessDialog(err)
	}
	if locked(p, func() bool { return p.commits > before && p.main.request == "" && !p.main.parsed.IsZero() }) {
		return nil // Only subresources are missing.
	}
	p.target.Start(proto.PageStopLoading{})
	return fmt.Errorf("Navigation failed: %s did not load within %s", url, limit) //nolint:staticcheck // Scripts match agent-browser's first words.
}

// prepareToLeave comes before the time limit, since a short one must still get past a page that is stuck.
func (p *Page) prepareToLeave(ctx context.Context) {
	ctx, cancel := context.WithTimeout(ctx, LongTimeout)
	defer cancel()
	if p.Dialog() != nil { // Leaving the page answers it, as it would for a person.
		_ = p.AnswerDialog(ctx, false, "")
	}
	p.FinishSending(ctx)
	p.freeIfStuck(ctx)
}

// freeIfStuck ends a script that never yields, since the next document may need its process. It also lets a
// new tab finish its set-up: a navigation that overtakes that crashes the renderer.
func (p *Page) freeIfStuck(ctx context.Context) {
	if locked(p, func() bool { return p.obstacle() == nil && p.main.request == "" }) && !p.Answers(ctx) && ctx.Err() == nil {
		p.target.Start(proto.RuntimeTerminateExecution{})
	}
}

// WaitLoad waits for "domcontentloaded", "load" or "networkidle".
func (p *Page) WaitLoad(ctx context.Context, state string) error {
	limit := Timeout(ctx, LongTimeout)
	ctx, cancel := context.WithTimeoutCause(ctx, limit, errSlow)
	defer cancel()
	err := p.until(ctx, func() (bool, time.Duration) {
		main := p.main
		if left := requestGrace - time.Since(main.requested); left > 0 || main.request != "" {
			return false, left
		}
		switch state {
		case "domcontentloaded":
			return !main.parsed.IsZero(), 0
		case "load":
			return main.loaded, 0
		}
		idle, again := p.traffic.isIdle()
		return idle && !main.parsed.IsZero(), again
	})
	if errors.Is(err, errSlow) {
		return &TimeoutError{Reason: "Wait timed out: no " + state + locked(p, p.traffic.describe), Waited: limit}
	}
	return err
}
