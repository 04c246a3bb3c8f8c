// Package devtools carries the Chrome DevTools Protocol with rod's client, and adds what an engine
// needs on top: calls that keep their order, and events handled before any reply that follows them.
package devtools

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"io"
	"sync"
	"sync/atomic"

	"github.com/go-rod/rod/lib/cdp"
	"github.com/go-rod/rod/lib/proto"
)

// Why a target no longer answers.
var (
	ErrBrowserGone = errors.New("the browser has ended")
	ErrDetached    = errors.New("the tab or frame has closed")
)

// Transport moves whole protocol messages.
type Transport interface {
	cdp.WebSocketable
	io.Closer
}

// Conn is a connection to one browser.
type Conn struct {
	Browser *Target

	transport Transport
	client    *cdp.Client
	sending   sync.Mutex // held from Start until the message is written
	targets   sync.Map   // proto.TargetSessionID to *Target

	diverted   sync.Map // proto.TargetSessionID to its receiver
	diversions atomic.Int32
}

// Open starts talking over transport.
func Open(transport Transport) *Conn {
	conn := &Conn{transport: transport}
	conn.Browser = conn.newTarget(context.Background(), "")
	conn.client = cdp.New().Start((*router)(conn))
	return conn
}

// Close hangs up.
func (c *Conn) Close() {
	c.Browser.end(ErrBrowserGone)
	_ = c.transport.Close()
}

// router stands between the transport and rod's client, and keeps the events for itself.
type router Conn

func (r *router) Send(message []byte) error {
	defer r.sending.Unlock()
	return r.transport.Send(message)
}

func (r *router) Read() ([]byte, error) {
	for {
		message, err := r.transport.Read()
		if err != nil {
			r.Browser.end(ErrBrowserGone)
			return nil, ErrBrowserGone
		}
		if r.divert(message) {
			continue
		}
		// rod's client would wait for ever to pass on a message with no id, such as the refusal of an unreadable request.
		if id, isReply := bytes.CutPrefix(message, []byte(`{"id":`)); isReply && !bytes.HasPrefix(id, []byte("0")) {
			return message, nil
		}
		var event struct {
			cdp.Event
			ID int
		}
		if json.Unmarshal(message, &event) != nil {
			continue
		}
		if event.ID != 0 {
			return message, nil
		}
		if target, ok := r.targets.Load(proto.TargetSessionID(event.SessionID)); ok {
			target.(*Target).dispatch(event.Event)
		}
	}
}
