package commands

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"reel/browser/command"
	"reel/browser/page"
	"reel/browser/phrase"
	"reel/browser/session"
)

type wordsArgs struct {
	Text  string `arg:"text,words"`
	Exact bool   `flag:"--exact" help:"The whole text, not a part of it"`
}

type expectTextArgs struct {
	onElement
	wordsArgs
}

type expectAttrArgs struct {
	attrArgs
	Value *string `arg:"value,optional"`
}

type expectCountArgs struct {
	onElement
	Count int `arg:"n"`
}

type patternArgs struct {
	Pattern string `arg:"pattern"`
}

type ignoreArgs struct {
	Ignore []string `flag:"--ignore" value:"pattern" help:"Pass over those that match; may be repeated"`
}

// look is one try of an expectation: what it found, and whether that is as expected.
type look = func(now context.Context) (found string, holds bool, err error)

func expectation[A any](name, summary string, build func(*call, A) (expected string, try look)) *command.Command {
	return getter("expect "+name, summary, func(ctx context.Context, c *call, args A) (result, error) {
		expected, try := build(c, args)
		return result{Text: "✓ " + expected, Data: fields{"expected": expected}}, c.Page.Expect(ctx, expected, try)
	})
}

func expectCommands() []*command.Command {
	return []*command.Command{
		expectState("visible", "visible", "hidden"), expectation("hidden", "Expect an element to be hidden or absent", expectHidden),
		expectState("enabled", "enabled", "disabled"), expectState("disabled", "enabled", "enabled"),
		expectState("checked", "checked", "unchecked"), expectState("unchecked", "checked", "checked"),
		expectation("text", "Expect an element to show a text", func(c *call, args expectTextArgs) (string, look) {
			return args.Target.Text + args.phrase(), func(now context.Context) (string, bool, error) {
				return args.compare(c.Page.Text(now, args.Target))
			}
		}),
		expectation("value", "Expect a field to hold a value", expectValue),
		expectation("attr", "Expect an element to have an attribute, with any value or with this one", expectAttribute),
		expectation("count", "Expect a number of elements to match", func(c *call, args expectCountArgs) (string, look) {
			return fmt.Sprintf("%s matches %d", args.Target.Text, args.Count), func(now context.Context) (string, bool, error) {
				count, err := c.Page.Count(now, args.Target)
				return strconv.Itoa(count), count == args.Count, err
			}
		}),
		expectation("url", "Expect the address to contain a text, or to match it with * for any text", func(c *call, args patternArgs) (string, look) {
			matches := addressMatcher(args.Pattern)
			return "the address matches " + args.Pattern, func(context.Context) (string, bool, error) {
				return c.Page.URL(), matches(c.Page.URL()), nil
			}
		}),
		expectation("title", "Expect the title to hold a text", func(c *call, args wordsArgs) (string, look) {
			return "the title" + args.phrase(), func(now context.Context) (string, bool, error) { return args.compare(c.Page.Title(now)) }
		}),
		expectScreenshotCommand(),
		expectNone("no-errors", "console errors", consoleErrors),
		expectNone("no-failed-requests", "failed requests", failedRequests),
	}
}

func expectState(name, asked, otherwise string) *command.Command {
	return expectation(name, "Expect an element to be "+name, func(c *call, args onElement) (string, look) {
		return args.Target.Text + " is " + name, func(now context.Context) (string, bool, error) {
			is, err := c.Page.Is(now, args.Target, asked)
			return "it is " + otherwise, is == (name == asked), err
		}
	})
}

func expectHidden(c *call, args onElement) (string, look) {
	return args.Target.Text + " is hidden", func(now context.Context) (string, bool, error) {
		// Counting first looks into closed shadow roots, where an element would otherwise pass for absent.
		if _, err := c.Page.Count(now, args.Target); err != nil && !errors.As(err, new(*page.TimeoutError)) {
			return "", false, err
		}
		err := c.Page.WaitElement(now, args.Target, "hidden")
		if errors.As(err, new(*page.TimeoutError)) {
			return "it is visible", false, nil
		}
		return "", true, err
	}
}

