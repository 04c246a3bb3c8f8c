package commands

import (
	"context"
	"fmt"

	"reel/browser/command"
)

type answerArgs struct {
	Text *string `arg:"text,optional,words"`
}

func dialogCommands() []*command.Command {
	about := func(name, summary string) spec {
		return spec{Name: "dialog " + name, Summary: summary, Category: "interact", Needs: command.Session, ForModels: true}
	}
	return []*command.Command{
		command.Define(about("accept", "Answer a confirm or prompt with OK"), func(ctx context.Context, c *call, args answerArgs) (result, error) {
			awaitDialog(ctx, c)
			var text string
			if dialog := c.Page.Dialog(); args.Text != nil {
				text = *args.Text
			} else if dialog != nil {
				text = dialog.DefaultPrompt
			}
			return command.Done(fields{"handled": true, "accepted": true}), c.Page.AnswerDialog(ctx, true, text)
		}),
		command.Define(about("dismiss", "Answer a confirm or prompt with Cancel"), func(ctx context.Context, c *call, _ none) (result, error) {
			awaitDialog(ctx, c)
			return command.Done(fields{"handled": true, "accepted": false}), c.Page.AnswerDialog(ctx, false, "")
		}),
		command.Define(spec{Name: "dialog status", Summary: "Print the open dialog, if any", Category: "get", PageText: true, Needs: command.Session}, dialogStatus),
	}
}

// awaitDialog gives a script's answer time for its question. A person answers only what they see.
func awaitDialog(ctx context.Context, c *call) {
	if !c.IsPerson() {
		c.Page.AwaitDialog(ctx)
	}
}

func dialogStatus(_ context.Context, c *call, _ none) (result, error) {
	dialog := c.Page.Dialog()
	if dialog == nil {
		return result{Text: "✓ No dialog is currently open", Data: fields{"hasDialog": false}}, nil
	}
	return result{
		Text: fmt.Sprintf("⚠ JavaScript %s dialog is open: %q\n  Default prompt text: %q\n  `dialog accept [text]` or `dialog dismiss` answers it",
			dialog.Type, dialog.Message, dialog.DefaultPrompt),
		Data: fields{"hasDialog": true, "type": dialog.Type, "message": dialog.Message, "defaultPrompt": dialog.DefaultPrompt},
	}, nil
}
