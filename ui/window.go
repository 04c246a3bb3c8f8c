package ui

import (
	"context"
	"errors"
	"fmt"
	"os"

	"github.com/gofiber/fiber/v2"

	"reel/browser/chromium"
	"reel/browser/live"
	"reel/browser/session"
)

// setWindow shows or hides the browser's window. Chromium decides that as it starts, so an open one starts again.
func (w *workbench) setWindow(c *fiber.Ctx, body struct{ Visible bool }) error {
	if body.Visible && !chromium.HasDisplay(os.Getenv) {
		return errors.New("there is no display to show a window on: neither DISPLAY nor WAYLAND_DISPLAY was set when reel started")
	}
	ctx := c.UserContext()
	before, err := w.engine.state(ctx)
	if err == nil {
		err = session.PreferWindow(body.Visible)
	}
	if err != nil || before.Status == live.Closed {
		return reply(c, nil, err)
	}
	if _, err := w.engine.lookUp(ctx, "close"); err != nil {
		return err
	}
	if _, err = w.engine.lookUp(ctx, "open"); err != nil && body.Visible {
		err = errors.Join(fmt.Errorf("the window did not open, so the browser stays hidden: %w", err), session.PreferWindow(false))
	}
	return reply(c, nil, errors.Join(err, w.reopen(ctx, before.Tabs)))
}

// reopen brings tabs back in a browser that has just started.
func (w *workbench) reopen(ctx context.Context, tabs []live.Tab) (problems error) {
	run := func(args ...string) {
		_, err := w.engine.lookUp(ctx, args...)
		problems = errors.Join(problems, err)
	}
	current := 1
	for i, tab := range tabs {
		if i > 0 {
			run("tab", "new")
		}
		if tab.Active {
			current = i + 1
		}
		run("open", "--", tab.URL)
	}
	run("tab", fmt.Sprint("t", current))
	return problems
}
