package daemon

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"

	"reel/browser/command"
	"reel/browser/home"
	"reel/browser/live"
	"reel/browser/session"
	"reel/browser/wire"
)

const longestHeldText = 2 << 10

// keepFence serves a fence's keeper. The fence and its session end with the connection.
func (d *daemon) keepFence(ctx context.Context, conn io.Writer, reader io.Reader) {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	orders := make(chan live.FenceOrder)
	go func() {
		defer close(orders)
		defer cancel()
		for {
			var order live.FenceOrder
			if _, payload, err := wire.Read(reader); err != nil || json.Unmarshal(payload, &order) != nil {
				return
			}
			orders <- order
		}
	}()
	var name string
	var f *session.Fence
	defer func() {
		if f != nil {
			_ = d.sessions.Close([]string{name}) // It has no login to save.
			d.fences.Delete(name)
		}
	}()
	for order := range orders {
		var err error
		switch {
		case f == nil && order.Set == nil:
			err = errors.New("there is no fence yet")
		case f == nil:
			name, f, err = d.raiseFence(ctx, order)
		case order.Set != nil:
			f.Set(*order.Set)
		case order.Decide != 0:
			err = f.Decide(ctx, order.Decide, order.Allow)
		}
		payload, _ := json.Marshal(d.fenceAnswer(f, err))
		_ = wire.Write(conn, wire.Message, payload) // The reader learns of a keeper that has left.
	}
}

func (d *daemon) raiseFence(ctx context.Context, order live.FenceOrder) (string, *session.Fence, error) {
	name, err := (&command.Call{Env: order.Env}).SessionNamed(order.Set.Session)
	if err != nil {
		return "", nil, err
	}
	if name == home.Workbench {
		return "", nil, errors.New("the workbench's own session cannot be fenced")
	}
	f := session.NewFence(ctx, *order.Set)
	if _, taken := d.fences.LoadOrStore(name, f); taken {
		return "", nil, fmt.Errorf("session %s has a fence already", name)
	}
	if d.sessions.Find(name) != nil {
		d.fences.Delete(name)
		return "", nil, fmt.Errorf("session %s is open already, and a fence must be there from the start", name)
	}
	return name, f, nil
}

func (d *daemon) fenceAnswer(f *session.Fence, err error) live.FenceAnswer {
	if err != nil {
		return live.FenceAnswer{Error: err.Error()}
	}
	held := f.Held()
	for i := range held {
		held[i].URL = shorten(&d.sessions.Secrets, held[i].URL, longestHeldText)
		held[i].Body = shorten(&d.sessions.Secrets, held[i].Body, longestHeldText)
	}
	return live.FenceAnswer{Held: held}
}

// fenceOf is the fence of a call's session, or nil. It takes from the call the settings that a fence rules out.
func (d *daemon) fenceOf(c *command.Call) (*session.Fence, error) {
	if f, ok := d.fences.Load(string(c.Settings.Session)); ok {
		c.Settings.ForgetLogins()
		return f.(*session.Fence), nil
	}
	if c.Getenv(live.FencedVariable) != "" {
		return nil, fmt.Errorf("session %s has no fence, and %s allows only sessions that have one", c.Settings.Session, live.FencedVariable)
	}
	return nil, nil
}

// optionsFor is what a call asks of its session's browser, within the session's fence if it has one.
func (d *daemon) optionsFor(c *command.Call) (session.Options, error) {
	connects := c.Settings.Endpoint != "" // Only `connect` sets it again after execute.
	f, err := d.fenceOf(c)
	if err != nil {
		return session.Options{}, err
	}
	if f != nil && connects {
		return session.Options{}, errors.New("a fenced session cannot attach to another browser")
	}
	options, err := c.SessionOptions()
	if options.Fence = f; f != nil {
		options.IdleTimeout = 0 // A person may think for long, and the fence's end closes it.
	}
	return options, err
}
