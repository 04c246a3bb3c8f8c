package commands

import (
	"context"
	"fmt"
	"os"
	"time"

	"reel/browser/command"
	"reel/browser/selector"
)

type clickArgs struct {
	onElement
	Human  bool `flag:"--human" help:"Glide the mouse there first"`
	NewTab bool `flag:"--new-tab" help:"Open the link in a new tab"`
}

type dragArgs struct {
	Source selector.Selector `arg:"source"`
	Target selector.Selector `arg:"target"`
	Human  bool              `flag:"--human" help:"Glide at the pace of a hand"`
}

type uploadArgs struct {
	onElement
	Files []string `arg:"file"`
}

type fillArgs struct {
	onElement
	Text string `arg:"text,words" secret:"yes"`
}

type typeArgs struct {
	fillArgs
	Clear bool `flag:"--clear" help:"Empty the field first"`
	Delay int  `flag:"--delay" value:"ms" help:"Pause after each key"`
}

type selectArgs struct {
	onElement
	Options []string `arg:"option"`
}

type scrollArgs struct {
	Direction string            `arg:"direction,optional" oneof:"up|down|left|right" default:"down"`
	Pixels    float64           `arg:"pixels,optional" default:"300"`
	Within    selector.Selector `flag:"-s,--selector" value:"selector" help:"Scroll this element"`
}

// How a --human pointer travels.
const (
	glideSteps = 20
	glideTime  = 350 * time.Millisecond
)

func action[A any](name, category, summary string, run func(context.Context, *call, A) (result, error)) *command.Command {
	return command.Define(spec{Name: name, Summary: summary, Category: category, ForModels: true}, run)
}

func actionCommands() []*command.Command {
	return []*command.Command{
		action("click", "click", "Click an element", click),
		action("dblclick", "click", "Double-click an element", func(ctx context.Context, c *call, args onElement) (result, error) {
			return command.Done(fields{"clicked": args.Target.Text}), c.Page.Click(ctx, args.Target, 2)
		}),
		action("hover", "interact", "Move the mouse onto an element", hover),
		action("focus", "interact", "Give an element the keyboard", focus),
		action("fill", "fill", "Replace the text of a field", fill),
		action("type", "fill", "Add text to a field, key by key", typeInto),
		action("select", "fill", "Choose options of a list by value or label", func(ctx context.Context, c *call, args selectArgs) (result, error) {
			return command.Done(fields{"selected": args.Options}), c.Page.Select(ctx, args.Target, args.Options)
		}),
		action("check", "fill", "Tick a checkbox, radio button or switch", check),
		action("uncheck", "fill", "Untick a checkbox or switch", uncheck),
		action("scroll", "scroll", "Scroll the page or an element", scroll),
		command.Define(spec{Name: "scrollintoview", Aliases: []string{"scrollinto"}, Summary: "Scroll until an element is in view", Category: "scroll", ForModels: true},
			func(ctx context.Context, c *call, args onElement) (result, error) {
				return command.Done(fields{"scrolled": args.Target.Text}), c.Page.ScrollIntoView(ctx, args.Target)
			}),
		action("drag", "interact", "Drag an element onto another", drag),
		action("upload", "upload", "Give files to a file input, or to the chooser that an element opens", upload),
	}
}

func click(ctx context.Context, c *call, args clickArgs) (result, error) {
	if args.NewTab {
		return openLink(ctx, c, args.Target)
	}
	if args.Human {
		if err := c.Page.Hover(ctx, args.Target, glideSteps, glideTime); err != nil {
			return result{}, err
		}
	}
	err := c.Page.Click(ctx, args.Target, 1)
	data := fields{"clicked": args.Target.Text}
	if c.Page.Dialog() != nil {
		data["dialogOpened"] = true
	}
	return command.Done(data), err
}

func hover(ctx context.Context, c *call, args onElement) (result, error) {
	return command.Done(fields{"hovered": args.Target.Text}), c.Page.Hover(ctx, args.Target, 1, 0)
}

func focus(ctx context.Context, c *call, args onElement) (result, error) {
	return command.Done(fields{"focused": args.Target.Text}), c.Page.Focus(ctx, args.Target)
}

func fill(ctx context.Context, c *call, args fillArgs) (result, error) {
	return command.Done(fields{"filled": args.Target.Text}), c.Page.Fill(ctx, args.Target, c.Typed(args.Text))
}

func typeInto(ctx context.Context, c *call, args typeArgs) (result, error) {
	enter := c.Page.Type
	if args.Clear {
		enter = c.Page.Retype
	}
	return command.Done(fields{"typed": args.Text}), enter(ctx, args.Target, c.Typed(args.Text), time.Duration(args.Delay)*time.Millisecond)
}

func check(ctx context.Context, c *call, args onElement) (result, error) {
	return command.Done(fields{"checked": args.Target.Text}), c.Page.SetChecked(ctx, args.Target, true)
}

func uncheck(ctx context.Context, c *call, args onElement) (result, error) {
	return command.Done(fields{"unchecked": args.Target.Text}), c.Page.SetChecked(ctx, args.Target, false)
}

func scroll(ctx context.Context, c *call, args scrollArgs) (result, error) {
	way := map[string][2]float64{"up": {0, -1}, "down": {0, 1}, "left": {-1, 0}, "right": {1, 0}}[args.Direction]
	return command.Done(fields{"scrolled": true}), c.Page.Scroll(ctx, args.Within, way[0]*args.Pixels, way[1]*args.Pixels)
}

func openLink(ctx context.Context, c *call, link selector.Selector) (result, error) {
	address, err := c.Page.Link(ctx, link)
	if err == nil {
		_, err = newTab(ctx, c, newTabArgs{URL: address})
	}
	return result{Text: address, Data: fields{"clicked": link.Text, "newTab": true, "url": address}}, err
}

func drag(ctx context.Context, c *call, args dragArgs) (result, error) {
	steps, duration := 5, time.Duration(0)
	if args.Human {
		steps, duration = glideSteps, glideTime
	}
	data := fields{"dragged": true, "source": args.Source.Text, "target": args.Target.Text}
	return command.Done(data), c.Page.Drag(ctx, args.Source, args.Target, steps, duration)
}

func upload(ctx context.Context, c *call, args uploadArgs) (result, error) {
	paths, folder := make([]string, len(args.Files)), false
	for i, name := range args.Files {
		paths[i] = c.Path(name)
		// The browser takes any path, and gives the page an empty file for one that it cannot read.
		file, err := os.Open(paths[i])
		if err != nil {
			return result{}, fmt.Errorf("cannot upload %s: %w", name, err)
		}
		info, err := file.Stat()
		_ = file.Close()
		folder = folder || err == nil && info.IsDir()
	}
	paths, err := c.Session.BrowsersPaths(ctx, paths)
	if err != nil {
		return result{}, err
	}
	return command.Done(fields{"uploaded": len(paths), "selector": args.Target.Text}), c.Page.Upload(ctx, args.Target, paths, folder)
}
