package commands

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strconv"

	"reel/browser/command"
	"reel/browser/page"
	"reel/browser/selector"
)

type onElement struct {
	Target selector.Selector `arg:"selector"`
}

type attrArgs struct {
	onElement
	Name string `arg:"name"`
}

func getter[A any](name, summary string, run func(context.Context, *call, A) (result, error)) *command.Command {
	return command.Define(spec{Name: name, Summary: summary, Category: "get", ForModels: true}, run)
}

func textGetter(key, summary string, read func(*page.Page, context.Context, selector.Selector) (string, error)) *command.Command {
	return getter("get "+key, summary, func(ctx context.Context, c *call, args onElement) (result, error) {
		text, err := read(c.Page, ctx, args.Target)
		return result{Text: text, Data: fields{key: text, "origin": c.Page.URL()}}, err
	})
}

func stateGetter(state string) *command.Command {
	return getter("is "+state, "Print whether an element is "+state, func(ctx context.Context, c *call, args onElement) (result, error) {
		is, err := c.Page.Is(ctx, args.Target, state)
		return result{Text: strconv.FormatBool(is), Data: fields{state: is, "origin": c.Page.URL()}}, err
	})
}

func readCommands() []*command.Command {
	return []*command.Command{
		quoting(textGetter("text", "Print the text that an element shows", (*page.Page).Text)),
		quoting(textGetter("html", "Print the markup inside an element", (*page.Page).HTML)),
		quoting(textGetter("value", "Print what a field holds", (*page.Page).Value)),
		textGetter("selector", "Print the most lasting selector that matches only this element", (*page.Page).LastingSelector),
		quoting(getter("get attr", "Print an attribute", getAttribute)),
		quoting(getter("get title", "Print the page's title", func(ctx context.Context, c *call, _ none) (result, error) {
			title, err := c.Page.Title(ctx)
			return result{Text: title, Data: fields{"title": title}}, err
		})),
		getter("get url", "Print the page's address", func(_ context.Context, c *call, _ none) (result, error) {
			return urlResult(c.Page.URL()), nil
		}),
		getter("get count", "Print how many elements match now", func(ctx context.Context, c *call, args onElement) (result, error) {
			count, err := c.Page.Count(ctx, args.Target)
			return result{Text: strconv.Itoa(count), Data: fields{"count": count, "selector": args.Target.Text}}, err
		}),
		command.Define(spec{Name: "get box", Summary: "Print where an element is in the viewport", Category: "get"}, getBox),
		command.Define(spec{Name: "get styles", Summary: "Print an element's computed styles", Category: "get", PageText: true}, getStyles),
		stateGetter("visible"), stateGetter("enabled"), stateGetter("checked"),
	}
}

func getAttribute(ctx context.Context, c *call, args attrArgs) (result, error) {
	value, err := c.Page.Attribute(ctx, args.Target, args.Name)
	answer := result{Data: fields{"value": value, "origin": c.Page.URL()}, Silent: value == nil}
	if value != nil {
		answer.Text = *value
	}
	return answer, err
}

func getBox(ctx context.Context, c *call, args onElement) (result, error) {
	box, err := c.Page.BoxOf(ctx, args.Target)
	return result{Text: fmt.Sprintf("x:      %v\ny:      %v\nwidth:  %v\nheight: %v", box.X, box.Y, box.Width, box.Height), Data: box}, err
}

func getStyles(ctx context.Context, c *call, args onElement) (result, error) {
	styles, err := c.Page.Styles(ctx, args.Target)
	var lines []string
	for _, name := range slices.Sorted(maps.Keys(styles)) {
		lines = append(lines, name+": "+styles[name])
	}
	return command.Lines(lines, fields{"styles": styles}), err
}
