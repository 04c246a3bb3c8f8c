package page

import (
	"context"
	"errors"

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
	_, err := ask[any](ctx, p, sel, "scrollIntoView")
	p.noteAction()
	return err
}
