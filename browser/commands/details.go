package commands

import (
	"context"

	"reel/browser/command"
	"reel/browser/page"
)

type pointArgs struct {
	X float64 `arg:"x"`
	Y float64 `arg:"y"`
}

// detailCommands serve the workbench's pick mode, and the agent.
func detailCommands() []*command.Command {
	about := func(name, summary string) spec {
		return spec{Name: name, Summary: summary, Category: "get", Hidden: true}
	}
	return []*command.Command{
		command.Define(about("get at", "Print the handle and the box of the element at a point"), func(ctx context.Context, c *call, args pointArgs) (result, error) {
			element, err := c.Page.ElementAt(ctx, page.Point(args))
			if err != nil {
				return result{}, err
			}
			box, err := c.Page.BoxOf(ctx, element)
			data := fields{"handle": element.Text, "box": box}
			return result{Text: indented(data), Data: data}, err
		}),
		command.Define(about("get captcha", "Name a challenge that waits for a person, if the page shows one"), func(ctx context.Context, c *call, _ none) (result, error) {
			name, err := c.Page.Captcha(ctx)
			return result{Text: name, Data: fields{"captcha": name}, Silent: name == ""}, err
		}),
		command.Define(about("get details", "Print what the workbench shows of an element"), func(ctx context.Context, c *call, args onElement) (result, error) {
			details, err := c.Page.DetailsOf(ctx, args.Target)
			return result{Text: indented(details), Data: details}, err
		}),
	}
}
