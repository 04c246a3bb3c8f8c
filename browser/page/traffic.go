package page

import (
	"maps"
	"net/http"
	"strings"
	"time"

	"github.com/go-rod/rod/lib/proto"

	"reel/browser/devtools"
)

const (
	quietWindow = 500 * time.Millisecond
	// A response that the page never reads to its end is never reported as finished.
	abandonedAfter = 5 * time.Second
)

var enableNetwork = proto.NetworkEnable{MaxPostDataSize: new(64 << 10)}

// flight is a request that has not finished.
type flight struct {
	submits  bool // whether it changes something on the server
	url      string
	frame    proto.PageFrameID
	loader   proto.NetworkLoaderID
	target   *devtools.Target
	began    time.Time
	lastData time.Time // zero until the response begins
}

// traffic knows at all times whether the page is waiting for the network. The page's lock guards it.
type traffic struct {
	open map[proto.NetworkRequestID]*flight
	last time.Time // the latest request, response or action
}

func (t *traffic) forget(gone func(*flight) bool) {
	maps.DeleteFunc(t.open, func(_ proto.NetworkRequestID, open *flight) bool { return gone(open) })
}

func (t *traffic) isIdle() (bool, time.Duration) {
	until := t.last.Add(quietWindow)
	for _, open := range t.open {
		if open.lastData.IsZero() {
			return false, 0
		}
		if abandoned := open.lastData.Add(abandonedAfter); abandoned.After(until) {
			until = abandoned
		}
	}
	left := time.Until(until)
	return left <= 0, left
}

// isBusy also holds just after a response, while the page draws it.
func (t *traffic) isBusy() bool {
	idle, _ := t.isIdle()
	return !idle
}

func (t *traffic) describe() string {
	var urls []string
	for _, open := range t.open {
		if len(urls) < 5 {
			urls = append(urls, "\n  still loading "+open.url)
		}
	}
	return strings.Join(urls, "")
}

// The events keep only what Reel reads: a page may send thousands.
type (
	requestSent struct {
		RequestID proto.NetworkRequestID
		LoaderID  proto.NetworkLoaderID
		FrameID   proto.PageFrameID
		Type      string
		WallTime  float64
		Request   struct {
			URL, Method, PostData string
			Headers               map[string]string
		}
		RedirectResponse *Response
	}
	responseReceived struct {
		RequestID proto.NetworkRequestID
		Response  Response
	}
)

func (requestSent) ProtoEvent() string      { return "Network.requestWillBeSent" }
func (responseReceived) ProtoEvent() string { return "Network.responseReceived" }

// onTraffic changes what is in flight. Viewers hear of it only when a navigation begins or ends.
func (p *Page) onTraffic(change func()) {
	p.mu.Lock()
	before := p.main.request
	change()
	navigated := before != p.main.request
	p.mu.Unlock()
	if p.changed.Notify(); navigated {
		p.host.Changed.Notify()
	}
}

func (p *Page) watchTraffic(target *devtools.Target) {
	log := p.host.Log
	devtools.On(target, func(e requestSent) {
		if strings.HasPrefix(e.Request.URL, "data:") {
			return
		}
		log.requestSent(target, e)
		p.onTraffic(func() { p.beginFlight(target, e) })
	})
	devtools.On(target, func(e responseReceived) {
		log.responseReceived(target, e)
		p.noteChallenge(e)
		p.onTraffic(func() {
			if open := p.traffic.open[e.RequestID]; e.Response.MIMEType == "text/event-stream" {
				delete(p.traffic.open, e.RequestID)
			} else if open != nil {
				open.lastData = time.Now()
			}
		})
	})
	devtools.On(target, func(e proto.NetworkDataReceived) {
		p.mu.Lock()
		defer p.mu.Unlock()
		if open := p.traffic.open[e.RequestID]; open != nil {
			open.lastData = time.Now()
		}
	})
	devtools.On(target, func(e proto.NetworkLoadingFinished) {
		log.requestEnded(target, e.RequestID, e.EncodedDataLength, "")
		p.onTraffic(func() { p.endFlight(e.RequestID, false) })
	})
	devtools.On(target, func(e proto.NetworkLoadingFailed) {
		log.requestEnded(target, e.RequestID, 0, e.ErrorText)
		p.onTraffic(func() { p.endFlight(e.RequestID, e.Canceled) })
	})
}

func (p *Page) beginFlight(target *devtools.Target, e requestSent) {
	if e.Type == "EventSource" || e.Type == "Media" { // These stay open by design.
		return
	}
	p.traffic.last = time.Now()
	p.traffic.open[e.RequestID] = &flight{submits: e.Request.Method != http.MethodGet, url: e.Request.URL, began: time.Now(), frame: e.FrameID, loader: e.LoaderID, target: target}
	if f := p.frames[e.FrameID]; f != nil && e.Type == "Document" && e.LoaderID != f.loader {
		f.request, f.requested, f.asked = e.RequestID, time.Time{}, time.Now()
		if f == p.main {
			p.challenge = nil
		}
	}
}

func (p *Page) endFlight(id proto.NetworkRequestID, cancelled bool) {
	open := p.traffic.open[id]
	if open == nil {
		return
	}
	delete(p.traffic.open, id)
	p.traffic.last = time.Now()
	if f := p.frames[open.frame]; f != nil && f.request == id {
		if f.request = ""; !cancelled {
			f.requested = time.Now() // The document, or an error page, is about to commit.
		}
	}
}
