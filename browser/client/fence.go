package client

import (
	"context"
	"encoding/json"
	"errors"
	"net"
	"os"
	"time"

	"reel/browser/live"
	"reel/browser/wire"
)

// Fence keeps a fence around one session. It keeps the daemon running. Any goroutine may call its methods.
type Fence struct {
	stream
	turn    chan struct{} // holds a token from an order until its answer
	answers chan live.FenceAnswer
	ended   chan struct{}
}

var errFenceGone = errors.New("the session's fence has ended, and the session with it")

// Fence fences a session that is not open yet, until ctx ends or Close. Either closes the session.
func (c Client) Fence(ctx context.Context, rules live.Fence) (*Fence, error) {
	s, err := c.open(ctx, wire.Fence, nil)
	if err != nil {
		return nil, err
	}
	f := &Fence{stream: s, turn: make(chan struct{}, 1), answers: make(chan live.FenceAnswer, 1), ended: make(chan struct{})}
	go f.listen()
	if _, err := f.ask(ctx, live.FenceOrder{Set: &rules, Env: append(os.Environ(), c.Env...)}); err != nil {
		_ = s.conn.Close()
		return nil, err
	}
	return f, nil
}

func (f *Fence) listen() {
	defer close(f.ended)
	for {
		var answer live.FenceAnswer
		if f.next(&answer, func() *live.Frame { return nil }) != nil {
			return
		}
		f.answers <- answer
	}
}

func (f *Fence) ask(ctx context.Context, order live.FenceOrder) ([]live.Hold, error) {
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	select {
	case f.turn <- struct{}{}:
	case <-ctx.Done():
		return nil, ctx.Err()
	}
	answered := make(chan live.FenceAnswer, 1)
	go func() { // It takes the answer even if the caller has left, so that the next one gets its own.
		defer func() { <-f.turn }()
		payload, _ := json.Marshal(order)
		if wire.Write(f.conn, wire.Message, payload) != nil {
			_ = f.conn.Close()
		}
		select {
		case answer := <-f.answers:
			answered <- answer
		case <-f.ended:
			close(answered)
		}
	}()
	select {
	case answer, ok := <-answered:
		if !ok {
			return nil, errFenceGone
		} else if answer.Error != "" {
			return nil, errors.New(answer.Error)
		}
		return answer.Held, nil
	case <-ctx.Done():
		return nil, ctx.Err()
	}
}

// Set replaces the rules, for the same session. What is held already still waits for Decide.
func (f *Fence) Set(ctx context.Context, rules live.Fence) error {
	_, err := f.ask(ctx, live.FenceOrder{Set: &rules})
	return err
}

// Held lists the requests that wait, oldest first.
func (f *Fence) Held(ctx context.Context) ([]live.Hold, error) { return f.ask(ctx, live.FenceOrder{}) }

// Decide sends a held request or drops it. One that needs a second consent is held again, under a new id. One that
// its page has given up meanwhile is only forgotten.
func (f *Fence) Decide(ctx context.Context, id int, allow bool) error {
	_, err := f.ask(ctx, live.FenceOrder{Decide: id, Allow: allow})
	return err
}

// Close drops what is held, and returns once the session is closed.
func (f *Fence) Close() error {
	defer f.conn.Close()
	_ = f.conn.(*net.UnixConn).CloseWrite() // It fails only if the fence has ended.
	select {
	case <-f.ended:
		return nil
	case <-time.After(30 * time.Second):
		return errors.New("the daemon did not close the fenced session within 30 s")
	}
}
