package daemon

import (
	"bytes"
	"cmp"
	"context"
	"slices"
	"strconv"
	"time"

	"reel/browser/live"
	"reel/browser/page"
)

// This file sends a viewer what the page looks like: its frames, and its elements.

func (v *viewer) setFrameWidth(width int) {
	v.frameWidth.Store(int64(width))
	if _, p := v.current(); p != nil {
		p.WidenFrames(width)
	}
}

func (v *viewer) sendFrames(ctx context.Context) {
	wanted := false
	v.eachPage(ctx, func(ctx context.Context, p *page.Page) {
		var seen *live.Frame
		for p != nil {
			if !wanted {
				select {
				case <-v.wantsFrame:
					wanted = true
				case <-ctx.Done():
					return
				}
			}
			frame, err := p.NextFrame(ctx, seen, cmp.Or(int(v.frameWidth.Load()), page.FullWidth))
			if err != nil {
				return
			}
			if seen == nil || !bytes.Equal(frame.JPEG, seen.JPEG) {
				v.send(live.Update{Frame: frame})
				wanted = false
			}
			seen = frame
		}
	})
}

func (v *viewer) sendElements(ctx context.Context) {
	v.eachPage(ctx, func(ctx context.Context, p *page.Page) {
		var sent []live.Element
		for ctx.Err() == nil {
			toggled, rest := v.toggled.Next(), time.Duration(0)
			var changed <-chan struct{}
			untilChange, stop := context.WithCancel(ctx)
			if v.inspecting.Load() {
				start, rows, err := time.Now(), []live.Element{}, error(nil)
				if p != nil {
					changed = p.WatchChanges(untilChange)
					rows, err = elementsOf(ctx, p, v.sessions.Secrets.Mask)
				}
				if err == nil && (sent == nil || !slices.Equal(rows, sent)) {
					v.send(live.Update{Elements: &live.Elements{Rows: rows}})
					sent = rows
				}
				// A page that never stops changing keeps most of its time for itself.
				rest = min(4*time.Since(start), 3*time.Second)
			} else {
				sent = nil
			}
			select {
			case <-changed:
				_ = page.Sleep(ctx, max(rest, 100*time.Millisecond))
			case <-toggled:
			case <-ctx.Done():
			}
			stop()
		}
	})
}

func elementsOf(ctx context.Context, p *page.Page, mask func(string) string) ([]live.Element, error) {
	nodes, err := p.Snapshot(ctx, page.SnapshotOptions{Interactive: true, WholePage: true})
	rows := make([]live.Element, len(nodes))
	for i, node := range nodes {
		rows[i] = live.Element{
			Ref: "e" + strconv.Itoa(node.Ref), Role: node.Role, Name: mask(node.Name), Context: mask(node.Context), Selector: node.Selector().Text,
		}
	}
	return rows, err
}
