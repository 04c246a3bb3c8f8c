package session

import (
	"context"
	"runtime"
	"time"

	"github.com/go-rod/rod/lib/proto"

	"reel/browser/page"
)

// This file keeps the windows of headless tabs, which nobody sees but which pages can measure and Chromium draws.

var (
	normalWindow    = proto.BrowserBounds{WindowState: proto.BrowserWindowStateNormal}
	minimizedWindow = proto.BrowserBounds{WindowState: proto.BrowserWindowStateMinimized}
)

// windowOf finds the window of a headless tab. Any other is not ours to change.
func (s *Session) windowOf(ctx context.Context, p *page.Page) (id proto.BrowserWindowID, ours bool) {
	if s.Options.Headed || s.Options.IsAttached() {
		return 0, false
	}
	ctx, cancel := context.WithTimeout(ctx, time.Second)
	defer cancel()
	var window proto.BrowserGetWindowForTargetResult
	err := s.browser.root.Call(ctx, proto.BrowserGetWindowForTarget{TargetID: p.ID}, &window)
	return window.WindowID, err == nil
}

// changeWindow takes a window through the steps that are listed for its present state. A page's full screen has none.
func (s *Session) changeWindow(id proto.BrowserWindowID, ifNormal, ifMinimized []proto.BrowserBounds) {
	s.windows.Lock()
	defer s.windows.Unlock()
	ctx, cancel := page.Bound(context.Background())
	defer cancel()
	var now proto.BrowserGetWindowBoundsResult
	if s.browser.root.Call(ctx, proto.BrowserGetWindowBounds{WindowID: id}, &now) != nil {
		return
	}
	steps := map[proto.BrowserWindowState][]proto.BrowserBounds{normalWindow.WindowState: ifNormal, minimizedWindow.WindowState: ifMinimized}
	for _, bounds := range steps[now.Bounds.WindowState] {
		_ = s.browser.root.Call(ctx, proto.BrowserSetWindowBounds{WindowID: id, Bounds: &bounds}, nil)
	}
}

// fitWindow gives a tab's window the size that the tab is to have, since some pages lay themselves out by outerWidth.
func (s *Session) fitWindow(ctx context.Context, p *page.Page, size proto.EmulationSetDeviceMetricsOverride) {
	if id, ours := s.windowOf(ctx, p); ours {
		fitted := proto.BrowserBounds{Width: &size.Width, Height: &size.Height}
		s.changeWindow(id, []proto.BrowserBounds{fitted}, []proto.BrowserBounds{normalWindow, fitted, minimizedWindow})
	}
}

// minimizeWindow keeps a tab's window minimised until ctx ends, since Chromium would draw the whole of it before
// handing over each frame of a screencast. It must not outlast the screencast: a page that nothing draws gets one
// frame a second.
func (s *Session) minimizeWindow(ctx context.Context, p *page.Page) {
	if runtime.GOOS != "linux" || s.Options.Grid.IsSet() { // Other systems draw with a graphics card, at little cost.
		return
	}
	if id, ours := s.windowOf(ctx, p); ours {
		s.changeWindow(id, []proto.BrowserBounds{minimizedWindow}, nil)
		<-ctx.Done()
		s.changeWindow(id, nil, []proto.BrowserBounds{normalWindow})
	}
}
