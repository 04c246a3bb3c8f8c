package session

import (
	"context"
	"errors"

	"github.com/go-rod/rod/lib/proto"

	"reel/browser/page"
)

// AtWidths runs work with one tab at each width. However that ends, the tab gets its own size back.
func (s *Session) AtWidths(ctx context.Context, p *page.Page, widths []int, work func(width int) error) (err error) {
	var usual proto.Request = proto.EmulationClearDeviceMetricsOverride{}
	var size proto.EmulationSetDeviceMetricsOverride // Its zeros leave a window's own height and scale.
	for _, setting := range s.settings() {
		if set, ok := setting.request.(proto.EmulationSetDeviceMetricsOverride); ok {
			usual, size = set, set
		}
	}
	defer func(own proto.EmulationSetDeviceMetricsOverride) {
		s.fitWindow(context.WithoutCancel(ctx), p, own)
		restoring := p.Target().Start(usual) // It goes out even if the caller has gone or a dialog is open.
		if err == nil {
			ctx, cancel := page.Bound(ctx)
			defer cancel()
			err = restoring.Wait(ctx, nil)
		}
	}(size)
	for _, width := range widths {
		if size.Width = width; size.ScreenWidth != nil {
			size.ScreenWidth = &width
		}
		s.fitWindow(ctx, p, size)
		bounded, cancel := page.Bound(ctx)
		err := p.Call(bounded, size, nil)
		if cancel(); err != nil {
			return errors.Join(errors.New("cannot resize the tab"), err)
		}
		if err := work(width); err != nil {
			return err
		}
	}
	return nil
}
