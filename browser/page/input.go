package page

import (
	"context"
	"errors"
	"slices"
	"strings"
	"time"

	"github.com/go-rod/rod/lib/input"
	"github.com/go-rod/rod/lib/proto"

	"reel/browser/devtools"
)

// Point is a place in the tab's viewport, in CSS pixels.
type Point struct {
	X float64 `json:"x"`
	Y float64 `json:"y"`
}

// hands is where the commands have left the mouse and the keys. The page's lock guards it.
type hands struct {
	at        Point
	buttons   int
	modifiers int
	typingIn  *document // where the focus was when text was last on its way
}

var buttonBits = map[proto.InputMouseButton]int{"left": 1, "right": 2, "middle": 4, "back": 8, "forward": 16}

func heldButton(buttons int) proto.InputMouseButton {
	for _, button := range []proto.InputMouseButton{"left", "right", "middle"} {
		if buttons&buttonBits[button] != 0 {
			return button
		}
	}
	return proto.InputMouseButtonNone
}

func (h *hands) mouse(kind proto.InputDispatchMouseEventType, button proto.InputMouseButton, clicks int) proto.InputDispatchMouseEvent {
	event := proto.InputDispatchMouseEvent{
		Type: kind, X: h.at.X, Y: h.at.Y, Button: button, Buttons: new(h.buttons), ClickCount: clicks, Modifiers: h.modifiers,
	}
	if h.buttons != 0 {
		event.Force = 0.5 // What a mouse reports as its pressure.
	}
	return event
}

func (h *hands) move(to Point) proto.Request {
	h.at = to
	return h.mouse(proto.InputDispatchMouseEventTypeMouseMoved, heldButton(h.buttons), 0)
}

func (h *hands) button(button proto.InputMouseButton, down bool, clicks int) proto.Request {
	if down {
		h.buttons |= buttonBits[button]
		return h.mouse(proto.InputDispatchMouseEventTypeMousePressed, button, clicks)
	}
	h.buttons &^= buttonBits[button]
	return h.mouse(proto.InputDispatchMouseEventTypeMouseReleased, button, clicks)
}

func (h *hands) wheel(dx, dy float64) proto.Request {
	event := h.mouse(proto.InputDispatchMouseEventTypeMouseWheel, proto.InputMouseButtonNone, 0)
	event.DeltaX, event.DeltaY = dx, dy
	return event
}

func (h *hands) key(key Key, down bool) proto.Request {
	if down {
		h.modifiers |= modifierBits[key.Key]
	} else {
		h.modifiers &^= modifierBits[key.Key]
	}
	modifiers := h.modifiers
	if shifted, ok := usKeyboard().shifted[key.Code]; ok && modifiers&input.ModifierShift != 0 {
		key = shifted
	} else if key.shifted && modifiers == 0 {
		modifiers = input.ModifierShift
	}
	return key.event(down, modifiers)
}

// send delivers input events in order without waiting between them: a mouse move alone waits for a frame.
func (p *Page) send(ctx context.Context, build func(h *hands) []proto.Request) error {
	if err := p.keepOffCaptcha(ctx, build); err != nil {
		return err
	}
	p.mu.Lock()
	err := p.obstacle()
	var events []proto.Request
	if err == nil {
		events = build(&p.hands)
	}
	p.mu.Unlock()
	if err != nil {
		return err
	}
	p.noteAction()
	programOf(ctx).input()
	replies := make([]*devtools.Reply, len(events))
	for i, event := range events {
		replies[i] = p.target.Start(event)
	}
	for _, reply := range replies {
		if err := p.await(ctx, reply, nil); err != nil {
			return p.unlessCaused(err)
		}
	}
	return nil
}

// unlessCaused drops the errors that only show that input had its effect: a dialog, a new document, a closed tab.
func (p *Page) unlessCaused(err error) error {
	if errors.Is(err, errReplaced) || errors.Is(err, devtools.ErrDetached) {
		return nil
	}
	return unlessDialog(err)
}

