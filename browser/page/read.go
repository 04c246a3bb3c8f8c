package page

import (
	"context"
	"errors"

	"github.com/go-rod/rod/lib/proto"

	"reel/browser/selector"
)

// Box is a rectangle in the tab's viewport.
type Box struct {
	Point
	Width  float64 `json:"width"`
	Height float64 `json:"height"`
}

// Title is the title of the tab's document.
func (p *Page) Title(ctx context.Context) (title string, err error) {
	err = p.onTop(ctx, &title, "title")
	return title, err
}

// Text is the text that an element shows.
func (p *Page) Text(ctx context.Context, sel selector.Selector) (string, error) {
	return ask[string](ctx, p, sel, "text")
}

// HTML is the markup inside an element.
func (p *Page) HTML(ctx context.Context, sel selector.Selector) (string, error) {
	return ask[string](ctx, p, sel, "html")
}

// Value is what a field holds.
func (p *Page) Value(ctx context.Context, sel selector.Selector) (string, error) {
	value, _, err := p.ValueOf(ctx, sel)
	return value, err
}

// ValueOf also says whether the value is a password, which then becomes a known secret.
func (p *Page) ValueOf(ctx context.Context, sel selector.Selector) (value string, secret bool, err error) {
	found, err := ask[struct {
		Value  string
		Secret bool
	}](ctx, p, sel, "value")
	if found.Secret {
		p.host.Secrets.Add(found.Value)
	}
	return found.Value, found.Secret, err
}

// Attribute is an element's attribute, or nil.
func (p *Page) Attribute(ctx context.Context, sel selector.Selector, name string) (*string, error) {
	found, err := ask[struct{ Value *string }](ctx, p, sel, "attribute", name)
	return found.Value, err
}

// Link is the address that an element, or the link around it, leads to.
func (p *Page) Link(ctx context.Context, sel selector.Selector) (string, error) {
	return ask[string](ctx, p, sel, "link")
}

// Styles are an element's computed styles.
func (p *Page) Styles(ctx context.Context, sel selector.Selector) (map[string]string, error) {
	return ask[map[string]string](ctx, p, sel, "styles")
}

// Is reports whether an element is "visible", "enabled" or "checked".
func (p *Page) Is(ctx context.Context, sel selector.Selector, state string) (bool, error) {
	return ask[bool](ctx, p, sel, state)
}

// Count is how many elements match now.
func (p *Page) Count(ctx context.Context, sel selector.Selector) (count int, err error) {
	err = p.onElement(ctx, sel, ActionTimeout, func(ctx context.Context, d *document, query selector.Selector) error {
		if _, err := d.adoptClosedRoots(ctx, d.startRootSearch()); err != nil {
			return err
		}
		return d.call(ctx, &count, "count", query)
	})
	return count, err
}

// BoxOf is where an element is.
func (p *Page) BoxOf(ctx context.Context, sel selector.Selector) (box Box, err error) {
	err = p.onElement(ctx, sel, ActionTimeout, func(ctx context.Context, d *document, query selector.Selector) error {
		if err := d.call(ctx, &box, "box", query); err != nil {
			return err
		}
		return d.outward(ctx, func(parent *document, child proto.PageFrameID) error {
			return parent.call(ctx, &box.Point, "fromFrame", child, box.Point)
		})
	})
	return box, err
}

// find waits for an element and returns its handle.
func (p *Page) find(ctx context.Context, sel selector.Selector) (element handle, err error) {
	err = p.onElement(ctx, sel, ActionTimeout, func(ctx context.Context, d *document, query selector.Selector) error {
		element.doc = d
		return d.call(ctx, &element.node, "find", query)
	})
	return element, err
}

// WaitElement waits until an element is "visible", "hidden", "attached" or "detached".
func (p *Page) WaitElement(ctx context.Context, sel selector.Selector, state string) error {
	return asWait(p.onElement(ctx, sel, LongTimeout, func(ctx context.Context, d *document, query selector.Selector) error {
		return d.call(ctx, nil, "isIn", query, state)
	}))
}

// WaitText waits until the current frame shows text.
func (p *Page) WaitText(ctx context.Context, text string) error {
	return asWait(p.onElement(ctx, noElement, LongTimeout, func(ctx context.Context, d *document, _ selector.Selector) error {
		return d.call(ctx, nil, "hasText", text)
	}))
}

// WaitURL waits until the tab's address matches, and returns it.
func (p *Page) WaitURL(ctx context.Context, matches func(string) bool) (url string, err error) {
	err = p.retry(ctx, LongTimeout, func(context.Context) error {
		if url = p.URL(); matches(url) {
			return nil
		}
		if err := locked(p, p.obstacle); err != nil {
			return err
		}
		return &notYetError{reason: "the address is " + url}
	})
	return url, asWait(err)
}

func asWait(err error) error {
	if timeout, ok := errors.AsType[*TimeoutError](err); ok {
		timeout.Reason = "Wait timed out: " + timeout.Reason
	}
	return err
}
