package devtools

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"sync"

	"github.com/go-rod/rod/lib/cdp"
	"github.com/go-rod/rod/lib/proto"
)

// Target is the browser, or a tab, frame or worker that we are attached to.
type Target struct {
	conn    *Conn
	session proto.TargetSessionID
	life    context.Context
	end     context.CancelCauseFunc

	mu       sync.Mutex
	handlers map[string]func(json.RawMessage)
}

func (c *Conn) newTarget(parent context.Context, session proto.TargetSessionID) *Target {
	t := &Target{conn: c, session: session, handlers: map[string]func(json.RawMessage){}}
	t.life, t.end = context.WithCancelCause(parent)
	c.targets.Store(session, t)
	context.AfterFunc(t.life, func() {
		c.targets.Delete(session)
		t.mu.Lock()
		defer t.mu.Unlock()
		t.handlers = map[string]func(json.RawMessage){} // A logged request keeps its target, and would keep the whole page through these.
	})
	On(t, func(e proto.TargetDetachedFromTarget) {
		if child, ok := c.targets.Load(e.SessionID); ok {
			child.(*Target).end(ErrDetached)
		}
	})
	return t
}

// Child is the target behind a session that t has attached.
func (t *Target) Child(session proto.TargetSessionID) *Target {
	return t.conn.newTarget(t.life, session)
}

// Done is closed when the target is gone.
func (t *Target) Done() <-chan struct{} { return t.life.Done() }

// Err says why the target is gone, or is nil.
func (t *Target) Err() error { return context.Cause(t.life) }

// AfterEnd calls f in its own goroutine once the target is gone.
func (t *Target) AfterEnd(f func()) { context.AfterFunc(t.life, f) }

// On sets the one handler of an event. Handlers run on the connection's reader, in order:
// they may Start a call, but must not wait for one.
func On[E proto.Event](t *Target, handle func(E)) {
	var zero E
	t.mu.Lock()
	defer t.mu.Unlock()
	t.handlers[zero.ProtoEvent()] = func(params json.RawMessage) {
		var event E
		// A field that a newer browser has retyped is skipped; the rest of the event still counts.
		err := json.Unmarshal(params, &event)
		if _, retyped := errors.AsType[*json.UnmarshalTypeError](err); err == nil || retyped {
			handle(event)
		}
	}
}

func (t *Target) dispatch(event cdp.Event) {
	t.mu.Lock()
	handle := t.handlers[event.Method]
	t.mu.Unlock()
	if handle != nil {
		handle(event.Params)
	}
}

// Reply is the answer to a call, once it comes.
type Reply struct {
	done chan struct{}
	data []byte
	err  error
}

// Start sends a request without waiting. Requests reach the browser in the order that they start.
func (t *Target) Start(request proto.Request) *Reply {
	reply := &Reply{done: make(chan struct{})}
	params, err := json.Marshal(request)
	if len(params) > largestRequest {
		err = errLargeRequest
	}
	if reply.err = errors.Join(err, t.Err()); reply.err != nil {
		close(reply.done)
		return reply
	}
	t.conn.sending.Lock()
	go func() {
		defer close(reply.done)
		reply.data, reply.err = t.conn.client.Call(t.life, string(t.session), request.ProtoReq(), json.RawMessage(params))
		var refusal *cdp.Error
		switch {
		case errors.As(reply.err, &refusal) && refusal.Code == tooLarge:
			reply.err = errLargeAnswer
		case refusal != nil:
			reply.err = &Error{Method: request.ProtoReq(), Message: refusal.Message, Data: refusal.Data}
		case reply.err != nil && t.Err() != nil:
			reply.err = t.Err()
		case reply.err != nil:
			reply.err = ErrBrowserGone
		}
	}()
	return reply
}

// Call sends a request and decodes its answer into result, which may be nil.
func (t *Target) Call(ctx context.Context, request proto.Request, result any) error {
	if t == t.conn.Browser {
		var cancel context.CancelFunc
		ctx, cancel = context.WithTimeoutCause(ctx, browserPatience, ErrFrozen)
		defer cancel()
	}
	return t.Start(request).Wait(ctx, result)
}

// Done is closed when Wait would not block.
func (r *Reply) Done() <-chan struct{} { return r.done }

// Wait decodes the answer into result, which may be nil.
func (r *Reply) Wait(ctx context.Context, result any) error {
	select {
	case <-r.done:
	case <-ctx.Done():
		return context.Cause(ctx)
	}
	if r.err != nil || result == nil {
		return r.err
	}
	return json.Unmarshal(r.data, result)
}

// Error is the browser's refusal of a request.
type Error struct{ Method, Message, Data string }

func (e *Error) Error() string {
	if e.Data != "" {
		return fmt.Sprintf("the browser refused %s: %s (%s)", e.Method, e.Message, e.Data)
	}
	return fmt.Sprintf("the browser refused %s: %s", e.Method, e.Message)
}

// Params are the parameters of a Raw request.
type Params map[string]any

// Raw is a request that rod's types lack, or lack a field of.
type Raw struct {
	Method string
	Params Params
}

// ProtoReq implements proto.Request.
func (r Raw) ProtoReq() string { return r.Method }

// MarshalJSON gives the parameters alone.
func (r Raw) MarshalJSON() ([]byte, error) {
	if r.Params == nil {
		return []byte("{}"), nil
	}
	return json.Marshal(r.Params)
}
