package commands

import (
	"context"
	"errors"
	"slices"
	"strings"

	"reel/browser/command"
	"reel/browser/selector"
)

// thenAct is what every form of find does with its element.
type thenAct struct {
	Action string  `arg:"action,optional" oneof:"click|fill|type|check|uncheck|hover|focus|text" value:"action" default:"click"`
	Text   *string `arg:"text,optional,words" secret:"yes"`
}

type findTextArgs struct {
	Value string `arg:"value"`
	thenAct
	Exact bool `flag:"--exact" help:"Match the whole text, in the same case"`
}

type findRoleArgs struct {
	findTextArgs
	Name *string `flag:"--name" value:"name" help:"The element's accessible name"`
}

type findEndArgs struct {
	onElement
	thenAct
}

type findNthArgs struct {
	Index float64 `arg:"index"`
	findEndArgs
}

func findCommands() []*command.Command {
	about := func(how, summary string) spec {
		return spec{Name: "find " + how, Summary: summary, Category: "interact"}
	}
	all := []*command.Command{command.Define(about("role", "Act on the element with a role"),
		func(ctx context.Context, c *call, args findRoleArgs) (result, error) {
			step := selector.Step{Kind: selector.Role, Value: strings.ToLower(args.Value), Name: args.Name, Exact: args.Exact}
			return args.on(ctx, c, step)
		})}
	for _, kind := range selector.ByText {
		all = append(all, command.Define(about(string(kind), "Act on the element that "+string(kind)+"= finds"),
			func(ctx context.Context, c *call, args findTextArgs) (result, error) {
				return args.on(ctx, c, selector.Step{Kind: kind, Value: args.Value, Exact: args.Exact})
			}))
	}
	return append(all,
		command.Define(about("first", "Act on the first match"), func(ctx context.Context, c *call, args findEndArgs) (result, error) {
			return args.onNth(ctx, c, 0)
		}),
		command.Define(about("last", "Act on the last match"), func(ctx context.Context, c *call, args findEndArgs) (result, error) {
			return args.onNth(ctx, c, -1)
		}),
		command.Define(about("nth", "Act on a match, counting from 0"), func(ctx context.Context, c *call, args findNthArgs) (result, error) {
			return args.onNth(ctx, c, int(args.Index))
		}),
	)
}

func (args findEndArgs) onNth(ctx context.Context, c *call, index int) (result, error) {
	return args.on(ctx, c, append(slices.Clone(args.Target.Steps), selector.Step{Kind: selector.Nth, Number: index})...)
}

func (then thenAct) on(ctx context.Context, c *call, steps ...selector.Step) (result, error) {
	element := onElement{selector.Of(steps...)}
	if takesText := then.Action == "fill" || then.Action == "type"; takesText != (then.Text != nil) {
		return result{}, errors.New("text follows the actions fill and type, and no other")
	}
	switch then.Action {
	case "fill":
		return fill(ctx, c, fillArgs{element, *then.Text})
	case "type":
		return typeInto(ctx, c, typeArgs{fillArgs: fillArgs{element, *then.Text}})
	case "check":
		return check(ctx, c, element)
	case "uncheck":
		return uncheck(ctx, c, element)
	case "hover":
		return hover(ctx, c, element)
	case "focus":
		return focus(ctx, c, element)
	case "text":
		text, err := c.Page.Text(ctx, element.Target)
		return result{Text: text, Data: fields{"text": text}, Origin: c.Page.URL()}, err
	default:
		return click(ctx, c, clickArgs{onElement: element})
	}
}