// afterInput waits until the page has handled the input, so that any navigation that it began is known.
func (p *Page) afterInput(ctx context.Context) error {
	return p.handled(ctx, func(ctx context.Context) error {
		return p.asReplaced(p.ping(ctx))
	})
}

// handled runs a call that follows input. The browser holds calls back during a navigation, and the action does not wait that out.
func (p *Page) handled(ctx context.Context, call func(context.Context) error) error {
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	go func() {
		if p.until(ctx, func() (bool, time.Duration) { return p.main.request != "", 0 }) == nil {
			cancel(errReplaced)
		}
	}()
	return p.unlessCaused(call(ctx))
}

func (p *Page) perform(ctx context.Context, build func(h *hands) []proto.Request) error {
	ctx, cancel := Bound(ctx)
	defer cancel()
	if err := p.send(ctx, build); err != nil {
		return err
	}
	return p.afterInput(ctx)
}

// MoveMouse moves the mouse in a straight line, spreading steps over duration.
func (p *Page) MoveMouse(ctx context.Context, to Point, steps int, duration time.Duration) error {
	from, start := locked(p, func() Point { return p.hands.at }), time.Now()
	for i := 1; i <= steps; i++ {
		part := float64(i) / float64(steps)
		if err := Sleep(ctx, time.Until(start.Add(time.Duration(part*float64(duration))))); err != nil {
			return err
		}
		at := Point{from.X + (to.X-from.X)*part, from.Y + (to.Y-from.Y)*part}
		if err := p.perform(ctx, func(h *hands) []proto.Request { return []proto.Request{h.move(at)} }); err != nil {
			return err
		}
	}
	return nil
}

// MouseButton presses or releases a button where the mouse is.
func (p *Page) MouseButton(ctx context.Context, button string, down bool) error {
	return p.perform(ctx, func(h *hands) []proto.Request {
		return []proto.Request{h.button(proto.InputMouseButton(button), down, 1)}
	})
}

// Wheel turns the wheel where the mouse is.
func (p *Page) Wheel(ctx context.Context, dx, dy float64) error {
	err := p.perform(ctx, func(h *hands) []proto.Request { return []proto.Request{h.wheel(dx, dy)} })
	// The compositor scrolls first, and the page hears of it a frame or two later.
	for i := 0; i < 2 && err == nil; i++ {
		_, err = ask[any](ctx, p, noElement, "nextFrame")
	}
	return p.unlessCaused(err)
}

// Keys sends a chord's keys down, up, or both.
func (p *Page) Keys(ctx context.Context, chord Chord, down, up bool) error {
	return p.perform(ctx, func(h *hands) (events []proto.Request) {
		for _, key := range chord.keys {
			if down {
				events = append(events, h.key(key, true))
			}
		}
		for _, key := range slices.Backward(chord.keys) {
			if up {
				events = append(events, h.key(key, false))
			}
		}
		return events
	})
}

// UsesClipboard reports whether a chord, with the keys that are held, copies or pastes.
func (p *Page) UsesClipboard(chord Chord) (copies, pastes bool) {
	modifiers := locked(p, func() int { return p.hands.modifiers })
	for _, key := range chord.keys {
		modifiers |= modifierBits[key.Key]
	}
	shortcut, shift := modifiers&(input.ModifierControl|input.ModifierMeta) != 0, modifiers&input.ModifierShift != 0
	last := strings.ToLower(chord.keys[len(chord.keys)-1].Key)
	return shortcut && (last == "c" || last == "x" || last == "insert"), shortcut && last == "v" || shift && last == "insert"
}

// InsertText puts text at the caret, as an input method does.
func (p *Page) InsertText(ctx context.Context, text string) error {
	return p.perform(ctx, func(*hands) []proto.Request { return []proto.Request{proto.InputInsertText{Text: text}} })
}
