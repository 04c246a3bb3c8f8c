package daemon

import (
	"context"
	"sync"

	"reel/browser/command"
	"reel/browser/page"
	"reel/browser/signal"
)

// onCurrentTab runs a command, and takes it along if the current tab changes while it waits.
func onCurrentTab(ctx context.Context, c *command.Call, line *command.Line) (result command.Result, err error) {
	if line.Command.Needs == command.Session || isQuiet(c) {
		return onPage(ctx, c, line)
	}
	replaced := func() bool {
		_, current := c.Session.Tabs()
		return current != nil && current.Page != c.Page
	}
	run := func(ctx context.Context) error {
		result, err = onPage(ctx, c, line)
		return err
	}
	const mostMoves = 5
	for moves := 0; c.Page.WhileCurrent(ctx, replaced, run) && moves < mostMoves; moves++ {
		if c.Page, err = c.Session.Page(ctx); err != nil {
			break
		}
	}
	return result, err
}

// eachPage calls work for the current tab, or nil, with a context that ends when another takes its place.
func eachPage(ctx context.Context, change *signal.Change, current func() *page.Page, work func(context.Context, *page.Page)) {
	for ctx.Err() == nil {
		changed, shown := change.Next(), current()
		whileShown, cancel := context.WithCancel(ctx)
		var working sync.WaitGroup
		working.Go(func() { work(whileShown, shown) })
		for now := shown; now == shown && ctx.Err() == nil; now = current() {
			select {
			case <-changed:
			case <-ctx.Done():
			}
			changed = change.Next()
		}
		cancel()
		working.Wait()
	}
}
