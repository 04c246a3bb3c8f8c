package page

import (
	"context"
	"slices"

	"reel/browser/selector"
)

// LastingSelector is the selector that is likeliest to mean the same element in a later run. It matches no other.
func (p *Page) LastingSelector(ctx context.Context, sel selector.Selector) (string, error) {
	var steps []selector.Step
	err := p.onElement(ctx, sel, ActionTimeout, func(ctx context.Context, d *document, query selector.Selector) error {
		if _, err := d.adoptClosedRoots(ctx, d.startRootSearch()); err != nil {
			return err
		}
		var own []selector.Step
		if err := d.call(ctx, &own, "lasting", query); err != nil {
			return err
		}
		way, err := p.wayInto(ctx, d.frame)
		steps = slices.Concat(way, own)
		return err
	})
	return selector.Of(steps...).Text, err
}

// wayInto is the steps that lead into a frame from the current one or, if it is not inside that, from the top.
func (p *Page) wayInto(ctx context.Context, f *frame) ([]selector.Step, error) {
	parent := locked(p, func() *frame {
		if f == p.current {
			return nil
		}
		return f.parent
	})
	if parent == nil {
		return nil, nil
	}
	d, err := p.linkedDocument(ctx, parent)
	if err != nil {
		return nil, err
	}
	var own []selector.Step
	if err := d.call(ctx, &own, "lastingOfFrame", f.id); err != nil {
		return nil, err
	}
	way, err := p.wayInto(ctx, parent)
	return append(way, own...), err
}
