package commands

import (
	"context"

	"reel/browser/command"
	"reel/browser/page"
)

func clipboardCommands() []*command.Command {
	about := func(name, summary string) spec {
		return spec{Name: "clipboard " + name, Summary: summary, Category: "interact"}
	}
	shortcut := func(name, summary, keys, resultKey string, also ...string) *command.Command {
		declared := about(name, summary)
		declared.Also = also
		return command.Define(declared, func(ctx context.Context, c *call, _ none) (result, error) {
			var chord page.Chord
			if err := chord.UnmarshalText([]byte(keys)); err != nil {
				return result{}, err
			}
			return command.Done(fields{resultKey: true}), sendKeys(ctx, c, chord, true, true)
		})
	}
	read := about("read", "Print the text on the session's clipboard")
	read.Aliases, read.PageText = []string{"clipboard"}, true
	return []*command.Command{
		command.Define(read, func(ctx context.Context, c *call, _ none) (result, error) {
			clip, err := c.Session.UseClipboard(ctx, false, func(*page.Page) error { return nil })
			return result{Text: clip["text/plain"], Data: fields{"text": clip["text/plain"]}}, err
		}),
		command.Define(about("write", "Put text on it"), func(ctx context.Context, c *call, args textArgs) (result, error) {
			_, err := c.Session.UseClipboard(ctx, true, func(helper *page.Page) error {
				return helper.WriteClipboard(ctx, page.Clip{"text/plain": args.Text})
			})
			return command.Done(fields{"written": args.Text}), err
		}),
		shortcut("copy", "Copy the selection", "ControlOrMeta+c", "copied"),
		shortcut("paste", "Paste where the focus is", "ControlOrMeta+v", "pasted", "fill"),
	}
}

// sendKeys presses keys, with the session's own clipboard in place if they copy, cut or paste.
func sendKeys(ctx context.Context, c *call, keys page.Chord, down, up bool) error {
	press := func(*page.Page) error { return c.Page.Keys(ctx, keys, down, up) }
	copies, pastes := c.Page.UsesClipboard(keys)
	if !down || !copies && !pastes {
		return press(nil)
	}
	if pastes { // It may be a password.
		if err := c.Page.ClassifyForFocus(ctx, c.Typed("")); err != nil {
			return err
		}
	}
	_, err := c.Session.UseClipboard(ctx, copies, press)
	return err
}
