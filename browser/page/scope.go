package page

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/go-rod/rod/lib/proto"

	"reel/browser/selector"
)

// LeaveFrames makes selectors and eval apply to the top document.
func (p *Page) LeaveFrames() { p.update(func() { p.current = p.main }) }

// EnterFrame makes selectors and eval apply to the frame that text means, as a selector, a name or part of an
// address. It returns the frame's name.
func (p *Page) EnterFrame(ctx context.Context, text string) (string, error) {
	var found *frame
	err := p.retry(ctx, ActionTimeout, func(ctx context.Context) (err error) {
		if found, err = p.frameByElement(ctx, text); found != nil {
			return nil
		}
		switch matches := locked(p, func() []*frame { return p.framesCalled(text) }); {
		case len(matches) == 1:
			found = matches[0]
			return nil
		case len(matches) > 1:
			return &notYetError{reason: fmt.Sprintf("%d frames go by %q; give a selector for one of them", len(matches), text)}
		case err != nil:
			return err
		}
		return &notYetError{reason: "Frame not found: " + text}
	})
	if err != nil {
		return "", err
	}
	p.update(func() { p.current = found })
	return locked(p, func() string { return found.name }), nil
}

// frameByElement looks in the current frame and then in those around it. It returns nil if text selects nothing.
func (p *Page) frameByElement(ctx context.Context, text string) (*frame, error) {
	var sel selector.Selector
	if sel.UnmarshalText([]byte(text)) != nil {
		return nil, nil //nolint:nilerr // An address need not be a selector.
	}
	for _, scope := range locked(p, p.scopes) {
		var id proto.PageFrameID
		_, err := p.followFrom(ctx, scope, sel, func(ctx context.Context, d *document, query selector.Selector) error {
			if _, err := d.adoptClosedRoots(ctx, d.startRootSearch()); err != nil {
				return err
			}
			if err := d.linkFrames(ctx); err != nil {
				return err
			}
			return d.call(ctx, &id, "frameOf", query)
		})
		var waiting *notYetError
		if err != nil && (!errors.As(err, &waiting) || !waiting.missing) {
			return nil, err
		}
		if err == nil {
			return p.frameWith(id), nil
		}
	}
	return nil, nil
}

// scopes are the current frame and those around it that are still in the page, innermost first.
func (p *Page) scopes() (all []*frame) {
	for f := p.current; f != nil; f = f.parent {
		if p.frames[f.id] == f {
			all = append(all, f)
		}
	}
	return all
}

// framesCalled are the frames with that name, else with that address, else with it in their address.
func (p *Page) framesCalled(text string) (matches []*frame) {
	for _, fits := range []func(*frame) bool{
		func(f *frame) bool { return f.name == text },
		func(f *frame) bool { return f.url == text },
		func(f *frame) bool { return strings.Contains(f.url, text) },
	} {
		for _, f := range p.frames {
			if f != p.main && fits(f) {
				matches = append(matches, f)
			}
		}
		if len(matches) > 0 {
			break
		}
	}
	return matches
}
