package page

import (
	"context"
	"errors"
	"fmt"

	"github.com/go-rod/rod/lib/proto"

	"reel/browser/selector"
)

// ScreenshotOptions say what to capture and how.
type ScreenshotOptions struct {
	Full    bool
	Element selector.Selector
	Format  string // png, jpeg or webp
	Quality *int
}

// viewport is how far the page is scrolled, and how it is magnified.
type viewport struct {
	Point
	Density, Zoom float64
}

// scale is a screenshot's pixels for each CSS pixel.
func (v viewport) scale() float64 { return v.Density * v.Zoom }

// Screenshot captures the viewport, the whole page or one element.
func (p *Page) Screenshot(ctx context.Context, options ScreenshotOptions) (image []byte, err error) {
	p.unmark()
	request := proto.PageCaptureScreenshot{Format: proto.PageCaptureScreenshotFormat(options.Format), OptimizeForSpeed: true}
	if options.Format != "png" {
		request.Quality = options.Quality
	}
	if options.Full || !options.Element.IsZero() {
		if request.Clip, request.CaptureBeyondViewport, err = p.clipFor(ctx, options.Element); err != nil {
			return nil, err
		}
		if err := p.checkSize(ctx, request.Clip, options.Format); err != nil {
			return nil, err
		}
	}
	var answer proto.PageCaptureScreenshotResult
	err = p.retry(ctx, ActionTimeout, func(ctx context.Context) error {
		err := p.Call(ctx, request, &answer)
		if isRefusal(err) { // A document that has just replaced another has no picture yet.
			return &notYetError{reason: err.Error()}
		}
		return err
	})
	return answer.Data, err
}

// checkSize refuses a picture that its format cannot hold, or that would bring down the browser with all its sessions.
func (p *Page) checkSize(ctx context.Context, clip *proto.PageViewport, format string) error {
	const mostPixels = 200e6
	var view viewport
	if err := p.onTop(ctx, &view, "view"); err != nil {
		return err
	}
	width, height := clip.Width*view.Density, clip.Height*view.Density
	if width*height > mostPixels {
		return fmt.Errorf("the picture would be %.0f x %.0f pixels, over the limit of 200 million; take an element or the viewport", width, height)
	}
	if longest := map[string]float64{"jpeg": 65500, "webp": 16383}[format]; longest > 0 && max(width, height) > longest {
		return fmt.Errorf("the picture would be %.0f x %.0f pixels, and %s holds at most %.0f a side; save it as PNG", width, height, format, longest)
	}
	return nil
}

// clipFor is the part of the page that an element, or else all content, takes up.
func (p *Page) clipFor(ctx context.Context, element selector.Selector) (clip *proto.PageViewport, beyond bool, err error) {
	var box Box
	if !element.IsZero() {
		if err = p.ScrollIntoView(ctx, element); err == nil {
			box, err = p.BoxOf(ctx, element)
		}
		if err != nil {
			return nil, false, err
		}
		if box.Width < 1 || box.Height < 1 {
			return nil, false, errors.New("the element has no area to capture")
		}
	}
	ctx, cancel := Bound(ctx)
	defer cancel()
	var metrics proto.PageGetLayoutMetricsResult
	if err := p.Call(ctx, proto.PageGetLayoutMetrics{}, &metrics); err != nil {
		return nil, false, err
	}
	if element.IsZero() {
		return &proto.PageViewport{Width: metrics.CSSContentSize.Width, Height: metrics.CSSContentSize.Height, Scale: 1}, true, nil
	}
	view := metrics.CSSVisualViewport
	beyond = box.X < 0 || box.Y < 0 || box.X+box.Width > view.ClientWidth || box.Y+box.Height > view.ClientHeight
	return &proto.PageViewport{X: box.X + view.PageX, Y: box.Y + view.PageY, Width: box.Width, Height: box.Height, Scale: 1}, beyond, nil
}

// ScrollIntoView brings an element to the middle of the view.
func (p *Page) ScrollIntoView(ctx context.Context, sel selector.Selector) error {
	_, err := ask[any](ctx, p, sel, "bringIntoView")
	p.noteAction()
	return err
}

// Lens tells how the viewport maps onto the screenshot just taken with options: where it starts, and its pixels per CSS pixel.
func (p *Page) Lens(ctx context.Context, options ScreenshotOptions) (origin Point, scale float64, err error) {
	var view viewport
	switch err := p.onTop(ctx, &view, "view"); {
	case err != nil:
		return origin, 0, err
	case !options.Element.IsZero():
		box, err := p.BoxOf(ctx, options.Element)
		return box.Point, view.Density, err
	case options.Full:
		return Point{X: -view.X, Y: -view.Y}, view.Density, nil
	}
	return origin, view.scale(), nil
}

// PDF prints the page.
func (p *Page) PDF(ctx context.Context) ([]byte, error) {
	var answer proto.PagePrintToPDFResult
	err := p.retry(ctx, LongTimeout, func(ctx context.Context) error {
		return p.Call(ctx, proto.PagePrintToPDF{PrintBackground: true, PreferCSSPageSize: true}, &answer)
	})
	return answer.Data, err
}
