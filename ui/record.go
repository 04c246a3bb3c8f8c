package ui

import (
	"context"
	"sync/atomic"

	"reel/browser/client"
	"reel/browser/live"
	"reel/scripts/recorder"
)

// recordControl comes from a page: once to start, and once to stop.
type recordControl struct {
	Session   string
	Continues bool // the script opens a page above the cursor
	Stop      bool
}

// recordUpdate tells a page what to write.
type recordUpdate struct {
	Began   bool           `json:"began,omitempty"`
	Edit    *recorder.Edit `json:"edit,omitempty"`
	Problem string         `json:"problem,omitempty"`
	Ended   bool           `json:"ended,omitempty"`
}

// serveRecord records for as long as a page keeps the socket open.
func (w *workbench) serveRecord(ctx context.Context, page *socket) {
	var current atomic.Pointer[client.Watcher]
	receive(page, func(control recordControl) {
		if watcher := current.Load(); control.Stop && watcher != nil {
			_ = watcher.Send(live.Control{Record: new(false)})
		} else if !control.Stop && watcher == nil {
			watcher, err := w.engine.on(control.Session).watch(ctx)
			if err != nil {
				page.send(recordUpdate{Problem: err.Error(), Ended: true}, nil)
				return
			}
			current.Store(watcher)
			go writeSteps(page, watcher, &recorder.Recorder{Continues: control.Continues})
		}
	})
}

func writeSteps(page *socket, watcher *client.Watcher, lines *recorder.Recorder) {
	defer page.send(recordUpdate{Ended: true}, nil)
	if watcher.Send(live.Control{Record: new(true)}) != nil {
		return
	}
	for update, err := watcher.Next(); err == nil; update, err = watcher.Next() {
		step := update.Step
		switch {
		case step == nil:
			continue
		case step.Kind == live.Ended:
			return
		case step.Kind == live.Missed:
			page.send(recordUpdate{Problem: "That was not recorded: " + step.Values[0]}, nil)
		}
		if edit := lines.Add(*step); edit != (recorder.Edit{}) {
			page.send(recordUpdate{Edit: &edit}, nil)
		}
		if step.Kind == live.Began {
			page.send(recordUpdate{Began: true}, nil)
		}
	}
}
