package page

import (
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strconv"
	"sync"
	"time"

	"github.com/go-rod/rod/lib/proto"

	"reel/browser/devtools"
	"reel/browser/live"
	"reel/browser/selector"
)

const recordBinding = "reelRecord"

// report is a step as inpage/src/record tells it, within its own document.
type report struct {
	Kind            live.StepKind
	ID, Node, Pause int
	Target          []selector.Step
	Hovers          [][]selector.Step
	Scrolls         []struct {
		Within    []selector.Step
		Left, Top int
	}
	Values, Modifiers []string
	Points            []live.Point
	Password, Fresh   bool
	Depth             int // how far below a chosen folder its first file lies
}

// Listener hears what a person does in the documents of any number of tabs.
type Listener struct {
	// Hear runs on the connection's reader, and must not wait. With password set, the step's value is one.
	Hear func(step live.Step, password bool)

	mu sync.Mutex
	// ways lead from the top into each document. They are found beforehand, since a press may end the page.
	ways map[*document][]selector.Step
}

// Cover listens in the documents of p that are new. With again it also catches up with changes in the others.
func (l *Listener) Cover(ctx context.Context, p *Page, again bool) {
	ctx, cancel := context.WithTimeout(ctx, time.Second)
	defer cancel()
	// The browser holds back calls to a frame that is navigating.
	frames := locked(p, func() []*frame {
		return slices.DeleteFunc(slices.Collect(maps.Values(p.frames)), func(f *frame) bool { return f.request != "" })
	})
	var covering sync.WaitGroup
	for _, f := range frames {
		covering.Go(func() {
			if d, err := p.documentOf(ctx, f); err == nil {
				l.cover(ctx, d, again)
			}
		})
	}
	covering.Wait()
}

func (l *Listener) cover(ctx context.Context, d *document, again bool) {
	l.mu.Lock()
	_, known := l.ways[d]
	l.mu.Unlock()
	if known && !again {
		return
	}
	if !known {
		devtools.On(d.target, func(e proto.RuntimeBindingCalled) { l.receive(d.target, e) })
		d.target.Start(proto.RuntimeAddBinding{Name: recordBinding, ExecutionContextName: worldName})
		// A way is found while the page may already report.
		l.remember(d, nil, false)
	}
	_, _ = d.adoptClosedRoots(ctx, d.startRootSearch())
	var inUse bool
	if d.call(ctx, &inUse, "record") != nil || known && !inUse {
		return
	}
	if way, err := d.page.wayInto(ctx, d.frame); err == nil {
		l.remember(d, way, true)
	}
}

func (l *Listener) remember(d *document, way []selector.Step, replace bool) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.ways == nil {
		l.ways = map[*document][]selector.Step{}
	}
	maps.DeleteFunc(l.ways, func(old *document, _ []selector.Step) bool { return !old.isCurrent() })
	if _, known := l.ways[d]; replace || !known {
		l.ways[d] = way
	}
}

func (d *document) isCurrent() bool {
	return locked(d.page, func() bool { return d.frame.doc == d }) && d.target.Err() == nil
}

func (l *Listener) receive(target *devtools.Target, e proto.RuntimeBindingCalled) {
	var said report
	if e.Name != recordBinding || json.Unmarshal([]byte(e.Payload), &said) != nil {
		return
	}
	l.mu.Lock()
	ways := maps.Clone(l.ways)
	l.mu.Unlock()
	for d, way := range ways {
		if d.target != target || d.context != e.ExecutionContextID || !d.isCurrent() {
			continue
		}
		// A request that outlasts the person's patience is a long poll, and the page will never be idle.
		if said.ID != 0 && locked(d.page, d.page.traffic.isHeldOpen) {
			l.Hear(live.Step{Kind: live.Polled}, false)
		}
		step := said.step(d, way)
		if l.Hear(step, said.Password); step.Kind == live.Upload {
			go l.locate(d, step, said.Depth)
		}
	}
}

// locate follows an upload with the paths of its files, whose names are all that a page knows.
// If the page is gone by then, the names stand.
func (l *Listener) locate(d *document, upload live.Step, depth int) {
	ctx, cancel := Bound(context.Background())
	defer cancel()
	located := live.Step{Kind: live.Located, ID: upload.ID}
	for i := range upload.Values {
		var file proto.RuntimeEvaluateResult
		var info proto.DOMGetFileInfoResult
		request := proto.RuntimeEvaluate{Expression: fmt.Sprintf("reel.chosenFile(%d)", i), UniqueContextID: d.unique}
		if d.target.Call(ctx, request, &file) != nil ||
			d.target.Call(ctx, proto.DOMGetFileInfo{ObjectID: file.Result.ObjectID}, &info) != nil || info.Path == "" {
			return
		}
		for range depth {
			info.Path = filepath.Dir(info.Path)
		}
		located.Values = append(located.Values, info.Path)
	}
	l.Hear(located, false)
}

func (t *traffic) isHeldOpen() bool {
	for _, open := range t.open {
		if open.lastData.IsZero() && time.Since(open.began) > time.Second {
			return true
		}
	}
	return false
}

func (r report) step(d *document, way []selector.Step) live.Step {
	spell := func(steps []selector.Step) string {
		if len(steps) == 0 {
			return ""
		}
		return selector.Of(slices.Concat(way, steps)...).Text
	}
	step := live.Step{Kind: r.Kind, Target: spell(r.Target), Values: r.Values, Modifiers: r.Modifiers, Points: r.Points, Fresh: r.Fresh, Pause: r.Pause}
	if r.ID != 0 {
		step.ID = d.serial + "." + strconv.Itoa(r.ID)
	}
	if r.Node != 0 {
		step.Element = d.selectorFor(r.Node).Text
	}
	for _, hover := range r.Hovers {
		step.Hovers = append(step.Hovers, spell(hover))
	}
	for _, scroll := range r.Scrolls {
		if len(scroll.Within) == 0 && len(way) > 0 {
			scroll.Within = []selector.Step{{Kind: selector.CSS, Value: "html"}}
		}
		step.Scrolls = append(step.Scrolls, live.Scroll{Within: spell(scroll.Within), Left: scroll.Left, Top: scroll.Top})
	}
	return step
}

// Stop takes the listeners out of all documents, and returns when their last reports are in.
func (l *Listener) Stop(ctx context.Context) {
	ctx, cancel := context.WithTimeout(ctx, time.Second)
	defer cancel()
	l.mu.Lock()
	documents := slices.Collect(maps.Keys(l.ways))
	l.mu.Unlock()
	var stopping sync.WaitGroup
	for _, d := range documents {
		stopping.Go(func() { _ = d.call(ctx, nil, "stopRecording") })
	}
	stopping.Wait()
}
