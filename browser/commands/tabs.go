package commands

import (
	"cmp"
	"context"
	"fmt"
	"regexp"
	"strings"

	"reel/browser/command"
	"reel/browser/session"
)

type tabArgs struct {
	Tab string `arg:"tab,optional"`
}

type newTabArgs struct {
	URL   string `arg:"url,optional"`
	Label string `flag:"--label" value:"name" help:"A name to use in place of the tab's id"`
}

type frameArgs struct {
	Frame string `arg:"frame"`
}

func tabCommands() []*command.Command {
	about := func(name, summary string) spec {
		return spec{Name: name, Summary: summary, Category: "navigate", Needs: command.Session}
	}
	tab := about("tab", "List the tabs, or switch to one by its id, label or address")
	tab.Details, tab.ForModels = "A new tab or popup becomes the current one; when it closes, the one before it does.", true
	return []*command.Command{
		command.Define(tab, switchTab),
		command.Define(spec{Name: "tab list", Summary: "List the tabs", Category: "get", Needs: command.Session}, listTabs),
		command.Define(about("tab new", "Open a tab"), newTab),
		command.Define(about("tab close", "Close a tab, or the current one"), closeTab),
		command.Define(about("window new", "Open a tab in a window of its own"), newWindow),
		command.Define(spec{
			Name: "frame", Summary: "Make selectors and eval apply inside a frame, or with main at the top", Category: "navigate", ForModels: true,
			Details: "A frame goes by a selector, a ref, its name or part of its address. Refs and `iframe >> button` reach into frames without this.",
		}, switchFrame),
	}
}

func tabFields(tab *session.Tab) fields {
	data := fields{"tabId": tab.ID, "targetId": tab.Page.ID, "label": nil}
	if tab.Label != "" {
		data["label"] = tab.Label
	}
	return data
}

func listTabs(ctx context.Context, c *call, _ none) (result, error) {
	tabs, current := c.Session.Tabs()
	titles, err := c.Session.Titles(ctx, tabs)
	if err != nil {
		return result{}, err
	}
	lines, list := make([]string, len(tabs)), make([]fields, len(tabs))
	for i, tab := range tabs {
		title, name := titles[tab], "["+tab.ID+"]"
		if tab.Label != "" {
			name += " " + tab.Label
		}
		lines[i], list[i] = fmt.Sprintf("%s%s %s - %s", pointer(tab == current), name, title, tab.Page.URL()), tabFields(tab)
		list[i]["title"], list[i]["url"], list[i]["active"], list[i]["type"] = title, tab.Page.URL(), tab == current, "page"
	}
	listed := command.Lines(lines, fields{"tabs": list})
	listed.Origin = c.Page.URL()
	return listed, nil
}

// pointer marks the current item of a list.
func pointer(current bool) string {
	if current {
		return "→ "
	}
	return "  "
}

// findTab also takes a pattern of an address, which unlike an id means the same tab in every run. Of several
// matches it prefers another tab to the current one, and a newer to an older.
func findTab(c *call, name string) (*session.Tab, error) {
	found, err := c.Session.FindTab(name)
	if err == nil || !strings.ContainsAny(name, "/:*") {
		return found, err
	}
	tabs, current := c.Session.Tabs()
	for _, tab := range tabs {
		if addressMatcher(name)(tab.Page.URL()) && (found == nil || tab != current) {
			found, err = tab, nil
		}
	}
	return found, err
}

func switchTab(ctx context.Context, c *call, args tabArgs) (result, error) {
	if args.Tab == "" {
		return listTabs(ctx, c, none{})
	}
	tab, err := findTab(c, args.Tab)
	if err != nil {
		return result{}, err
	}
	c.Session.Show(tab)
	return pageResult(ctx, tab.Page, tabFields(tab))
}

func newTab(ctx context.Context, c *call, args newTabArgs) (result, error) {
	if label := args.Label; label != "" && (!regexp.MustCompile(`^\pL[\pL\pN_-]*$`).MatchString(label) || regexp.MustCompile(`^[tT]\d+$`).MatchString(label)) {
		return result{}, fmt.Errorf("%q cannot be a label: it starts with a letter, has only letters, digits, - and _, and does not look like t1", label)
	}
	tab, err := c.Session.NewTab(ctx, args.Label, false)
	if err == nil && args.URL != "" {
		err = tab.Page.Navigate(ctx, fullAddress(args.URL))
	}
	if err != nil {
		return result{}, err
	}
	tabs, _ := c.Session.Tabs()
	data := tabFields(tab)
	data["total"] = len(tabs)
	return pageResult(ctx, tab.Page, data)
}

func closeTab(ctx context.Context, c *call, args tabArgs) (result, error) {
	if args.Tab == "" {
		args.Tab = string(c.Page.ID)
	}
	tab, err := findTab(c, args.Tab)
	if err != nil {
		return result{}, err
	}
	data := tabFields(tab)
	data["closed"] = true
	return result{Text: "✓ Tab [" + tab.ID + "] closed", Data: data}, c.Session.CloseTab(ctx, tab)
}

func newWindow(ctx context.Context, c *call, _ none) (result, error) {
	tab, err := c.Session.NewTab(ctx, "", true)
	if err != nil {
		return result{}, err
	}
	tabs, _ := c.Session.Tabs()
	return result{Text: fmt.Sprintf("✓ Window opened [%s] (%d total)", tab.ID, len(tabs)), Data: fields{"tabId": tab.ID, "total": len(tabs)}}, nil
}

func switchFrame(ctx context.Context, c *call, args frameArgs) (result, error) {
	if args.Frame == "main" {
		c.Page.LeaveFrames()
		return command.Done(fields{"frame": "main"}), nil
	}
	name, err := c.Page.EnterFrame(ctx, args.Frame)
	return command.Done(fields{"frame": cmp.Or(name, args.Frame)}), err
}
