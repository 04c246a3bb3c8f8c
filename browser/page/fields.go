package page

import (
	"context"
	"errors"
	"time"

	"github.com/go-rod/rod/lib/proto"

	"reel/browser/selector"
)

// field is what the page says about the element that is to take text.
type field struct {
	Node              int
	Secret, NeedsKeys bool
}

// Typed is text on its way into the page.
type Typed struct {
	Text string
	// Reveal is called once the text is known not to be a password.
	Reveal func()
}

func (p *Page) classify(typed Typed, secret bool) {
	if secret {
		p.host.Secrets.Add(typed.Text)
	} else {
		typed.Reveal()
	}
}

func (p *Page) beginInput(ctx context.Context, sel selector.Selector, typed Typed, operation string) (element handle, found field, err error) {
	err = p.onElement(ctx, sel, ActionTimeout, func(ctx context.Context, d *document, query selector.Selector) error {
		element.doc = d
		return d.call(ctx, &found, operation, query, typed.Text)
	})
	if element.node = found.Node; err == nil {
		p.classify(typed, found.Secret)
		p.noteAction()
	}
	return element, found, err
}

// Fill replaces the text of a field, and verifies that the page kept it.
func (p *Page) Fill(ctx context.Context, sel selector.Selector, typed Typed) error {
	element, found, err := p.beginInput(ctx, sel, typed, "beginFill")
	if err != nil || !found.NeedsKeys {
		return err
	}
	bounded, cancel := Bound(ctx)
	defer cancel()
	err = p.send(bounded, func(h *hands) []proto.Request {
		if typed.Text != "" {
			return []proto.Request{proto.InputInsertText{Text: typed.Text}}
		}
		return h.erase()
	})
	if err != nil {
		return err
	}
	const catchUp = 200 * time.Millisecond
	var rejected *TimeoutError
	if err = p.verify(ctx, element, catchUp, "checkFilled", typed.Text); !errors.As(err, &rejected) || typed.Text == "" {
		return err
	}
	// Some masked fields understand only keystrokes.
	if err := p.Retype(ctx, element.selector(), typed, 0); err != nil {
		return err
	}
	return p.verify(ctx, element, catchUp, "checkFilled", typed.Text)
}

func (h *hands) erase() []proto.Request {
	backspace := usKeyboard().byName["backspace"]
	return []proto.Request{h.key(backspace, true), h.key(backspace, false)}
}

// Retype empties a field and types into it.
func (p *Page) Retype(ctx context.Context, sel selector.Selector, typed Typed, delay time.Duration) error {
	_, found, err := p.beginInput(ctx, sel, typed, "beginFill")
	if err != nil || !found.NeedsKeys {
		return err
	}
	if err := p.perform(ctx, (*hands).erase); err != nil {
		return err
	}
	return p.TypeText(ctx, typed.Text, delay)
}

// Type adds keystrokes to an element.
func (p *Page) Type(ctx context.Context, sel selector.Selector, typed Typed, delay time.Duration) error {
	if _, _, err := p.beginInput(ctx, sel, typed, "beginTyping"); err != nil {
		return err
	}
	return p.TypeText(ctx, typed.Text, delay)
}

// ClassifyForFocus finds out whether text that goes to the focused element is a password.
func (p *Page) ClassifyForFocus(ctx context.Context, typed Typed) error {
	return p.retry(ctx, ActionTimeout, func(ctx context.Context) error {
		for f := p.main; f != nil; {
			d, err := p.documentOf(ctx, f)
			if err == nil {
				err = d.linkFrames(ctx)
			}
			var focused struct {
				Frame  proto.PageFrameID
				Secret bool
			}
			if err == nil {
				err = d.call(ctx, &focused, "keyboardTarget")
			}
			if err != nil {
				return err
			}
			if focused.Frame == "" {
				p.classify(typed, focused.Secret)
				p.update(func() { p.unread = p.unread || focused.Secret })
			}
			f = locked(p, func() *frame { return p.frames[focused.Frame] })
		}
		return nil
	})
}

// Focus gives an element the keyboard.
func (p *Page) Focus(ctx context.Context, sel selector.Selector) error {
	_, err := ask[any](ctx, p, sel, "focus")
	p.noteAction()
	return unlessDialog(err)
}

// Select chooses options by value or label, and returns their values. A scripted list is opened and its options clicked.
func (p *Page) Select(ctx context.Context, sel selector.Selector, wanted []string) ([]string, error) {
	var list struct {
		Values []string
		Open   bool
	}
	var holder *document
	err := p.onElement(ctx, sel, ActionTimeout, func(ctx context.Context, d *document, query selector.Selector) error {
		holder = d
		if err := d.call(ctx, &list, "choose", query, wanted); err != nil || list.Values != nil || list.Open {
			return err
		}
		return d.press(ctx, query, clicks(1))
	})
	if p.noteAction(); err != nil && holder != nil && unlessDialog(err) == nil {
		return wanted, nil
	}
	if err != nil || list.Values != nil {
		return list.Values, err
	}
	for _, name := range wanted {
		option := selector.Of(selector.Step{Kind: selector.Role, Value: "option", Name: &name})
		err := p.retry(ctx, ActionTimeout, func(ctx context.Context) error { return holder.press(ctx, option, clicks(1)) })
		if err != nil {
			return nil, err
		}
	}
	return wanted, nil
}
