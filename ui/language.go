package ui

import (
	"context"
	"strings"
	"time"

	"github.com/gofiber/fiber/v2"

	"reel/scripts/lint"
	"reel/scripts/quote"
)

// completionTime is how long completion waits for a page that a script keeps busy.
const completionTime = 2 * time.Second

// scriptText is the editor's text, saved or not, and the cursor's line.
type scriptText struct {
	Text string
	Line int
}

func (w *workbench) describeCommands(c *fiber.Ctx) error { return c.JSON(w.table.Describe()) }

func (w *workbench) lint(c *fiber.Ctx, script scriptText) error {
	return c.JSON(lint.Check(w.table, script.Text))
}

func (w *workbench) selectorAt(c *fiber.Ctx, script scriptText) error {
	return c.JSON(lint.SelectorAt(w.table, script.Text, script.Line))
}

// selectorsRequest names rows of the Elements panel.
type selectorsRequest struct {
	Session string
	Handles []string
}

// selectorWords gives each row's lasting selector as a word of bash, or nothing for a row that has gone.
func (w *workbench) selectorWords(c *fiber.Ctx, request selectorsRequest) error {
	ctx, cancel := context.WithTimeout(c.UserContext(), completionTime)
	defer cancel()
	words := make([]string, len(request.Handles))
	for i, handle := range request.Handles {
		if found, err := w.engine.on(request.Session).lookUp(ctx, "get", "selector", "--timeout", "1", "--", handle); err == nil {
			words[i] = quote.Word(strings.TrimSuffix(found, "\n"))
		}
	}
	return c.JSON(words)
}
