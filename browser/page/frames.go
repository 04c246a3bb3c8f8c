package page

import (
	"context"
	"time"

	"github.com/go-rod/rod/lib/proto"

	"reel/browser/devtools"
)

// frame is what the events have told about one frame. The page's lock guards it.
type frame struct {
	id     proto.PageFrameID
	parent *frame
	target *devtools.Target
	url    string
	name   string

	doc       *document // our world in the current document, once made
	pageWorld string    // the unique id of the page's own world
	linkedIn  *document // the parent's document that knows this frame's element

	requested time.Time              // when the page asked for a navigation that has not begun
	request   proto.NetworkRequestID // the request of a navigation that has not committed
	loader    proto.NetworkLoaderID

	asked     time.Time // when its latest navigation began
	setOut    time.Time // the same for the one that led to its document
	committed time.Time
	parsed    time.Time // DOMContentLoaded; zero before it
	loaded    bool
	painted   time.Time // when its latest document with content first showed that
}

// frame returns the frame with an id, adding it if it is new.
func (p *Page) frame(id proto.PageFrameID, target *devtools.Target) *frame {
	f := p.frames[id]
	if f == nil {
		f = &frame{id: id, target: target, parsed: time.Now(), loaded: true}
		p.frames[id] = f
	}
	return f
}

// HasFrame reports whether a frame is one of the tab's.
func (p *Page) HasFrame(id proto.PageFrameID) bool {
	return p.frameWith(id) != nil
}

// frameWith is the frame with an id, or nil once it has left.
func (p *Page) frameWith(id proto.PageFrameID) *frame {
	return locked(p, func() *frame { return p.frames[id] })
}

func (f *frame) moveTo(target *devtools.Target) {
	if f.target != target {
		f.target, f.doc, f.pageWorld = target, nil, ""
	}
}

func (f *frame) finishLoading() {
	if f.loaded = true; f.parsed.IsZero() {
		f.parsed = time.Now()
	}
}

func (p *Page) setParent(f *frame, parent proto.PageFrameID, target *devtools.Target) {
	if parent != "" && f != p.main {
		f.parent = p.frame(parent, target)
	}
}

func (p *Page) childrenOf(parent *frame) (children []*frame) {
	for _, f := range p.frames {
		if f.parent == parent {
			children = append(children, f)
		}
	}
	return children
}

func (p *Page) removeChildren(parent *frame) {
	for _, child := range p.childrenOf(parent) {
		p.removeFrame(child)
	}
}

func (p *Page) removeFrame(f *frame) {
	p.removeChildren(f)
	delete(p.frames, f.id)
	f.doc = nil
	p.traffic.forget(func(open *flight) bool { return open.frame == f.id })
}

func (p *Page) forgetTarget(target *devtools.Target) {
	delete(p.targets, target)
	p.traffic.forget(func(open *flight) bool { return open.target == target })
}

// onFrame handles an event about one frame under the page's lock.
func onFrame[E proto.Event](p *Page, target *devtools.Target, id func(E) proto.PageFrameID, handle func(*frame, E)) {
	devtools.On(target, func(e E) {
		p.update(func() {
			if f := p.frames[id(e)]; f != nil {
				handle(f, e)
			}
		})
	})
}

func (p *Page) watchFrames(target *devtools.Target) {
	devtools.On(target, func(e proto.PageFrameAttached) {
		p.update(func() {
			f := p.frame(e.FrameID, target)
			f.moveTo(target)
			p.setParent(f, e.ParentFrameID, target)
		})
	})
	devtools.On(target, func(e proto.PageFrameNavigated) {
		p.update(func() { p.commit(target, e.Frame) })
		p.host.Visited(p, e.Frame.URL)
	})
	onFrame(p, target, func(e proto.PageFrameDetached) proto.PageFrameID { return e.FrameID },
		func(f *frame, e proto.PageFrameDetached) {
			if e.Reason != proto.PageFrameDetachedReasonSwap { // A swap only moves it to another process.
				p.removeFrame(f)
			}
		})
	onFrame(p, target, func(e proto.PageFrameRequestedNavigation) proto.PageFrameID { return e.FrameID },
		func(f *frame, e proto.PageFrameRequestedNavigation) {
			if e.Disposition == proto.PageClientNavigationDispositionCurrentTab {
				f.requested = time.Now()
			}
		})
	onFrame(p, target, func(e proto.PageNavigatedWithinDocument) proto.PageFrameID { return e.FrameID },
		func(f *frame, e proto.PageNavigatedWithinDocument) {
			f.url, f.requested = e.URL, time.Time{}
			p.commits++
		})
	onFrame(p, target, func(e proto.PageFrameStoppedLoading) proto.PageFrameID { return e.FrameID },
		func(f *frame, _ proto.PageFrameStoppedLoading) { f.finishLoading() })
	onFrame(p, target, func(e proto.PageLifecycleEvent) proto.PageFrameID { return e.FrameID },
		func(f *frame, e proto.PageLifecycleEvent) {
			switch {
			case e.LoaderID != f.loader:
			case e.Name == "DOMContentLoaded":
				f.parsed = time.Now()
			case e.Name == "firstContentfulPaint":
				f.painted = time.Now()
			case e.Name == "load":
				f.finishLoading()
			}
		})
	p.watchWorlds(target)
}

func (p *Page) commit(target *devtools.Target, info *proto.PageFrame) {
	f := p.frame(info.ID, target)
	f.moveTo(target)
	p.setParent(f, info.ParentID, target)
	p.removeChildren(f)
	f.url, f.name, f.loader, f.setOut = addressOf(info), info.Name, info.LoaderID, f.asked
	f.requested, f.request, f.committed, f.parsed, f.loaded = time.Time{}, "", time.Now(), time.Time{}, false
	p.commits++
	p.traffic.forget(func(open *flight) bool { return open.frame == f.id && open.loader != f.loader })
	if f == p.main {
		p.crashed, p.current, p.refs = false, f, refTable{}
	}
}

func addressOf(info *proto.PageFrame) string {
	if info.UnreachableURL != "" {
		return info.UnreachableURL
	}
	return info.URL + info.URLFragment
}

// learnTree adds the frames that were there before we attached.
func (p *Page) learnTree(target *devtools.Target, reply *devtools.Reply) {
	var answer proto.PageGetFrameTreeResult
	if reply.Wait(context.Background(), &answer) != nil {
		return
	}
	var learn func(tree *proto.PageFrameTree)
	learn = func(tree *proto.PageFrameTree) {
		f := p.frame(tree.Frame.ID, target)
		p.setParent(f, tree.Frame.ParentID, target)
		if !f.committed.IsZero() {
			return // The events are newer.
		}
		if url := addressOf(tree.Frame); url != ":" { // Chromium's address for a tab that has none yet.
			f.url = url
		}
		f.name = tree.Frame.Name
		for _, child := range tree.ChildFrames {
			learn(child)
		}
	}
	p.update(func() { learn(answer.FrameTree) })
	p.host.Visited(p, answer.FrameTree.Frame.URL)
}
