package page

import (
	"context"

	"reel/browser/live"
)

// This file finds what a person's input has led to and no picture shows. It runs after the input, and never delays it.

type foundPicker struct {
	live.Picker
	Node int
}

func (f foundPicker) in(d *document) live.Picker {
	f.Selector = d.selectorFor(f.Node).Text
	return f.Picker
}

// CursorAt is the CSS keyword of the mouse cursor at a point.
func (p *Page) CursorAt(ctx context.Context, at Point) (string, error) {
	p.awaitForwarded(ctx) // Hovering may change the style.
	_, found, err := p.lookAt(ctx, at, "cursorAt")
	return found.Cursor, err
}

// TakePicker closes the browser's own popup for a select list, a date or a colour, if one is open, and describes it.
func (p *Page) TakePicker(ctx context.Context) *live.Picker {
	p.awaitForwarded(ctx)
	p.attendance.taking.Lock()
	defer p.attendance.taking.Unlock()
	for _, d := range p.documents(ctx) {
		var found foundPicker
		if d.call(ctx, &found, "openPicker") != nil || found.Node == 0 {
			continue
		}
		// The popup takes this key, and the page does not hear of it.
		_ = p.Call(ctx, usKeyboard().byName["escape"].event(true, 0), nil)
		picker := found.in(d)
		if box, err := p.BoxOf(WithTimeout(ctx, 0), d.selectorFor(found.Node)); err == nil {
			picker.Box = [4]float64{box.X, box.Y, box.Width, box.Height}
		}
		return &picker
	}
	return nil
}

// AwaitCopy reports whether the page has just copied something, or does so within a moment.
func (p *Page) AwaitCopy(ctx context.Context) bool {
	documents := p.documents(ctx)
	answers := make(chan bool, len(documents))
	for _, d := range documents {
		go func() {
			var copied bool
			answers <- d.call(ctx, &copied, "awaitCopy") == nil && copied
		}()
	}
	for range documents {
		if <-answers {
			return true
		}
	}
	return false
}
