package page

import (
	"context"
	"errors"
	"fmt"

	"github.com/go-rod/rod/lib/proto"

	"reel/browser/devtools"
)

// This file hands the page-side code what only the protocol can see: which element owns a frame,
// closed shadow roots, and event listeners.

const handedOver = "reel-handed-over"

// handOver runs a statement on each node, as `this`, in our world. Nodes that are gone are skipped.
func (d *document) handOver(ctx context.Context, statements map[proto.DOMBackendNodeID]string) error {
	if len(statements) == 0 {
		return nil
	}
	defer d.target.Start(proto.RuntimeReleaseObjectGroup{ObjectGroup: handedOver})
	resolving := map[proto.DOMBackendNodeID]*devtools.Reply{}
	for node := range statements {
		resolving[node] = d.target.Start(proto.DOMResolveNode{BackendNodeID: node, ExecutionContextID: d.context, ObjectGroup: handedOver})
	}
	for node, reply := range resolving {
		var resolved proto.DOMResolveNodeResult
		if err := d.page.await(ctx, reply, &resolved); isRefusal(err) {
			continue
		} else if err != nil {
			return d.page.asReplaced(err)
		}
		// Later calls keep their place in line, so nothing waits for this one.
		d.target.Start(proto.RuntimeCallFunctionOn{ObjectID: resolved.Object.ObjectID, FunctionDeclaration: "function(){" + statements[node] + "}"})
	}
	return nil
}

func isRefusal(err error) bool {
	var refusal *devtools.Error
	return errors.As(err, &refusal)
}

// linkFrames tells the document which of its elements holds each child frame.
func (d *document) linkFrames(ctx context.Context) error {
	p := d.page
	asking := map[*frame]*devtools.Reply{}
	for _, child := range locked(p, func() []*frame { return p.childrenOf(d.frame) }) {
		if locked(p, func() bool { return child.linkedIn != d }) {
			asking[child] = d.target.Start(proto.DOMGetFrameOwner{FrameID: child.id})
		}
	}
	statements := map[proto.DOMBackendNodeID]string{}
	for child, reply := range asking {
		var owner proto.DOMGetFrameOwnerResult
		if err := p.await(ctx, reply, &owner); err == nil {
			statements[owner.BackendNodeID] = fmt.Sprintf("reel.adoptFrame(this,%q)", child.id)
		} else if !isRefusal(err) {
			return p.asReplaced(err)
		}
	}
	if err := d.handOver(ctx, statements); err != nil {
		return err
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	for child := range asking {
		child.linkedIn = d
	}
	return nil
}

// linkedDocument is documentOf with its child frames linked.
func (p *Page) linkedDocument(ctx context.Context, f *frame) (*document, error) {
	d, err := p.documentOf(ctx, f)
	if err != nil {
		return nil, err
	}
	return d, d.linkFrames(ctx)
}

// startRootSearch asks which of the likely elements hold a closed shadow root.
func (d *document) startRootSearch() *devtools.Reply {
	defer d.target.Start(proto.RuntimeReleaseObjectGroup{ObjectGroup: "reel-suspects"})
	return d.target.Start(devtools.Raw{Method: "Runtime.evaluate", Params: devtools.Params{
		"expression": "reel.suspects()", "uniqueContextId": d.unique, "objectGroup": "reel-suspects",
		"serializationOptions": devtools.Params{
			"serialization": "deep", "maxDepth": 1,
			"additionalParameters": devtools.Params{"maxNodeDepth": 0, "includeShadowTree": "none"},
		},
	}})
}

// adoptClosedRoots finishes a search, follows it into the roots found, and reports whether there were any.
func (d *document) adoptClosedRoots(ctx context.Context, search *devtools.Reply) (found bool, err error) {
	const deepestNesting = 16
	for range deepestNesting {
		var answer struct {
			Result struct {
				DeepSerializedValue struct {
					Value []struct {
						Value struct {
							ShadowRoot *struct {
								Value struct{ BackendNodeID proto.DOMBackendNodeID }
							}
						}
					}
				}
			}
		}
		if err := d.page.await(ctx, search, &answer); err != nil {
			return found, d.page.asReplaced(err)
		}
		statements := map[proto.DOMBackendNodeID]string{}
		for _, host := range answer.Result.DeepSerializedValue.Value {
			if root := host.Value.ShadowRoot; root != nil {
				statements[root.Value.BackendNodeID] = "reel.adoptClosedRoot(this)"
			}
		}
		if len(statements) == 0 {
			break
		}
		if err := d.handOver(ctx, statements); err != nil {
			return found, err
		}
		found, search = true, d.startRootSearch()
	}
	return found, nil
}

// adoptListeners marks the elements on which the page listens for presses.
func (d *document) adoptListeners(ctx context.Context) error {
	var root proto.RuntimeEvaluateResult
	request := proto.RuntimeEvaluate{Expression: "document", UniqueContextID: d.unique}
	if err := d.page.await(ctx, d.target.Start(request), &root); err != nil {
		return d.page.asReplaced(err)
	}
	var found proto.DOMDebuggerGetEventListenersResult
	search := proto.DOMDebuggerGetEventListeners{ObjectID: root.Result.ObjectID, Depth: new(-1), Pierce: true}
	if err := d.page.await(ctx, d.target.Start(search), &found); err != nil {
		return d.page.asReplaced(err)
	}
	statements := map[proto.DOMBackendNodeID]string{}
	for _, listener := range found.Listeners {
		if listener.Type == "click" || listener.Type == "mousedown" || listener.Type == "pointerdown" {
			statements[listener.BackendNodeID] = "reel.adoptListener(this)"
		}
	}
	return d.handOver(ctx, statements)
}
