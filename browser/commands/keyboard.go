package commands

import (
	"context"

	"reel/browser/command"
	"reel/browser/page"
)

type keyArgs struct {
	Keys page.Chord `arg:"key" secret:"yes"`
}

type textArgs struct {
	Text string `arg:"text,words" secret:"yes"`
}

func keyboardCommands() []*command.Command {
	keys := func(about spec, resultKey string, down, up bool) *command.Command {
		about.Category = "interact"
		return command.Define(about, func(ctx context.Context, c *call, args keyArgs) (result, error) {
			// A password may arrive one press at a time.
			if !args.Keys.Types() {
				c.Reveal()
				c.Page.CollectPasswords(ctx)
			} else if err := c.Page.ClassifyForFocus(ctx, c.Typed("")); err != nil {
				return result{}, err
			}
			return command.Done(fields{resultKey: args.Keys.Text}), sendKeys(ctx, c, args.Keys, down, up)
		})
	}
	return []*command.Command{
		keys(spec{
			Name: "press", Aliases: []string{"key"}, Summary: "Press a key, or keys together", ForModels: true,
			Details: "Keys look like Enter, Tab, ArrowDown, a or Control+Shift+a.",
		}, "pressed", true, true),
		keys(spec{Name: "keydown", Summary: "Hold a key down"}, "keydown", true, false),
		keys(spec{Name: "keyup", Summary: "Let a key go"}, "keyup", false, true),
		action("keyboard type", "fill", "Type into whatever has the focus", func(ctx context.Context, c *call, args textArgs) (result, error) {
			if err := c.Page.ClassifyForFocus(ctx, c.Typed(args.Text)); err != nil {
				return result{}, err
			}
			return command.Done(fields{"typed": args.Text}), c.Page.TypeText(ctx, args.Text, 0)
		}),
		command.Define(spec{Name: "keyboard inserttext", Aliases: []string{"keyboard insertText"}, Summary: "Insert text with no key events", Category: "fill"},
			func(ctx context.Context, c *call, args textArgs) (result, error) {
				if err := c.Page.ClassifyForFocus(ctx, c.Typed(args.Text)); err != nil {
					return result{}, err
				}
				return command.Done(fields{"inserted": true}), c.Page.InsertText(ctx, args.Text)
			}),
	}
}
