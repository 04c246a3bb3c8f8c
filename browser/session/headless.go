package session

import (
	"context"
	"runtime"

	"github.com/go-rod/rod/lib/proto"

	"reel/browser/page"
)

// minimizeWindow keeps a headless tab's window minimised until ctx ends, since Chromium would draw the whole of it
// before handing over each frame of a screencast. It must not outlast the screencast: a page that nothing draws gets
// one frame a second.
func (s *Session) minimizeWindow(ctx context.Context, p *page.Page) {
	// Elsewhere a graphics card draws the window, at little cost.
	if s.Options.Headed || s.Options.IsAttached() || s.Options.Grid.IsSet() || runtime.GOOS != "linux" {
		return
	}
	root := s.browser.root
	var window proto.BrowserGetWindowForTargetResult
	if root.Call(ctx, proto.BrowserGetWindowForTarget{TargetID: p.ID}, &window) != nil {
		return
	}
	change := func(from, to proto.BrowserWindowState) { // A page's full screen is left alone.
		var now proto.BrowserGetWindowBoundsResult
		err := root.Call(context.WithoutCancel(ctx), proto.BrowserGetWindowBounds{WindowID: window.WindowID}, &now)
		if err == nil && now.Bounds.WindowState == from {
			root.Start(proto.BrowserSetWindowBounds{WindowID: window.WindowID, Bounds: &proto.BrowserBounds{WindowState: to}})
		}
	}
	change(proto.BrowserWindowStateNormal, proto.BrowserWindowStateMinimized)
	<-ctx.Done()
	change(proto.BrowserWindowStateMinimized, proto.BrowserWindowStateNormal)
}
