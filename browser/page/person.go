package page

import (
	"context"
	"maps"
	"slices"
	"time"
	"unicode/utf16"

	"github.com/go-rod/rod/lib/proto"

	"reel/browser/devtools"
	"reel/browser/live"
	"reel/browser/selector"
)

// This file serves a person who watches the page: their input, and the inspector.

// Forward passes a person's input to the page without waiting for it to be handled.
func (p *Page) Forward(ctx context.Context, in live.Input) {
	p.SetDriver(true)
	leavesField := in.Type == live.MouseDown || in.Type == live.KeyDown && (in.Key == "Enter" || in.Key == "Tab")
	if leavesField {
		p.CollectPasswords(ctx)
	}
	p.paceDrag(ctx, in)
	if request := requestFor(in); request != nil {
		reply := p.target.Start(request)
		p.forwarded.Store(&forwardedInput{in, reply})
		if in.Type == live.KeyDown && !leavesField || in.Type == live.Insert {
			p.mu.Lock()
			p.unread, p.lastKey = true, reply
			p.mu.Unlock()
		}
	}
}

type forwardedInput struct {
	live.Input
	reply *devtools.Reply
}

// paceDrag keeps input that arrives in a burst from overtaking the start of an HTML drag. Chromium cancels one that
// begins before the press is acknowledged, and forgets the moves that it handles until it hears of it.
func (p *Page) paceDrag(ctx context.Context, in live.Input) {
	last := p.forwarded.Load()
	if last == nil || last.Buttons&buttonBits["left"] == 0 {
		return
	}
	ctx, cancel := context.WithTimeout(ctx, time.Second)
	defer cancel()
	switch {
	case last.Type == live.MouseDown && in.Type == live.MouseMove:
		p.awaitForwarded(ctx)
	case last.Type == live.MouseMove && in.Type == live.MouseUp:
		p.awaitForwarded(ctx)
		_ = p.afterInput(ctx)
		p.target.Start(requestFor(last.Input))
	}
}

func (p *Page) awaitForwarded(ctx context.Context) {
	if last := p.forwarded.Load(); last != nil {
		_ = p.await(ctx, last.reply, nil)
	}
}

func requestFor(in live.Input) proto.Request {
	h := hands{at: Point{in.X, in.Y}, buttons: in.Buttons, modifiers: in.Modifiers}
	switch in.Type {
	case live.MouseMove:
		return h.move(h.at)
	case live.MouseDown, live.MouseUp:
		buttons := []proto.InputMouseButton{"left", "middle", "right", "back", "forward"}
		return h.button(buttons[min(max(in.Button, 0), len(buttons)-1)], in.Type == live.MouseDown, max(in.Clicks, 1))
	case live.Wheel:
		return h.wheel(in.DeltaX, in.DeltaY)
	case live.KeyDown, live.KeyUp:
		key := Key{Key: in.Key, Code: in.Code, KeyCode: in.KeyCode}
		event := key.event(in.Type == live.KeyDown, in.Modifiers)
		event.AutoRepeat = in.Repeat
		return event
	case live.Compose:
		end := len(utf16.Encode([]rune(in.Text)))
		return proto.InputImeSetComposition{Text: in.Text, SelectionStart: end, SelectionEnd: end}
	case live.Insert:
		return proto.InputInsertText{Text: in.Text}
	}
	return nil
}

// CollectPasswords learns what has been typed, key by key, into password fields.
func (p *Page) CollectPasswords(ctx context.Context) {
	p.mu.Lock()
	unread, lastKey := p.unread, p.lastKey
	p.unread = false
	p.mu.Unlock()
	if !unread {
		return
	}
	ctx, cancel := context.WithTimeout(ctx, time.Second)
	defer cancel()
	if lastKey != nil {
		_ = p.await(ctx, lastKey, nil)
	}
	for _, d := range p.documents(ctx) {
		var passwords []string
		_ = d.call(ctx, &passwords, "passwords")
		p.host.Secrets.Add(passwords...)
	}
}

// documents are those of all frames that have one to work in.
func (p *Page) documents(ctx context.Context) (all []*document) {
	for _, f := range locked(p, func() []*frame { return slices.Collect(maps.Values(p.frames)) }) {
		if d, err := p.documentOf(ctx, f); err == nil {
			all = append(all, d)
		}
	}
	return all
}

// WatchChanges returns a channel that receives once the page may look different from now.
func (p *Page) WatchChanges(ctx context.Context) <-chan struct{} {
	changed := make(chan struct{}, 1)
	notify := func() {
		select {
		case changed <- struct{}{}:
		default:
		}
	}
	type outline struct {
		commits, frames, refs int
		loaded, blocked       bool
	}
	look := func() outline {
		return outline{p.commits, len(p.frames), len(p.refs.handles), p.main.loaded, p.obstacle() != nil}
	}
	before := locked(p, look)
	go func() {
		for next := p.changed.Next(); ctx.Err() == nil && locked(p, look) == before; next = p.changed.Next() {
			select {
			case <-next:
			case <-ctx.Done():
			}
		}
		notify()
	}()
	bounded, cancel := context.WithTimeout(ctx, frameTimeout)
	defer cancel()
	for _, d := range p.documents(bounded) {
		reply := d.start("nextChange")
		go func() {
			_ = reply.Wait(ctx, nil)
			notify()
		}()
	}
	return changed
}

// Mark draws the inspector's highlight over an element, or with no selector removes it. The page cannot see it.
func (p *Page) Mark(ctx context.Context, sel selector.Selector) error {
	if p.unmark(); sel.IsZero() {
		return nil
	}
	element, err := p.find(ctx, sel)
	if err != nil {
		return err
	}
	object, err := element.doc.objectOf(ctx, element.node)
	if err != nil {
		return err
	}
	target := element.doc.target
	defer target.Start(proto.RuntimeReleaseObject{ObjectID: object})
	p.mu.Lock()
	p.marked = target
	p.mu.Unlock()
	target.Start(proto.DOMEnable{})
	target.Start(proto.OverlayEnable{})
	fill := &proto.DOMRGBA{R: 137, G: 180, B: 250, A: new(0.45)}
	return p.await(ctx, target.Start(proto.OverlayHighlightNode{
		ObjectID:        object,
		HighlightConfig: &proto.OverlayHighlightConfig{ContentColor: fill, PaddingColor: fill, BorderColor: &proto.DOMRGBA{R: 30, G: 102, B: 245, A: new(0.9)}},
	}), nil)
}

func (p *Page) unmark() {
	var target *devtools.Target
	p.mu.Lock()
	target, p.marked = p.marked, nil
	p.mu.Unlock()
	if target != nil {
		target.Start(proto.OverlayHideHighlight{})
		target.Start(proto.OverlayDisable{})
		target.Start(proto.DOMDisable{})
	}
}
