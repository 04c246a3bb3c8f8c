package page

import (
	"context"
	"fmt"
	"math"
	"time"

	"github.com/go-rod/rod/lib/proto"

	"reel/browser/selector"
)

// Pages and the browser take a press for a drag only once the mouse has gone some pixels.
const dragThreshold = 12

// Sortable lists set themselves up, and look where the pointer is, on timers of up to 50 ms.
const dragBeat = 60 * time.Millisecond

// Drag presses on source, moves to target in steps that take duration, and lets go. The browser itself turns that
// into HTML drag and drop where the source is draggable.
func (p *Page) Drag(ctx context.Context, source, target selector.Selector, steps int, duration time.Duration) error {
	zone, err := p.find(ctx, target)
	if err != nil {
		return err
	}
	zone.doc.start("watchDrag")
	// Looking first spares us what the drag draws over the target. One that shows only in a drag is aimed at later.
	var to aim
	_, unreached := p.follow(ctx, target, func(ctx context.Context, d *document, query selector.Selector) (err error) {
		to, _, err = d.aimAt(ctx, query, false, false)
		return err
	})
	from, holder, err := p.grab(ctx, source)
	if err != nil {
		return err
	}
	angle := math.Atan2(to.Y-from.Y, to.X-from.X)
	err = p.MoveMouse(ctx, Point{from.X + dragThreshold*math.Cos(angle), from.Y + dragThreshold*math.Sin(angle)}, 2, dragBeat)
	if err == nil && (unreached != nil || from.Scrolled) {
		to, err = p.pointOf(ctx, target)
	}
	if err == nil {
		err = p.MoveMouse(ctx, to.Point, steps, max(duration, dragBeat))
	}
	if err == nil { // The move that enters a target is not yet one over it.
		err = p.MoveMouse(ctx, to.Point, 2, dragBeat)
	}
	if err != nil {
		holder.abandonDrag(ctx, from.Point)
		return err
	}
	if err := p.MouseButton(ctx, "left", false); err != nil {
		return err
	}
	ctx, cancel := Bound(ctx)
	defer cancel()
	return p.handled(ctx, func(ctx context.Context) error {
		var state string
		err := holder.call(ctx, &state, "dragState", holder.target == zone.doc.target)
		if err == nil && state == "begun" && holder.target != zone.doc.target {
			if err = p.endDragAt(ctx, source, from.Point); err == nil {
				err = zone.doc.call(ctx, &state, "dragState", false)
			}
			if state != "dropped" {
				state = "refused"
			}
		}
		if err == nil && state == "refused" {
			return fmt.Errorf("%s did not accept the drop", target.Text)
		}
		return err
	})
}

// endDragAt ends a drag in its source's process. Chromium tells only the process under the pointer, and the other
// would ignore the mouse from then on. A drop that never entered the page fires only dragend.
func (p *Page) endDragAt(ctx context.Context, source selector.Selector, at Point) error {
	_, _ = p.follow(ctx, source, func(ctx context.Context, d *document, query selector.Selector) error {
		now, _, err := d.aimAt(ctx, query, false, false)
		if err == nil {
			at = now.Point
		}
		return err
	})
	return p.Call(ctx, proto.InputDispatchDragEvent{
		Type: proto.InputDispatchDragEventTypeDrop, X: at.X, Y: at.Y, Data: &proto.InputDragData{Items: []*proto.InputDragDataItem{}},
	}, nil)
}

// grab holds the button down on an element.
func (p *Page) grab(ctx context.Context, source selector.Selector) (from aim, holder *document, err error) {
	err = p.onElement(ctx, source, ActionTimeout, func(ctx context.Context, d *document, query selector.Selector) (err error) {
		if from, _, err = d.aimAt(ctx, query, false, false); err != nil {
			return err
		}
		holder = d
		d.start("watchDrag")
		err = d.press(ctx, query, func(h *hands) []proto.Request { return []proto.Request{h.button("left", true, 1)} })
		if err != nil {
			d.abandonDrag(ctx, from.Point)
		}
		return err
	})
	return from, holder, err
}

// abandonDrag lets go where the drag began, without a drop or a click.
func (d *document) abandonDrag(ctx context.Context, origin Point) {
	p := d.page
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), time.Second)
	defer cancel()
	_ = d.call(ctx, nil, "muteClick")
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.hands.buttons&buttonBits["left"] != 0 {
		p.target.Start(proto.InputCancelDragging{})
		p.target.Start(p.hands.move(origin))
		p.target.Start(p.hands.button("left", false, 1))
	}
}
