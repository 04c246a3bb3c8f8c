package page

import (
	"cmp"
	"context"
	"errors"
	"strings"
	"time"

	"github.com/go-rod/rod/lib/proto"

	"reel/browser/selector"
)

// field is what the page says about the element that is to take text.
type field struct {
	Node                     int
	Secret, NeedsKeys, Proxy bool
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

func (p *Page) typeIn(d *document) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.hands.typingIn = d
}

func (p *Page) beginInput(ctx context.Context, sel selector.Selector, typed Typed, operation string) (element handle, found field, err error) {
	err = p.onElement(ctx, sel, ActionTimeout, func(ctx context.Context, d *document, query selector.Selector) error {
		element.doc = d
		return d.call(ctx, &found, operation, query, typed.Text)
	})
	if element.node = found.Node; err == nil {
		p.classify(typed, found.Secret)
		p.noteAction()
		p.typeIn(element.doc)
	}
	return element, found, err
}

// catchUp is how long a page may take to show the text that it was given.
const catchUp = 200 * time.Millisecond

// divertedError says that the focus left the field before the text came. The page got none of it.
type divertedError struct{ notYetError }

// enter focuses a field and runs write, again if something took the focus in between.
func (p *Page) enter(ctx context.Context, sel selector.Selector, typed Typed, operation string, write func(context.Context, handle, field) error) error {
	const tries = 5
	for try := 1; ; try++ {
		element, found, err := p.beginInput(ctx, sel, typed, operation)
		if err == nil {
			err = write(ctx, element, found)
		}
		var diverted *divertedError
		if !errors.As(err, &diverted) || try == tries {
			return err
		}
	}
}

// checkEntry runs one of the checks in inpage/src/entry.ts.
func (d *document) checkEntry(ctx context.Context, operation string, args ...any) error {
	p := d.page
	return p.retry(WithTimeout(ctx, min(catchUp, Timeout(ctx, catchUp))), catchUp, func(ctx context.Context) error {
		var diverted string
		err := p.handled(ctx, func(ctx context.Context) error { return d.call(ctx, &diverted, operation, args...) })
		if diverted != "" {
			return &divertedError{notYetError{reason: diverted}}
		}
		return err
	})
}

// Fill replaces the text of a field, and verifies that the page kept it.
func (p *Page) Fill(ctx context.Context, sel selector.Selector, typed Typed) error {
	return p.enter(ctx, sel, typed, "beginFill", func(ctx context.Context, element handle, found field) error {
		if !found.NeedsKeys {
			return nil
		}
		err := p.replaceSelection(ctx, found, typed.Text)
		if err == nil {
			err = element.doc.checkEntry(ctx, "checkFilled", typed.Text)
		}
		var rejected *TimeoutError
		if !errors.As(err, &rejected) || typed.Text == "" {
			return err
		}
		// Some masked fields understand only keystrokes.
		if err := p.Retype(ctx, element.selector(), typed, 0); err != nil {
			return err
		}
		return element.doc.checkEntry(ctx, "checkFilled", typed.Text)
	})
}

func (p *Page) replaceSelection(ctx context.Context, found field, text string) error {
	ctx, cancel := Bound(ctx)
	defer cancel()
	if found.Proxy { // Only the editor can select its text.
		var all Chord
		_ = all.UnmarshalText([]byte("ControlOrMeta+a"))
		if err := p.Keys(ctx, all, true, true); err != nil {
			return err
		}
	}
	return p.send(ctx, func(h *hands) []proto.Request {
		if text != "" {
			return []proto.Request{proto.InputInsertText{Text: text}}
		}
		backspace := usKeyboard().byName["backspace"]
		return []proto.Request{h.key(backspace, true), h.key(backspace, false)}
	})
}

// Retype empties a field and types into it.
func (p *Page) Retype(ctx context.Context, sel selector.Selector, typed Typed, delay time.Duration) error {
	return p.enter(ctx, sel, typed, "beginFill", func(ctx context.Context, element handle, found field) error {
		if !found.NeedsKeys {
			return nil
		}
		err := p.replaceSelection(ctx, found, "")
		if err == nil {
			err = element.doc.checkEntry(ctx, "afterKey", "")
		}
		if err != nil {
			return err
		}
		return p.TypeText(ctx, typed.Text, delay)
	})
}

// Type adds keystrokes to an element.
func (p *Page) Type(ctx context.Context, sel selector.Selector, typed Typed, delay time.Duration) error {
	return p.enter(ctx, sel, typed, "beginTyping", func(ctx context.Context, element handle, _ field) error {
		err := p.TypeText(ctx, typed.Text, delay)
		if err != nil || strings.TrimSpace(typed.Text) == "" || strings.Contains(typed.Text, "\n") {
			return err
		}
		return element.doc.checkEntry(ctx, "checkTyped")
	})
}

// ClassifyForFocus finds out whether text that goes to the focused element is a password.
func (p *Page) ClassifyForFocus(ctx context.Context, typed Typed) error {
	return p.retry(ctx, ActionTimeout, func(ctx context.Context) error {
		for f := p.main; f != nil; {
			d, err := p.linkedDocument(ctx, f)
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
				p.typeIn(d)
				p.update(func() { p.unread = p.unread || focused.Secret })
				return nil
			}
			f = p.frameWith(focused.Frame)
		}
		return errReplaced
	})
}

// Focus gives an element the keyboard.
func (p *Page) Focus(ctx context.Context, sel selector.Selector) error {
	_, err := ask[any](ctx, p, sel, "giveFocus")
	p.noteAction()
	return unlessDialog(err)
}

// Select chooses options by value or label. A scripted list is opened and its options clicked.
func (p *Page) Select(ctx context.Context, sel selector.Selector, wanted []string) error {
	var list struct {
		Values []string
		Open   bool
		Search int // the box that filters the options, if there is one
	}
	var holder *document
	open := func(ctx context.Context, d *document, query selector.Selector) error {
		holder = d
		if err := d.call(ctx, &list, "choose", query, wanted); err != nil || list.Values != nil || list.Open {
			return err
		}
		return d.press(ctx, query, clicks(1))
	}
	for _, name := range wanted {
		holder = nil
		err := p.onElement(ctx, sel, ActionTimeout, open)
		if p.noteAction(); err != nil && holder != nil && unlessDialog(err) == nil {
			return nil
		}
		if err != nil || list.Values != nil {
			return err
		}
		if err := holder.pickOption(ctx, name, list.Search); err != nil {
			return err
		}
	}
	return nil
}

// pickOption clicks an option of an open list. If it does not show, its name is typed into the list's search box.
func (d *document) pickOption(ctx context.Context, name string, search int) error {
	start := time.Now()
	return d.page.retry(ctx, ActionTimeout, func(ctx context.Context) error {
		var option int
		err := d.call(ctx, &option, "option", name)
		var waiting *notYetError
		if errors.As(err, &waiting) && waiting.missing && search != 0 && time.Since(start) > catchUp {
			box := d.selectorFor(search)
			search = 0
			return cmp.Or(d.page.Retype(ctx, box, Typed{Text: name, Reveal: func() {}}, 0), err)
		}
		if err != nil || option == 0 {
			return err
		}
		if err := d.press(ctx, d.selectorFor(option), clicks(1)); err != nil {
			return err
		}
		return d.page.handled(ctx, func(ctx context.Context) error { return d.call(ctx, nil, "afterOption", option) })
	})
}
