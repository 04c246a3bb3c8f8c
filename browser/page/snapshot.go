package page

import (
	"context"
	"strconv"
	"strings"
	"sync"
	"time"

	"github.com/go-rod/rod/lib/proto"

	"reel/browser/devtools"
	"reel/browser/selector"
)

// SnapshotOptions say what a snapshot covers.
type SnapshotOptions struct {
	Interactive bool              `json:"interactive"`
	URLs        bool              `json:"urls"`
	Assign      bool              `json:"assigning"` // whether its refs become the tab's
	Listeners   bool              `json:"-"`         // whether a click listener alone makes an element interactive
	Scope       selector.Selector `json:"-"`
	WholePage   bool              `json:"-"` // whatever the current frame
}

// Node is one line of a snapshot.
type Node struct {
	Depth, Ref                                    int
	Role, Name, States, Hint, Value, Context, URL string

	handle handle
	frame  proto.PageFrameID
}

// Selector names the node's element without using its ref.
func (n Node) Selector() selector.Selector { return n.handle.selector() }

// Snapshot lists the page's elements in document order, frames included.
func (p *Page) Snapshot(ctx context.Context, options SnapshotOptions) (nodes []Node, err error) {
	err = p.onElement(ctx, options.Scope, ActionTimeout, func(ctx context.Context, d *document, scope selector.Selector) (err error) {
		if options.WholePage {
			if d, err = p.documentOf(ctx, p.main); err != nil {
				return err
			}
		}
		if nodes, err = d.snapshot(ctx, scope, options); err != nil {
			return err
		}
		p.mu.Lock()
		defer p.mu.Unlock()
		if d.frame.doc != d {
			return errReplaced
		}
		p.refs.number(nodes, options.Assign)
		return nil
	})
	return nodes, err
}

func (d *document) snapshot(ctx context.Context, scope selector.Selector, options SnapshotOptions) ([]Node, error) {
	if err := d.linkFrames(ctx); err != nil {
		return nil, err
	}
	if options.Listeners {
		if err := d.adoptListeners(ctx); err != nil {
			return nil, err
		}
	}
	take := func() *devtools.Reply {
		if scope.IsZero() {
			return d.start("snapshot", options)
		}
		return d.start("snapshotOf", scope, options)
	}
	// Closed roots are rare, so the snapshot does not wait for the search; it is taken again if there are any.
	search, reply := d.startRootSearch(), take()
	found, err := d.adoptClosedRoots(ctx, search)
	if err != nil {
		return nil, err
	}
	if found {
		reply = take()
	}
	var lines string
	if err := d.finish(ctx, reply, &lines); err != nil {
		return nil, err
	}
	return d.page.withFrames(ctx, d.parseNodes(lines), options), nil
}

// parseNodes reads the lines of inpage/src/snapshot.ts.
func (d *document) parseNodes(lines string) []Node {
	nodes := make([]Node, 0, strings.Count(lines, "\n")+1)
	for line := range strings.Lines(lines) {
		line = strings.TrimSuffix(line, "\n")
		next := func() (field string) {
			field, line, _ = strings.Cut(line, "\t")
			return field
		}
		depth, _ := strconv.Atoi(next())
		id, _ := strconv.Atoi(next())
		nodes = append(nodes, Node{
			Depth: depth, handle: handle{d, id},
			Role: next(), Name: next(), States: next(), Hint: next(), Value: next(), Context: next(), URL: next(),
			frame: proto.PageFrameID(next()),
		})
	}
	return nodes
}

// A frame that is stuck, such as a broken advertisement, must not hold up the rest of the page.
const frameTimeout = 3 * time.Second

// withFrames puts each frame's nodes under its element. Frames are asked in parallel.
func (p *Page) withFrames(ctx context.Context, nodes []Node, options SnapshotOptions) []Node {
	inner := map[int]*[]Node{}
	var asking sync.WaitGroup
	for i, node := range nodes {
		if node.frame == "" {
			continue
		}
		content := new([]Node)
		inner[i] = content
		asking.Go(func() {
			var err error
			if *content, err = p.frameSnapshot(ctx, node.frame, options); err != nil {
				nodes[i].Hint = "(not ready)"
			}
		})
	}
	asking.Wait()
	if len(inner) == 0 {
		return nodes
	}
	var all []Node
	for i, node := range nodes {
		if all = append(all, node); inner[i] != nil {
			for _, child := range *inner[i] {
				child.Depth += node.Depth + 1
				all = append(all, child)
			}
		}
	}
	return all
}

func (p *Page) frameSnapshot(ctx context.Context, id proto.PageFrameID, options SnapshotOptions) (nodes []Node, err error) {
	f := p.frameWith(id)
	if f == nil {
		return nil, errFrameGone
	}
	if locked(p, func() bool { return f.target != f.parent.target || f.request != "" }) {
		var cancel context.CancelFunc
		ctx, cancel = context.WithTimeout(ctx, frameTimeout)
		defer cancel()
	}
	err = p.retry(ctx, frameTimeout, func(ctx context.Context) error {
		if err := p.settleFrame(ctx, f, 0); err != nil {
			return err
		}
		d, err := p.documentOf(ctx, f)
		if err == nil {
			nodes, err = d.snapshot(ctx, noElement, options)
		}
		return err
	})
	return nodes, err
}
