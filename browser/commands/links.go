package commands

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"reel/browser/command"
	"reel/browser/links"
	"reel/browser/page"
	"reel/browser/selector"
)

type linksArgs struct {
	Scope selector.Selector `flag:"-s,--selector" value:"selector" help:"Only the links inside this element"`
	ignoreArgs
	Allow       []string     `flag:"--allow" value:"pattern" help:"Check those that match although they look like actions; may be repeated"`
	NoFragments bool         `flag:"--no-fragments" help:"Do not look for the element that a #fragment names"`
	Limit       command.Span `flag:"--max-time" value:"time" default:"2m" help:"Start no request after this long"`
}

func linksCommand() *command.Command {
	return command.Define(spec{
		Name: "links", Summary: "Check the page's links, and fail if any is broken", Category: "navigate", PageText: true, ForModels: true,
		Details: "Links that look like actions, such as logging out, are skipped. Each link has 10 s, or --timeout.",
	}, checkLinks)
}

func matchesAny(patterns []string) func(string) bool {
	var matchers []func(string) bool
	for _, pattern := range patterns {
		matchers = append(matchers, addressMatcher("*"+pattern+"*"))
	}
	return func(text string) bool {
		return slices.ContainsFunc(matchers, func(matches func(string) bool) bool { return matches(text) })
	}
}

func checkLinks(ctx context.Context, c *call, args linksArgs) (result, error) {
	documents, err := c.Page.Links(ctx, args.Scope)
	if err != nil {
		return result{}, err
	}
	for _, document := range documents {
		if document.Unread != nil {
			c.Warn("%s", document.Unread)
		}
	}
	all, err := links.Check(ctx, c.Session, documents, links.Options{
		Ignores: matchesAny(args.Ignore), Allows: matchesAny(args.Allow), NoFragments: args.NoFragments,
		Origin: page.OriginOf(c.Page.URL()), Each: page.Timeout(ctx, 10*time.Second), Total: time.Duration(args.Limit),
	})
	if err != nil {
		return result{}, err
	}
	return linkReport(c.Page.URL(), all), nil
}

func linkReport(address string, all []*links.Link) result {
	counts, lines := map[links.State]int{}, map[links.State][]string{}
	for _, link := range all {
		counts[link.State]++
		// Mail addresses and the like, and what the caller left out, need no mention.
		if link.State == links.Broken || link.State == links.Skipped && link.Reason != "ignored" && strings.HasPrefix(link.URL, "http") {
			line := fmt.Sprintf("  %s %s %s: %s", link.State, link.URL, quoted(link.Text), link.Reason)
			if link.FinalURL != "" {
				line += ", after redirecting to " + link.FinalURL
			}
			lines[link.State] = append(lines[link.State], line)
		}
	}
	failed, mark := counts[links.Broken]+counts[links.Unchecked] > 0, "✓"
	if failed {
		mark = "✗"
	}
	text := fmt.Sprintf("%s %d broken, %d ok, %d skipped", mark, counts[links.Broken], counts[links.Fine], counts[links.Skipped])
	if left := counts[links.Unchecked]; left > 0 {
		text += fmt.Sprintf(", %d unchecked when the time ran out; raise --max-time", left)
	}
	text = strings.Join(slices.Concat([]string{text}, lines[links.Broken], lines[links.Skipped]), "\n")
	return result{Text: text, Failed: failed, Data: fields{
		"url": address, "links": all, "total": len(all), "ok": counts[links.Fine],
		"broken": counts[links.Broken], "skipped": counts[links.Skipped], "unchecked": counts[links.Unchecked],
	}}
}
