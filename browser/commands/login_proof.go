package commands

import (
	"context"
	"fmt"
	"maps"
	"net/http"
	"slices"
	"strings"

	"reel/browser/page"
)

// standing is what a site that takes a login will nearly always change: where the tab is, or what the browser keeps.
type standing struct {
	address string // without its query, where a refusal may be noted
	kept    map[string]bool
	mark    int // in the request log
}

func standingOf(ctx context.Context, c *call) standing {
	c.Page.LeaveFrames()
	c.Page.AwaitCookies(ctx)
	now := standing{kept: map[string]bool{}, mark: c.Session.Log.Mark()}
	now.address, _, _ = strings.Cut(c.Page.URL(), "?")
	cookies, _ := c.Session.Cookies(ctx) // What cannot be read proves nothing.
	for _, cookie := range cookies {
		now.kept[fmt.Sprintln(cookie.Domain, cookie.Path, cookie.Name, cookie.Value, cookie.Expires)] = true
	}
	for _, area := range []page.Area{page.Local, page.PerTab} {
		items, _ := c.Page.ReadStorage(ctx, area)
		for _, item := range items {
			now.kept[fmt.Sprintln(area, item.Name, item.Value)] = true
		}
	}
	return now
}

// hasChanged does not count the form's own answer as another address, since a refusal comes there too.
func (before standing) hasChanged(ctx context.Context, c *call) bool {
	now := standingOf(ctx, c)
	pages := slices.DeleteFunc(c.Session.Log.RequestsSince(before.mark), func(r page.Request) bool {
		return r.ResourceType != "Document" || !strings.HasPrefix(c.Page.URL(), r.URL)
	})
	isAnswer := len(pages) > 0 && pages[len(pages)-1].Method == http.MethodPost
	return !maps.Equal(before.kept, now.kept) || now.address != before.address && !isAnswer
}
