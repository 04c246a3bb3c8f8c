package page

import (
	"context"
	"errors"
	"fmt"

	"github.com/go-rod/rod/lib/proto"

	"reel/browser/devtools"
	"reel/browser/live"
)

// DialogError reports the dialog that keeps the page from answering.
type DialogError struct{ live.Dialog }

func (e *DialogError) Error() string {
	return fmt.Sprintf("A JavaScript %s dialog is blocking the page: %q; answer it with `dialog accept` or `dialog dismiss`", e.Type, e.Message)
}

// unlessDialog is for input that has been sent: a dialog in return shows that it arrived.
func unlessDialog(err error) error {
	if _, ok := errors.AsType[*DialogError](err); ok {
		return nil
	}
	return err
}

func (p *Page) watchDialogs() {
	devtools.On(p.target, func(e proto.PageJavascriptDialogOpening) {
		p.update(func() {
			p.dialog = &live.Dialog{Type: string(e.Type), Message: e.Message, DefaultPrompt: e.DefaultPrompt}
			p.acceptNotice()
		})
	})
	devtools.On(p.target, func(proto.PageJavascriptDialogClosed) { p.update(func() { p.dialog = nil }) })
}

// acceptNotice accepts a dialog that asks nothing, unless a person is there to read it. The caller holds the lock.
func (p *Page) acceptNotice() {
	if p.dialog != nil && (p.dialog.Type == "alert" || p.dialog.Type == "beforeunload") && !p.byPerson && !p.host.ManualDialogs {
		p.dialog = nil
		p.target.Start(proto.PageHandleJavaScriptDialog{Accept: true})
	}
}

// SetDriver says whether a person or a program acts next.
func (p *Page) SetDriver(person bool) {
	if locked(p, func() bool { return p.byPerson != person }) {
		p.update(func() {
			p.byPerson = person
			p.acceptNotice()
		})
	}
}

// Dialog is the open dialog, or nil.
func (p *Page) Dialog() *live.Dialog { return locked(p, func() *live.Dialog { return p.dialog }) }

// AwaitDialog waits for a dialog as an action does for its element, since a page may first ask its server.
func (p *Page) AwaitDialog(ctx context.Context) {
	_ = p.retry(ctx, ActionTimeout, func(context.Context) error {
		if err := locked(p, p.obstacle); err != nil {
			return err
		}
		return &notYetError{}
	})
}

// AnswerDialog accepts or dismisses the open dialog, and lets the page act on the answer.
func (p *Page) AnswerDialog(ctx context.Context, accept bool, text string) error {
	dialog := p.Dialog()
	if dialog == nil {
		return errors.New("No dialog is showing") //nolint:staticcheck // Scripts match agent-browser's words.
	}
	programOf(ctx).aim()
	if err := p.target.Call(ctx, proto.PageHandleJavaScriptDialog{Accept: accept, PromptText: text}, nil); err != nil {
		return err
	}
	p.update(func() {
		if p.dialog == dialog {
			p.dialog = nil
		}
	})
	return p.afterInput(ctx)
}
