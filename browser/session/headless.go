package session

import (
	"context"
	"time"

	"github.com/go-rod/rod/lib/proto"

	"reel/browser/page"
)

// fitWindow gives a headless tab's window the size that the tab is to have, since some pages lay themselves out by
// outerWidth. A page's full screen is left alone.
func (s *Session) fitWindow(ctx context.Context, p *page.Page, size proto.EmulationSetDeviceMetricsOverride) {
	if s.Options.Headed || s.Options.IsAttached() {
		return
	}
	ctx, cancel := context.WithTimeout(ctx, time.Second)
	defer cancel()
	var window proto.BrowserGetWindowForTargetResult
	err := s.browser.root.Call(ctx, proto.BrowserGetWindowForTarget{TargetID: p.ID}, &window)
	if err == nil && window.Bounds.WindowState == proto.BrowserWindowStateNormal {
		bounds := proto.BrowserBounds{Width: &size.Width, Height: &size.Height}
		_ = s.browser.root.Call(ctx, proto.BrowserSetWindowBounds{WindowID: window.WindowID, Bounds: &bounds}, nil)
	}
}
