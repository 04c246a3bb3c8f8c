package commands

import (
	"cmp"
	"context"
	"time"

	"reel/browser/command"
	"reel/browser/page"
	"reel/browser/selector"
)

type moveArgs struct {
	X        float64           `arg:"x"`
	Y        float64           `arg:"y"`
	Within   selector.Selector `flag:"--in" value:"selector" help:"Count from the top left corner of this element"`
	Steps    int               `flag:"--steps" value:"n" help:"Move in this many events"`
	Duration int               `flag:"--duration" value:"ms" help:"Take this long"`
	Human    bool              `flag:"--human" help:"Glide there"`
	Seed     int               `flag:"--seed"` // The glide is straight, so it is the same for every seed.
}

type buttonArgs struct {
	Button string `arg:"button,optional" oneof:"left|right|middle" default:"left"`
}

type wheelArgs struct {
	DY float64 `arg:"dy,optional" default:"100"`
	DX float64 `arg:"dx,optional"`
}

func mouseCommands() []*command.Command {
	about := func(name, summary string) spec {
		return spec{Name: "mouse " + name, Summary: summary, Category: "interact"}
	}
	return []*command.Command{
		command.Define(about("move", "Move the mouse to a point of the viewport"), moveMouse),
		command.Define(about("down", "Press a mouse button"), func(ctx context.Context, c *call, args buttonArgs) (result, error) {
			return command.Done(fields{"pressed": true}), c.Page.MouseButton(ctx, args.Button, true)
		}),
		command.Define(about("up", "Release a mouse button"), func(ctx context.Context, c *call, args buttonArgs) (result, error) {
			return command.Done(fields{"released": true}), c.Page.MouseButton(ctx, args.Button, false)
		}),
		command.Define(about("wheel", "Turn the wheel where the mouse is"), func(ctx context.Context, c *call, args wheelArgs) (result, error) {
			return command.Done(fields{"scrolled": true, "deltaX": args.DX, "deltaY": args.DY}), c.Page.Wheel(ctx, args.DX, args.DY)
		}),
	}
}

func moveMouse(ctx context.Context, c *call, args moveArgs) (result, error) {
	duration, steps := time.Duration(args.Duration)*time.Millisecond, 1
	if args.Human {
		duration = cmp.Or(duration, glideTime)
	}
	if duration > 0 {
		steps = glideSteps
	}
	origin, err := originOf(ctx, c, args.Within)
	if err != nil {
		return result{}, err
	}
	err = c.Page.MoveMouse(ctx, page.Point{X: origin.X + args.X, Y: origin.Y + args.Y}, cmp.Or(args.Steps, steps), duration)
	return command.Done(fields{"moved": true, "x": args.X, "y": args.Y}), err
}

// originOf brings an element into view and returns its corner. With none it is the viewport's.
func originOf(ctx context.Context, c *call, element selector.Selector) (page.Point, error) {
	if element.IsZero() {
		return page.Point{}, nil
	}
	if err := c.Page.ScrollIntoView(ctx, element); err != nil {
		return page.Point{}, err
	}
	box, err := c.Page.BoxOf(ctx, element)
	return box.Point, err
}
