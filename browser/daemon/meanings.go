package daemon

import (
	"context"

	"reel/browser/command"
	"reel/browser/home"
	"reel/browser/page"
	"reel/browser/selector"
)

// noteMeanings finds the lasting selector of each ref that a workbench script or an assistant uses, while its element is still there.
func noteMeanings(ctx context.Context, c *command.Call, line *command.Line) {
	if c.Session.Name != home.Workbench && !isDeliberate(c) {
		return
	}
	for _, ref := range line.Refs() {
		element, _ := selector.Parse(ref)
		if c.Meanings == nil {
			c.Meanings = map[string]string{}
		}
		c.Meanings[ref] = ""
		if lasting, err := c.Page.LastingSelector(page.WithTimeout(ctx, 0), element); err == nil {
			c.Meanings[ref] = lasting
		}
	}
}
