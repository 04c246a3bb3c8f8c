package commands

import (
	"context"
	"errors"
	"net"
	"net/url"
	"strings"
	"time"

	"reel/browser/command"
	"reel/browser/page"
	"reel/browser/session"
)

type openArgs struct {
	URL string `arg:"url,optional"`
}

type pushArgs struct {
	URL string `arg:"url"`
}

func navigationCommands() []*command.Command {
	history := func(name, summary string, move func(*page.Page, context.Context) error) *command.Command {
		return command.Define(spec{Name: name, Summary: summary, Category: "navigate", Needs: command.Turn, ForModels: true},
			func(ctx context.Context, c *call, _ none) (result, error) {
				err := move(c.Page, ctx)
				return urlResult(c.Page.URL()), err
			})
	}
	return []*command.Command{
		command.Define(spec{
			Name: "open", Aliases: []string{"goto", "navigate"}, Summary: "Go to an address, starting the browser if need be",
			Details:  "A bare host gets https://, or http:// if it is this machine.",
			Category: "navigate", Needs: command.Turn, Restarts: true, ForModels: true,
		}, open),
		history("back", "Go back", func(p *page.Page, ctx context.Context) error { return p.Traverse(ctx, -1) }),
		history("forward", "Go forward", func(p *page.Page, ctx context.Context) error { return p.Traverse(ctx, 1) }),
		history("reload", "Load the page again", (*page.Page).Reload),
		command.Define(spec{Name: "pushstate", Summary: "Go to a route of a single-page application, without loading", Category: "navigate"},
			func(ctx context.Context, c *call, args pushArgs) (result, error) {
				err := c.Page.PushState(ctx, args.URL)
				return urlResult(c.Page.URL()), err
			}),
	}
}

func urlResult(address string) result { return result{Text: address, Data: fields{"url": address}} }

func open(ctx context.Context, c *call, args openArgs) (result, error) {
	if args.URL == "" {
		return command.Done(fields{"launched": true}), nil
	}
	if grid := c.Session.Options.Grid; grid.IsSet() && !isLoopback(grid.URL) && isLoopback(fullAddress(args.URL)) {
		c.Warn("with --grid, %s is on the Grid's machine, not on this one", page.OriginOf(fullAddress(args.URL)))
	}
	session.Keep[lastOpen](c.Session).at = time.Now()
	if err := c.Session.Trust(ctx, page.OriginOf(fullAddress(args.URL)), c.Settings.Headers); err != nil {
		return result{}, err
	}
	if err := c.Page.Navigate(ctx, fullAddress(args.URL)); c.IsPerson() && errors.Is(err, page.ErrNeedsLogin) {
		return result{Text: args.URL + " asks for a name and password"}, nil // The workbench shows the form.
	} else if err != nil {
		return result{}, err
	}
	return pageResult(ctx, c.Page, fields{})
}

// visit opens the address that a command may be given first.
func visit(ctx context.Context, c *call, address string) error {
	_, err := open(ctx, c, openArgs{URL: address})
	return err
}

// pageResult adds a tab's title and address to data.
func pageResult(ctx context.Context, p *page.Page, data fields) (result, error) {
	title, err := p.Title(ctx)
	if _, ok := errors.AsType[*page.DialogError](err); ok {
		err = nil // The warning that follows the result tells of it.
	}
	data["title"], data["url"], data["targetId"] = title, p.URL(), p.ID
	return result{Text: "✓ " + title + "\n  " + p.URL(), Data: data, Origin: p.URL()}, err
}

func fullAddress(address string) string {
	address = strings.TrimSpace(address)
	scheme, rest, _ := strings.Cut(strings.ToLower(address), ":")
	switch {
	case strings.HasPrefix(rest, "//") && !strings.ContainsAny(scheme, "/?"):
		return address
	case scheme == "about" || scheme == "data" || scheme == "file" || scheme == "blob" || scheme == "view-source":
		return address
	}
	if isLoopback("//" + address) {
		return "http://" + address
	}
	return "https://" + address
}

func isLoopback(address string) bool {
	parsed, err := url.Parse(address)
	return err == nil && (strings.HasSuffix("."+parsed.Hostname(), ".localhost") || net.ParseIP(parsed.Hostname()).IsLoopback())
}
