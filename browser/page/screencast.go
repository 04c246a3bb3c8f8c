package page

import (
	"context"
	"sync"
	"time"

	"github.com/go-rod/rod/lib/proto"

	"reel/browser/devtools"
	"reel/browser/live"
	"reel/browser/signal"
)

// How long the browser goes on drawing after a viewer has taken its frame.
const (
	castLinger  = 500 * time.Millisecond
	spareLinger = 2 * time.Millisecond
)

// screencast runs while somebody waits for a frame, and keeps only the newest.
type screencast struct {
	mu        sync.Mutex
	waiting   int
	running   bool
	width     int // of the frames at most: the widest that was asked for since it started
	idle      *time.Timer
	lingers   time.Time // until
	newest    *live.Frame
	startedOn int64 // when the document arrived that was there as it started
	unacked   []int
	arrived   signal.Change
}

type castFrame struct {
	Data      []byte
	SessionID int
	Metadata  struct{ DeviceWidth, DeviceHeight, PageScaleFactor, ScrollOffsetX, ScrollOffsetY float64 }
}

func (castFrame) ProtoEvent() string { return "Page.screencastFrame" }

func (p *Page) watchScreencast() {
	cast := &p.cast
	devtools.On(p.target, func(e castFrame) {
		view := live.View{Arrived: p.Arrived(), Scroll: [2]float64{e.Metadata.ScrollOffsetX, e.Metadata.ScrollOffsetY}}
		cast.mu.Lock()
		defer cast.mu.Unlock()
		if !cast.running {
			return
		}
		// The first frame is what was already drawn, even if another document has just come.
		if cast.newest == nil && time.Now().UnixMilli() < view.Arrived+live.Handover {
			view.Arrived = cast.startedOn
		}
		scale := e.Metadata.PageScaleFactor
		if scale <= 0 {
			scale = 1
		}
		cast.newest = &live.Frame{
			Width: e.Metadata.DeviceWidth / scale, Height: e.Metadata.DeviceHeight / scale,
			View: view, JPEG: e.Data, Time: time.Now().UnixMilli(),
		}
		if cast.unacked = append(cast.unacked, e.SessionID); cast.waiting > 0 {
			p.acknowledge()
		}
		cast.arrived.Notify()
	})
}

// acknowledge lets the browser draw more. Holding back is what paces it to the viewers.
func (p *Page) acknowledge() {
	for _, id := range p.cast.unacked {
		p.target.Start(proto.PageScreencastFrameAck{SessionID: id})
	}
	p.cast.unacked = nil
}

// FullWidth asks for frames that are not scaled down.
const FullWidth = 1 << 14

// WidenFrames makes frames from now on as wide as a viewer needs. Smaller ones arrive in half the time.
func (p *Page) WidenFrames(width int) {
	p.cast.mu.Lock()
	defer p.cast.mu.Unlock()
	p.widen(width)
}

func (p *Page) widen(width int) {
	cast := &p.cast
	if width <= cast.width {
		return
	}
	if cast.width = width; cast.running {
		cast.newest, cast.unacked = nil, nil
		go p.startScreencast()
	}
}

// NextFrame waits for a frame other than seen, which the browser may scale down to width.
func (p *Page) NextFrame(ctx context.Context, seen *live.Frame, width int) (*live.Frame, error) {
	return p.nextFrame(ctx, seen, width, castLinger)
}

// SpareFrame is NextFrame for a caller that wants few: the browser stops capturing unless it asks again at once.
func (p *Page) SpareFrame(ctx context.Context, seen *live.Frame, width int) (*live.Frame, error) {
	return p.nextFrame(ctx, seen, width, spareLinger)
}

func (p *Page) nextFrame(ctx context.Context, seen *live.Frame, width int, linger time.Duration) (*live.Frame, error) {
	cast := &p.cast
	p.addViewer(width)
	defer p.removeViewer(linger)
	for {
		arrived := cast.arrived.Next()
		cast.mu.Lock()
		newest := cast.newest
		cast.mu.Unlock()
		if newest != nil && newest != seen {
			return newest, nil
		}
		select {
		case <-arrived:
		case <-p.target.Done():
			return nil, p.target.Err()
		case <-ctx.Done():
			return nil, context.Cause(ctx)
		}
	}
}

func (p *Page) addViewer(width int) {
	cast := &p.cast
	cast.mu.Lock()
	defer cast.mu.Unlock()
	cast.waiting++
	p.widen(width)
	p.acknowledge()
	if !cast.running {
		cast.running = true
		go p.startScreencast()
	}
}

func (p *Page) removeViewer(linger time.Duration) {
	cast := &p.cast
	cast.mu.Lock()
	defer cast.mu.Unlock()
	cast.waiting--
	linger = max(linger, time.Until(cast.lingers))
	if cast.lingers = time.Now().Add(linger); cast.idle != nil {
		cast.idle.Stop()
	}
	cast.idle = time.AfterFunc(linger, p.stopScreencast)
}

// startScreencast keeps trying, since the browser refuses while one document replaces another.
func (p *Page) startScreencast() {
	for {
		arrived := p.Arrived()
		p.cast.mu.Lock()
		if !p.cast.running {
			p.cast.mu.Unlock()
			return
		}
		p.cast.startedOn = arrived
		p.target.Start(proto.PageStopScreencast{}) // One that runs keeps its size.
		// Without sendLastFrame, the last frame of a burst is lost whenever acknowledgements are late.
		reply := p.target.Start(devtools.Raw{Method: "Page.startScreencast", Params: devtools.Params{
			"format": "jpeg", "quality": 85, "maxWidth": p.cast.width, "sendLastFrame": true,
		}})
		p.cast.mu.Unlock()
		if !isRefusal(reply.Wait(context.Background(), nil)) {
			return
		}
		time.Sleep(50 * time.Millisecond)
	}
}

func (p *Page) stopScreencast() {
	cast := &p.cast
	cast.mu.Lock()
	defer cast.mu.Unlock()
	if cast.running && cast.waiting == 0 {
		cast.running, cast.newest, cast.unacked, cast.width = false, nil, nil, 0
		p.target.Start(proto.PageStopScreencast{})
	}
}
