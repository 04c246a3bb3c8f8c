package page

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"reel/browser/selector"
)

// handle is an element of a document.
type handle struct {
	doc  *document
	node int
}

func (h handle) selector() selector.Selector { return h.doc.selectorFor(h.node) }

// refTable holds the refs of the tab's current document. Ref n is handles[n-1].
type refTable struct {
	handles []handle
	numbers map[handle]int
}

// number gives each node its ref, and new ones the next numbers. Only with assign are they kept.
func (t *refTable) number(nodes []Node, assign bool) {
	if t.numbers == nil {
		t.numbers = map[handle]int{}
	}
	last := len(t.handles)
	// Options come last, so that a list that grows does not renumber the form around it.
	for _, options := range []bool{false, true} {
		for i := range nodes {
			node := &nodes[i]
			if node.handle.node == 0 || (node.Role == "option") != options {
				continue
			}
			if node.Ref = t.numbers[node.handle]; node.Ref != 0 {
				continue
			}
			last++
			if node.Ref = last; assign {
				t.handles, t.numbers[node.handle] = append(t.handles, node.handle), last
			}
		}
	}
}

// route finds the document in which a selector starts, and turns a ref into that document's handle.
func (p *Page) route(ctx context.Context, scope *frame, sel selector.Selector) (*document, selector.Selector, error) {
	if sel.IsZero() || sel.Steps[0].Kind != selector.Ref && sel.Steps[0].Kind != selector.Node {
		d, err := p.documentOf(ctx, scope)
		return d, sel, err
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	if err := p.obstacle(); err != nil {
		return nil, sel, err
	}
	first := sel.Steps[0]
	if first.Kind == selector.Node {
		for _, f := range p.frames {
			if f.doc != nil && f.doc.serial == first.Value {
				return f.doc, sel, nil
			}
		}
		return nil, sel, errElementGone
	}
	p.ties++
	if first.Number < 1 || first.Number > len(p.refs.handles) {
		return nil, sel, fmt.Errorf("Unknown ref: e%d; refs come from `snapshot -i` and end with their page, so take a new snapshot", first.Number) //nolint:staticcheck // Scripts match agent-browser's first words.
	}
	target := p.refs.handles[first.Number-1]
	if target.doc.frame.doc != target.doc {
		return nil, sel, fmt.Errorf("%s was in a frame that has navigated; take a new snapshot", first.Value)
	}
	sel.Steps = slices.Clone(sel.Steps)
	sel.Steps[0].Number = target.node
	return target.doc, sel, nil
}

var errElementGone = errors.New("the page that held the element is gone")
