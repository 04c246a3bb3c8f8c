package page

import (
	"context"
	"fmt"

	"github.com/go-rod/rod/lib/proto"

	"reel/browser/selector"
)

// Link is a link as its document has it.
type Link struct {
	URL, Text string
	Acts      bool // whether its markup says that following it changes something
}

// Linked is the links of one document, and the fragments that lead somewhere in it.
type Linked struct {
	URL     string
	Links   []Link
	Anchors []string
	Frames  []proto.PageFrameID
	Unread  error // why a frame's links are not known
}

// Links lists the links in scope, or else in the current frame, and then those of the frames inside.
func (p *Page) Links(ctx context.Context, scope selector.Selector) (all []Linked, err error) {
	var own Linked
	err = p.onElement(ctx, scope, ActionTimeout, func(ctx context.Context, d *document, query selector.Selector) error {
		return d.links(ctx, query, &own)
	})
	if err != nil {
		return nil, err
	}
	all = []Linked{own}
	for i := 0; i < len(all); i++ {
		for _, id := range all[i].Frames {
			if f := p.frameWith(id); f != nil {
				all = append(all, p.frameLinks(ctx, f))
			}
		}
	}
	return all, context.Cause(ctx)
}

func (p *Page) frameLinks(ctx context.Context, f *frame) (found Linked) {
	ctx, cancel := context.WithTimeoutCause(ctx, 2*frameTimeout, ErrStuck)
	defer cancel()
	err := p.retry(ctx, frameTimeout, func(ctx context.Context) error {
		if err := p.settleFrame(ctx, f, 0); err != nil {
			return err
		}
		d, err := p.documentOf(ctx, f)
		if err != nil {
			return err
		}
		return d.links(ctx, noElement, &found)
	})
	if err != nil {
		found.Unread = fmt.Errorf("the links of the frame %s were not read: %w", locked(p, func() string { return f.url }), err)
	}
	return found
}

func (d *document) links(ctx context.Context, scope selector.Selector, found *Linked) error {
	if _, err := d.adoptClosedRoots(ctx, d.startRootSearch()); err != nil {
		return err
	}
	if err := d.linkFrames(ctx); err != nil {
		return err
	}
	if scope.IsZero() {
		return d.call(ctx, found, "links")
	}
	return d.call(ctx, found, "links", scope)
}
