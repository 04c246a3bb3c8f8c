package daemon

import (
	"context"

	"reel/browser/command"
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