func quoted(text string) string {
	const longest = 300
	if runes := []rune(text); len(runes) > longest {
		return strconv.Quote(string(runes[:longest])) + "…"
	}
	return strconv.Quote(text)
}

func (args wordsArgs) phrase() string {
	if args.Exact || args.Text == "" {
		return " reads " + quoted(args.Text)
	}
	return " contains " + quoted(args.Text)
}

// compare ignores how white space is laid out. An empty text expects emptiness, since every text contains it.
func (args wordsArgs) compare(found string, err error) (string, bool, error) {
	found, wanted := phrase.OneLine(found), phrase.OneLine(args.Text)
	return quoted(found), found == wanted || !args.Exact && wanted != "" && strings.Contains(found, wanted), err
}

func expectValue(c *call, args fillArgs) (string, look) {
	return args.Target.Text + " holds the value given", func(now context.Context) (string, bool, error) {
		value, secret, err := c.Page.ValueOf(now, args.Target)
		if secret || err != nil {
			return "another password", value == args.Text, err
		}
		c.Reveal()
		return quoted(value) + ", not " + quoted(args.Text), value == args.Text, nil
	}
}

func expectAttribute(c *call, args expectAttrArgs) (string, look) {
	expected := args.Target.Text + " has " + args.Name
	if args.Value != nil {
		expected += "=" + quoted(*args.Value)
	}
	return expected, func(now context.Context) (string, bool, error) {
		value, err := c.Page.Attribute(now, args.Target, args.Name)
		if value == nil {
			return "no such attribute", false, err
		}
		return args.Name + "=" + quoted(*value), args.Value == nil || *value == *args.Value, err
	}
}

// lastOpen is when the session last ran open. What went wrong before that belongs to another run.
type lastOpen struct{ at time.Time }

// letLoad waits for the network to go quiet. A page that never does is taken as it is.
func letLoad(ctx context.Context, c *call) error {
	err := c.Page.WaitLoad(page.WithTimeout(ctx, page.Timeout(ctx, page.ActionTimeout)), "networkidle")
	if errors.As(err, new(*page.TimeoutError)) {
		return nil
	}
	return err
}

// expectNone does not retry, since what has gone wrong stays wrong. It first lets the page finish what it is loading.
func expectNone(name, things string, list func(*page.Log, time.Time) []string) *command.Command {
	return getter("expect "+name, "Expect no "+things+" since the last open", func(ctx context.Context, c *call, args ignoreArgs) (result, error) {
		if err := letLoad(ctx, c); err != nil {
			return result{}, err
		}
		found := slices.DeleteFunc(list(&c.Session.Log, session.Keep[lastOpen](c.Session).at), matchesAny(args.Ignore))
		if len(found) > 0 {
			return result{}, fmt.Errorf("Expectation failed\n  expected: no %s\n  found:    %d\n    %s", //nolint:staticcheck // As the others begin.
				things, len(found), strings.Join(found[:min(len(found), 10)], "\n    "))
		}
		return result{Text: "✓ no " + things, Data: fields{"expected": "no " + things}}, nil
	})
}

func consoleErrors(log *page.Log, since time.Time) (found []string) {
	add := func(text string, at time.Time) {
		if first, _, _ := strings.Cut(text, "\n"); at.After(since) {
			found = append(found, first)
		}
	}
	for _, message := range log.ErrorMessages() {
		add(message.Text, message.At)
	}
	for _, uncaught := range log.Errors(false) {
		add("Uncaught "+uncaught.Text, uncaught.At)
	}
	return found
}

// failedRequests leaves out the icon that the browser asks for unbidden.
func failedRequests(log *page.Log, since time.Time) (found []string) {
	for _, request := range log.FailedRequests() {
		if request.Timestamp >= since.UnixMilli() && !strings.HasSuffix(request.URL, "/favicon.ico") {
			found = append(found, dataOf(request).line())
		}
	}
	return found
}
