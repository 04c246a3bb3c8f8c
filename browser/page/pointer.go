package page

import (
	"context"
	"errors"
	"time"

	"github.com/go-rod/rod/lib/proto"

	"reel/browser/selector"
)

var noElement selector.Selector

type aim struct {
	Point
	Scrolled bool `json:"scrolled"`
	Done     bool `json:"-"`
}

// aimAt finds where the pointer reaches an element, through every frame around it. For a press it
// leaves a guard in each of those documents, which the caller must disarm.
func (d *document) aimAt(ctx context.Context, query selector.Selector, press, scroll bool) (at aim, armed []*document, err error) {
	var answer struct {
		aim
		Done bool
	}
	if err := d.call(ctx, &answer, "aim", query, map[string]bool{"press": press, "scroll": scroll}); err != nil {
		return at, nil, err
	}
	if at, armed = answer.aim, []*document{d}; answer.Done {
		return aim{Done: true}, nil, nil
	}
	err = d.outward(ctx, func(parent *document, child proto.PageFrameID) error {
		armed = append(armed, parent)
		return parent.call(ctx, &at, "aimThrough", child, at, press)
	})
	if err == nil {
		return at, armed, nil
	}
	for _, guarded := range armed {
		guarded.start("disarm")
	}
	var waiting *notYetError
	if errors.As(err, &waiting) && !scroll { // The element may be in view of its frame, and the frame out of view.
		return d.aimAt(ctx, query, press, true)
	}
	return at, nil, err
}

// outward visits the documents around d, innermost first.
func (d *document) outward(ctx context.Context, visit func(parent *document, child proto.PageFrameID) error) error {
	p := d.page
	for f := d.frame; f != p.main; {
		above := locked(p, func() *frame { return f.parent })
		if above == nil {
			return errReplaced
		}
		parent, err := p.linkedDocument(ctx, above)
		if err == nil {
			err = visit(parent, f.id)
		}
		if err != nil {
			return err
		}
		f = above
	}
	return nil
}

// press aims at an element and sends the events that build makes there. If something else comes under
// the pointer first, the page sees none of them and the answer is notYetError.
func (d *document) press(ctx context.Context, query selector.Selector, build func(h *hands) []proto.Request) error {
	p := d.page
	at, armed, err := d.aimAt(ctx, query, true, false)
	if err != nil || at.Done {
		return err
	}
	err = p.send(ctx, func(h *hands) []proto.Request { return append([]proto.Request{h.move(at.Point)}, build(h)...) })
	for _, guarded := range armed {
		reply := guarded.start("disarm")
		if err == nil {
			err = p.handled(ctx, func(ctx context.Context) error { return guarded.finish(ctx, reply, nil) })
		}
	}
	return err
}

func clicks(count int) func(h *hands) []proto.Request {
	return func(h *hands) (events []proto.Request) {
		for n := 1; n <= count; n++ {
			events = append(events, h.button("left", true, n), h.button("left", false, n))
		}
		return events
	}
}

// Click clicks an element once or more.
func (p *Page) Click(ctx context.Context, sel selector.Selector, count int) error {
	return p.onElement(ctx, sel, ActionTimeout, func(ctx context.Context, d *document, query selector.Selector) error {
		return d.press(ctx, query, clicks(count))
	})
}

// pointOf waits until the pointer can reach an element.
func (p *Page) pointOf(ctx context.Context, sel selector.Selector) (at aim, err error) {
	err = p.onElement(ctx, sel, ActionTimeout, func(ctx context.Context, d *document, query selector.Selector) (err error) {
		at, _, err = d.aimAt(ctx, query, false, false)
		return err
	})
	return at, err
}

// Hover moves the mouse onto an element, in steps that take duration.
func (p *Page) Hover(ctx context.Context, sel selector.Selector, steps int, duration time.Duration) error {
	at, err := p.pointOf(ctx, sel)
	if err != nil {
		return err
	}
	return p.MoveMouse(ctx, at.Point, steps, duration)
}

// SetChecked clicks a checkbox, radio button or switch unless it is as wanted, and verifies the result.
func (p *Page) SetChecked(ctx context.Context, sel selector.Selector, wanted bool) error {
	var clicked *handle
	err := p.onElement(ctx, sel, ActionTimeout, func(ctx context.Context, d *document, query selector.Selector) error {
		var box struct {
			Node           int
			Checked, Radio bool
		}
		switch err := d.call(ctx, &box, "checkbox", query); {
		case err != nil || box.Checked == wanted:
			return err
		case box.Radio && !wanted:
			return errors.New("a radio button cannot be unchecked; check another one of its group")
		}
		clicked = &handle{d, box.Node}
		return d.press(ctx, clicked.selector(), clicks(1))
	})
	if err != nil || clicked == nil {
		return err
	}
	return p.retry(WithTimeout(ctx, min(ActionTimeout, Timeout(ctx, ActionTimeout))), ActionTimeout, func(ctx context.Context) error {
		return p.handled(ctx, func(ctx context.Context) error {
			return clicked.doc.call(ctx, nil, "isTicked", clicked.selector(), wanted)
		})
	})
}

// Scroll scrolls an element, or with no selector the page.
func (p *Page) Scroll(ctx context.Context, within selector.Selector, dx, dy float64) error {
	operation := "scrollIn"
	if within.IsZero() {
		operation = "scroll"
	}
	_, err := ask[any](ctx, p, within, operation, dx, dy)
	p.noteAction()
	return err
}

// noteAction restarts the quiet window of networkidle, since an action's requests may start a little later.
func (p *Page) noteAction() {
	if p.host.Acted != nil {
		p.host.Acted()
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	p.traffic.last = time.Now()
	p.ties++
}
