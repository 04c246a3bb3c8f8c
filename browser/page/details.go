package page

import (
	"context"

	"github.com/go-rod/rod/lib/proto"

	"reel/browser/selector"
)

// Details describe an element to a person who has picked it. A password's value is left out.
type Details struct {
	Selector   string      `json:"selector"` // the lasting one
	Tag        string      `json:"tag"`
	Role       string      `json:"role"`
	Name       string      `json:"name"`
	Kind       string      `json:"kind"` // field, list, box, file, or empty
	Value      string      `json:"value"`
	Text       string      `json:"text"`
	Secret     bool        `json:"secret"`
	Origin     string      `json:"origin"` // of its document
	Checked    bool        `json:"checked"`
	Disabled   bool        `json:"disabled"`
	Attributes [][2]string `json:"attributes"`
	Styles     [][2]string `json:"styles"`
	Box        Box         `json:"box"`
}

// DetailsOf describes an element.
func (p *Page) DetailsOf(ctx context.Context, sel selector.Selector) (Details, error) {
	details, err := ask[Details](ctx, p, sel, "details")
	if err == nil {
		details.Box, err = p.BoxOf(ctx, sel)
	}
	if err == nil {
		details.Selector, err = p.LastingSelector(ctx, sel)
	}
	return details, err
}

// spot is what lies at a point: something in this document, or a point of a child frame.
type spot struct {
	Node   int
	Cursor string
	Frame  proto.PageFrameID
	Point
}

// lookAt runs an operation on a point of the viewport, in the innermost frame there.
func (p *Page) lookAt(ctx context.Context, at Point, operation string) (*document, spot, error) {
	for f := p.main; f != nil; {
		var found spot
		d, err := p.linkedDocument(ctx, f)
		if err == nil {
			err = d.call(ctx, &found, operation, at)
		}
		if err != nil || found.Frame == "" {
			return d, found, err
		}
		f, at = p.frameWith(found.Frame), found.Point
	}
	return nil, spot{}, errReplaced
}

// ElementAt names the element that a person means by a point of the viewport.
func (p *Page) ElementAt(ctx context.Context, at Point) (sel selector.Selector, err error) {
	err = p.retry(ctx, ActionTimeout, func(ctx context.Context) error {
		d, found, err := p.lookAt(ctx, at, "pickAt")
		if err == nil {
			sel = d.selectorFor(found.Node)
		}
		return err
	})
	return sel, err
}
