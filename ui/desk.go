package ui

import (
	"context"
)

// deskUpdate is news of the scripts. The same socket carries the debug log, as binary messages.
type deskUpdate struct {
	Scripts []string    `json:"scripts,omitzero"` // sent whenever any script changes
	Run     *runState   `json:"run,omitempty"`
	Suite   *suiteState `json:"suite,omitempty"`
	Problem string      `json:"problem,omitempty"`
}

// deskInput comes from a page's terminal.
type deskInput struct {
	Keys       string
	Cols, Rows int
	Drawn      bool // it is ready for more
	Clear      bool
}

func (w *workbench) serveDesk(ctx context.Context, page *socket) {
	drawn := make(chan struct{}, 1)
	keys := make(chan string, typeAhead)
	go w.sendScripts(ctx, page)
	go w.sendRuns(ctx, page)
	go w.sendSuite(ctx, page)
	go w.sendLog(ctx, page, drawn)
	go w.typeKeys(page, keys)
	defer close(keys)
	receive(page, func(input deskInput) {
		switch {
		case input.Drawn:
			select {
			case drawn <- struct{}{}:
			default:
			}
		case input.Clear:
			w.log.Clear()
		case input.Cols > 0:
			w.log.SetWidth(input.Cols)
			w.terminal.Resize(input.Cols, input.Rows)
		default:
			keys <- input.Keys
		}
	})
}

// typeAhead is how many messages of keys may wait for a program that does not read, while the log flows on.
const typeAhead = 4096

func (w *workbench) typeKeys(page *socket, keys <-chan string) {
	for typed := range keys {
		if _, err := w.terminal.Write([]byte(typed)); err != nil {
			page.send(deskUpdate{Problem: "The terminal took no keys: " + err.Error()}, nil)
		}
	}
}

func (w *workbench) sendScripts(ctx context.Context, page *socket) {
	lists, err := w.library.Watch(ctx)
	if err != nil {
		page.send(deskUpdate{Problem: err.Error()}, nil)
		return
	}
	for list := range lists {
		names := []string{}
		for _, entry := range list {
			names = append(names, entry.Name)
		}
		page.send(deskUpdate{Scripts: names}, nil)
	}
}

func (w *workbench) sendLog(ctx context.Context, page *socket, drawn <-chan struct{}) {
	reader := w.log.Follow()
	defer reader.Close()
	for text, err := reader.Next(ctx); err == nil; text, err = reader.Next(ctx) {
		page.send(nil, text)
		select {
		case <-drawn:
		case <-ctx.Done():
		}
	}
}
