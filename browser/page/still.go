package page

import (
	"context"
	"image"
	"maps"
	"math"
	"slices"
	"sync"

	"github.com/go-rod/rod/lib/proto"

	"reel/browser/selector"
)

// Still is a PNG of a page with its caret hidden and its animations stopped.
type Still struct {
	Image   []byte
	Masks   []image.Rectangle // where the elements that were asked about are in it
	Lacking string            // something that had not loaded, such as "a font"
}

// Still takes a picture that is the same whenever the page is.
func (p *Page) Still(ctx context.Context, options ScreenshotOptions, masks []selector.Selector) (still Still, err error) {
	options.Format = "png"
	if !options.Element.IsZero() { // Arriving there may start animations.
		if err := p.ScrollIntoView(ctx, options.Element); err != nil {
			return still, err
		}
	}
	beyondView := options.Full || !options.Element.IsZero()
	defer p.letMove()
	var inFrames string
	var holding sync.WaitGroup
	holding.Go(func() { inFrames = p.holdFrames(ctx, beyondView) })
	err = p.onTop(ctx, &still.Lacking, "holdStill", beyondView)
	if holding.Wait(); err != nil {
		return still, err
	}
	if still.Lacking == "" {
		still.Lacking = inFrames
	}
	if still.Image, err = p.Screenshot(ctx, options); err == nil && len(masks) > 0 {
		still.Masks, err = p.placesIn(ctx, options, masks)
	}
	return still, err
}

// holdFrames passes over a frame that does not answer, which cannot be moving either.
func (p *Page) holdFrames(ctx context.Context, beyondView bool) string {
	ctx, cancel := context.WithTimeout(ctx, frameTimeout)
	defer cancel()
	frames := locked(p, func() []*frame { return slices.Collect(maps.Values(p.frames)) })
	lacking := make([]string, len(frames)+1)
	var holding sync.WaitGroup
	for i, f := range frames {
		if f != p.main {
			holding.Go(func() {
				if d, err := p.documentOf(ctx, f); err == nil {
					_ = d.call(ctx, &lacking[i], "holdStill", beyondView)
				}
			})
		}
	}
	holding.Wait()
	return slices.Max(lacking)
}

func (p *Page) letMove() {
	for _, d := range locked(p, func() (all []*document) {
		for _, f := range p.frames {
			all = append(all, f.doc)
		}
		return all
	}) {
		if d != nil {
			d.start("letMove")
		}
	}
}

// placesIn finds all that the selectors match in the screenshot just taken with options.
func (p *Page) placesIn(ctx context.Context, options ScreenshotOptions, selectors []selector.Selector) (places []image.Rectangle, err error) {
	origin, scale, err := p.Lens(ctx, options)
	if err != nil {
		return nil, err
	}
	pixel := func(at Point) image.Point {
		return image.Pt(int(math.Round((at.X-origin.X)*scale)), int(math.Round((at.Y-origin.Y)*scale)))
	}
	for _, sel := range selectors {
		corners, err := p.cornersOf(ctx, sel)
		if err != nil {
			return nil, err
		}
		for pair := range slices.Chunk(corners, 2) {
			// A box may end within a pixel, and a letter may lean out of it.
			places = append(places, image.Rectangle{Min: pixel(pair[0]), Max: pixel(pair[1])}.Inset(-int(math.Ceil(scale))))
		}
	}
	return places, nil
}

// cornersOf lists two opposite corners for each box of each visible match.
func (p *Page) cornersOf(ctx context.Context, sel selector.Selector) (corners []Point, err error) {
	err = p.onElement(ctx, sel, ActionTimeout, func(ctx context.Context, d *document, query selector.Selector) error {
		if _, err := d.adoptClosedRoots(ctx, d.startRootSearch()); err != nil {
			return err
		}
		var boxes []Box
		if err := d.call(ctx, &boxes, "boxes", query); err != nil {
			return err
		}
		corners = nil
		for _, box := range boxes {
			corners = append(corners, box.Point, Point{X: box.X + box.Width, Y: box.Y + box.Height})
		}
		return d.outward(ctx, func(parent *document, child proto.PageFrameID) (err error) {
			for i := 0; i < len(corners) && err == nil; i++ {
				err = parent.call(ctx, &corners[i], "fromFrame", child, corners[i])
			}
			return err
		})
	})
	return corners, err
}

// ContentWidth is how many CSS pixels the page takes from side to side.
func (p *Page) ContentWidth(ctx context.Context) (int, error) {
	whole, _, err := p.clipFor(ctx, noElement)
	if err != nil {
		return 0, err
	}
	return int(whole.Width), nil
}
