package page

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"strconv"
	"sync"
	"sync/atomic"

	"github.com/go-rod/rod/lib/proto"

	"reel/browser/devtools"
	"reel/browser/inpage"
	"reel/browser/selector"
)

const worldName = "reel"

var documentCount atomic.Int64

// document is our isolated world in one document of a frame.
type document struct {
	page    *Page
	frame   *frame
	target  *devtools.Target
	serial  string
	context proto.RuntimeExecutionContextID
	unique  string // unlike context, never reused by the next process

	installing sync.Once
}

type worldCreated struct {
	Context struct {
		ID             proto.RuntimeExecutionContextID
		Name, UniqueID string
		AuxData        struct {
			FrameID   proto.PageFrameID
			IsDefault bool
		}
	}
}

func (worldCreated) ProtoEvent() string { return "Runtime.executionContextCreated" }

func (p *Page) watchWorlds(target *devtools.Target) {
	devtools.On(target, func(e worldCreated) {
		world := e.Context
		if !world.AuxData.IsDefault && world.Name != worldName {
			return
		}
		p.update(func() {
			f := p.frame(world.AuxData.FrameID, target)
			if f.moveTo(target); world.AuxData.IsDefault {
				f.pageWorld = world.UniqueID
				return
			}
			serial := strconv.FormatInt(documentCount.Add(1), 10)
			f.doc = &document{page: p, frame: f, target: target, serial: serial, context: world.ID, unique: world.UniqueID}
			if f == p.main { // The page is still loading, which hides the cost.
				go f.doc.install()
			}
		})
	})
	drop := func(gone func(unique string) bool) {
		p.update(func() {
			for _, f := range p.frames {
				if f.target == target && f.doc != nil && gone(f.doc.unique) {
					f.doc = nil
				}
				if f.target == target && gone(f.pageWorld) {
					f.pageWorld = ""
				}
			}
		})
	}
	devtools.On(target, func(e proto.RuntimeExecutionContextDestroyed) {
		drop(func(unique string) bool { return unique == e.ExecutionContextUniqueID })
	})
	devtools.On(target, func(proto.RuntimeExecutionContextsCleared) { drop(func(string) bool { return true }) })
}

// documentOf returns our world in a frame, making it on first use.
func (p *Page) documentOf(ctx context.Context, f *frame) (*document, error) {
	p.mu.Lock()
	d, target, attached, err := f.doc, f.target, p.frames[f.id] == f, p.obstacle()
	p.mu.Unlock()
	switch {
	case err != nil:
		return nil, err
	case !attached:
		return nil, errFrameGone
	case d == nil:
		if err := p.await(ctx, target.Start(proto.PageCreateIsolatedWorld{FrameID: f.id, WorldName: worldName}), nil); err != nil {
			return nil, p.asReplaced(err)
		}
		if d = locked(p, func() *document { return f.doc }); d == nil {
			return nil, errReplaced
		}
	}
	d.install()
	return d, nil
}

func (d *document) install() {
	d.installing.Do(func() { d.target.Start(proto.RuntimeEvaluate{Expression: inpage.Source, UniqueContextID: d.unique}) })
}

var (
	errFrameGone = errors.New("the frame has left the page; `frame main` returns to the top")
	errReplaced  = &notYetError{reason: "the page keeps navigating"}
)

// asReplaced recognises the errors of a call whose document went away under it.
func (p *Page) asReplaced(err error) error {
	var refusal *devtools.Error
	if errors.As(err, &refusal) || errors.Is(err, devtools.ErrDetached) && p.target.Err() == nil {
		return errReplaced
	}
	return err
}

// inFrameError sends the rest of a selector on to a child frame.
type inFrameError struct {
	id        proto.PageFrameID
	stepsDone int
}

func (*inFrameError) Error() string { return "the selector continues in a frame" }

// start begins one of the operations in inpage/src/main.ts.
func (d *document) start(operation string, args ...any) *devtools.Reply {
	return d.startSeeing(false, operation, args)
}

func (d *document) startSeeing(witnessed bool, operation string, args []any) *devtools.Reply {
	encoded, _ := json.Marshal(append([]any{}, args...))
	return d.target.Start(proto.RuntimeEvaluate{
		Expression:      fmt.Sprintf("reel.call(%q,%s,%t)", operation, encoded, witnessed),
		UniqueContextID: d.unique, AwaitPromise: true, ReturnByValue: true,
	})
}

// finish decodes an operation's value into result, which may be nil.
func (d *document) finish(ctx context.Context, reply *devtools.Reply, result any) error {
	var answer struct {
		Result struct {
			Value struct {
				Value           any
				Problem         string
				NotYet, Missing bool
				Frame           proto.PageFrameID
				StepsDone       int
				Seen            *seen
			}
		}
		ExceptionDetails *proto.RuntimeExceptionDetails
	}
	outcome := &answer.Result.Value
	outcome.Value = result // encoding/json decodes into a pointer that an interface holds.
	err := d.page.await(ctx, reply, &answer)
	sightOf(ctx).add(d.page, outcome.Seen)
	switch {
	case err != nil:
		return d.page.asReplaced(err)
	case answer.ExceptionDetails != nil:
		return fmt.Errorf("cannot work in this page: %s", exceptionText(answer.ExceptionDetails))
	case outcome.Frame != "":
		return &inFrameError{outcome.Frame, outcome.StepsDone}
	case outcome.NotYet:
		return &notYetError{reason: outcome.Problem, missing: outcome.Missing}
	case outcome.Problem != "":
		return errors.New(outcome.Problem)
	}
	return nil
}

func (d *document) call(ctx context.Context, result any, operation string, args ...any) error {
	return d.finish(ctx, d.startSeeing(sightOf(ctx) != nil, operation, args), result)
}

// selectorFor names an element of this document by its handle.
func (d *document) selectorFor(node int) selector.Selector {
	return selector.Of(selector.Step{Kind: selector.Node, Value: d.serial, Number: node})
}

// objectOf returns the protocol's handle on an element. It lasts as long as the document.
func (d *document) objectOf(ctx context.Context, node int) (proto.RuntimeRemoteObjectID, error) {
	var answer proto.RuntimeEvaluateResult
	request := proto.RuntimeEvaluate{Expression: fmt.Sprintf("reel.elementOf(%d)", node), UniqueContextID: d.unique}
	if err := d.page.await(ctx, d.target.Start(request), &answer); err != nil {
		return "", d.page.asReplaced(err)
	}
	if answer.Result.ObjectID == "" {
		return "", &notYetError{reason: "the element has left the page"}
	}
	return answer.Result.ObjectID, nil
}
