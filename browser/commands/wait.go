package commands

import (
	"cmp"
	"context"
	"errors"
	"regexp"
	"strconv"
	"strings"
	"time"

	"reel/browser/command"
	"reel/browser/page"
	"reel/browser/selector"
)

type waitArgs struct {
	What     string  `arg:"selector|ms,optional"`
	State    string  `flag:"--state" oneof:"visible|hidden|attached|detached" help:"What the element must become; visible unless given"`
	Text     string  `flag:"--text,-t" value:"text" help:"Until the page shows this text"`
	URL      string  `flag:"--url,-u" value:"pattern" help:"Until the address contains this, or matches it with * for any text"`
	Load     string  `flag:"--load,-l" oneof:"load|domcontentloaded|networkidle" help:"Until the page has loaded; networkidle is 500 ms with no request and no action"`
	Function string  `flag:"--fn,-f" value:"js" help:"Until this expression is truthy"`
	Download *string `flag:"--download,-d" bare:"" value:"path" help:"Until the download that the last action began has finished; with a path, move it there"`
}

func waitCommands() []*command.Command {
	return []*command.Command{command.Define(spec{
		Name: "wait", Summary: "Wait for an element, a condition or a time", Category: "wait", Needs: command.Turn, ForModels: true,
	}, wait)}
}

func wait(ctx context.Context, c *call, args waitArgs) (result, error) {
	conditions := 0
	for _, given := range []string{args.What, args.Text, args.URL, args.Load, args.Function} {
		conditions += min(len(given), 1)
	}
	if args.Download != nil {
		conditions++
	}
	ms, notTime := strconv.ParseUint(args.What, 10, 31)
	switch {
	case conditions != 1:
		return result{}, errors.New("wait takes exactly one of a selector, a time, --text, --url, --load, --fn or --download")
	case args.State != "" && (args.What == "" || notTime == nil):
		return result{}, errors.New("--state goes with a selector")
	case notTime == nil:
		return command.Done(fields{"waited": "timeout", "ms": ms}), page.Sleep(ctx, time.Duration(ms)*time.Millisecond)
	case args.Download != nil:
		return saveDownload(ctx, c, *args.Download)
	case args.Load != "":
		return command.Done(fields{"state": args.Load}), c.Page.WaitLoad(ctx, args.Load)
	}
	if err := c.Page.Settle(ctx); err != nil {
		return result{}, err
	}
	switch {
	case args.Text != "":
		return result{Text: args.Text, Data: fields{"waited": "text", "text": args.Text}}, c.Page.WaitText(ctx, args.Text)
	case args.URL != "":
		address, err := c.Page.WaitURL(ctx, addressMatcher(args.URL))
		return urlResult(address), err
	case args.Function != "":
		value, err := c.Page.WaitTruthy(ctx, args.Function)
		answer := valueResult(value)
		answer.Origin = c.Page.URL()
		return answer, err
	}
	target, err := selector.Parse(args.What)
	if err == nil {
		err = c.Page.WaitElement(ctx, target, cmp.Or(args.State, "visible"))
	}
	return command.Done(fields{"waited": "selector", "selector": args.What}), err
}

// addressMatcher reads a pattern in which * is any text. One with no star may match any part of an address.
func addressMatcher(pattern string) func(string) bool {
	if !strings.Contains(pattern, "*") {
		return func(address string) bool { return strings.Contains(address, pattern) }
	}
	parts := strings.Split(strings.ToValidUTF8(pattern, "?"), "*")
	for i, part := range parts {
		parts[i] = regexp.QuoteMeta(part)
	}
	return regexp.MustCompile("^" + strings.Join(parts, ".*") + "$").MatchString
}
