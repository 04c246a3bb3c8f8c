package ui

import (
	"context"
	"sync/atomic"

	"reel/browser/client"
	"reel/browser/live"
)

// viewUpdate is what a page learns about the browser. It is no live.Update, whose secrets stay here.
type viewUpdate struct {
	State    *live.State    `json:"state,omitempty"`
	Frame    *live.Frame    `json:"frame,omitempty"` // the size of the pictures that follow
	Elements *live.Elements `json:"elements,omitempty"`
	Aside    *live.Aside    `json:"aside,omitempty"`
	Attached bool           `json:"attached,omitempty"`
	Trouble  *string        `json:"trouble,omitempty"`
}

// serveView joins one page to the session. Each has a watch of its own, and so its own pace of frames.
func (w *workbench) serveView(ctx context.Context, page *socket) {
	var current atomic.Pointer[client.Watcher]
	var size [2]float64
	trouble := func(err error) {
		var reason string
		if err != nil {
			reason = err.Error()
		}
		page.send(viewUpdate{Trouble: &reason}, nil)
	}
	go w.engine.heartbeat(ctx, trouble)
	go w.engine.follow(ctx, follower{
		attached: func(watcher *client.Watcher) {
			current.Store(watcher)
			page.send(viewUpdate{Attached: true, Trouble: new("")}, nil)
		},
		update: func(update live.Update) {
			if frame := update.Frame; frame != nil {
				var news any
				if now := [2]float64{frame.Width, frame.Height}; now != size {
					size, news = now, viewUpdate{Frame: frame}
				}
				page.send(news, frame.JPEG)
			} else if update.State != nil || update.Elements != nil || update.Aside != nil {
				page.send(viewUpdate{State: update.State, Elements: update.Elements, Aside: update.Aside}, nil)
			}
		},
		detached: func() { page.send(viewUpdate{State: &live.State{Status: live.Closed}}, nil) },
		failed:   trouble,
	})
	receive(page, func(control live.Control) {
		if watcher := current.Load(); watcher != nil {
			_ = watcher.Send(control) // If the daemon has ended, follow tells the page.
		}
	})
}
