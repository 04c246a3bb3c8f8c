package page

import (
	"context"
	"encoding/json"
	"fmt"

	"github.com/go-rod/rod/lib/proto"

	"reel/browser/devtools"
)

// Trace is a performance trace of one tab, under way.
type Trace struct {
	target   *devtools.Target
	events   []json.RawMessage
	complete chan struct{}
}

type traceData struct{ Value []json.RawMessage }

func (traceData) ProtoEvent() string { return "Tracing.dataCollected" }

// StartTrace begins a trace. A browser runs one at a time.
func (p *Page) StartTrace(ctx context.Context, categories []string) (*Trace, error) {
	ctx, cancel := Bound(ctx)
	defer cancel()
	categories = append(categories, "disabled-by-default-devtools.timeline") // It names the tab's processes.
	config := &proto.TracingTraceConfig{IncludedCategories: categories, ExcludedCategories: []string{"*"}}
	if err := p.Call(ctx, proto.TracingStart{TraceConfig: config}, nil); err != nil {
		return nil, fmt.Errorf("cannot trace, perhaps because another session in this browser is: %w", err)
	}
	t := &Trace{target: p.target, complete: make(chan struct{}, 1)}
	devtools.On(p.target, func(e traceData) { t.events = append(t.events, e.Value...) })
	devtools.On(p.target, func(proto.TracingTracingComplete) { t.complete <- struct{}{} })
	return t, nil
}

// Stop ends the trace and returns its events.
func (t *Trace) Stop(ctx context.Context) ([]json.RawMessage, error) {
	ctx, cancel := Bound(ctx)
	defer cancel()
	if err := t.target.Call(ctx, proto.TracingEnd{}, nil); err != nil {
		return nil, fmt.Errorf("the trace is lost: %w", err)
	}
	select {
	case <-t.complete:
		return ownEvents(t.events), nil
	case <-t.target.Done():
		return nil, t.target.Err()
	case <-ctx.Done():
		return nil, context.Cause(ctx)
	}
}

// ownEvents keeps what is the tab's. Chromium traces all of its processes, which work for other sessions too,
// so only the tab's renderers stay, and the browser's events that name them.
func ownEvents(events []json.RawMessage) []json.RawMessage {
	type frame struct{ ProcessID int }
	heads := make([]struct {
		PID  int
		Name string
		Args struct {
			Data struct {
				frame
				Frames []frame
			}
		}
	}, len(events))
	namesFrames := map[string]bool{"TracingStartedInBrowser": true, "FrameCommittedInBrowser": true, "ProcessReadyInBrowser": true}
	renderers := map[int]bool{}
	for i, event := range events {
		_ = json.Unmarshal(event, &heads[i]) // Arguments of another shape are of no interest.
		if data := heads[i].Args.Data; namesFrames[heads[i].Name] {
			for _, f := range append(data.Frames, data.frame) {
				renderers[f.ProcessID] = f.ProcessID != 0
			}
		}
	}
	own := []json.RawMessage{}
	for i, head := range heads {
		if renderers[head.PID] || namesFrames[head.Name] || head.Name == "process_name" || head.Name == "thread_name" {
			own = append(own, events[i])
		}
	}
	return own
}
