package client

import (
	"bufio"
	"context"
	"encoding/json"
	"net"

	"reel/browser/live"
	"reel/browser/wire"
)

// stream is a connection on which the daemon sends messages.
type stream struct {
	conn   net.Conn
	reader *bufio.Reader
}

func (c Client) open(ctx context.Context, kind wire.Kind, payload []byte) (stream, error) {
	conn, err := c.connect(ctx)
	if err != nil {
		return stream{}, err
	}
	context.AfterFunc(ctx, func() { _ = conn.Close() })
	return stream{conn, bufio.NewReaderSize(conn, 64<<10)}, wire.Write(conn, kind, payload)
}

// next decodes a message, and after it the image of its frame if it has one.
func (s stream) next(message any, frame func() *live.Frame) error {
	_, payload, err := wire.Read(s.reader)
	if err == nil {
		err = json.Unmarshal(payload, message)
	}
	if err == nil && frame() != nil {
		_, frame().JPEG, err = wire.Read(s.reader)
	}
	if err != nil {
		_ = s.conn.Close()
	}
	return err
}

// Watcher is a live view of one session. It keeps the daemon running, but opens no browser.
type Watcher struct{ stream }

// Watch opens a view that lasts until ctx ends or the daemon does.
func (c Client) Watch(ctx context.Context, session string) (*Watcher, error) {
	s, err := c.open(ctx, wire.Watch, []byte(session))
	return &Watcher{s}, err
}

// Next waits for an update. After an error the view is over.
func (w *Watcher) Next() (live.Update, error) {
	var update live.Update
	err := w.next(&update, func() *live.Frame { return update.Frame })
	return update, err
}

// Send passes a control to the daemon. Any goroutine may call it.
func (w *Watcher) Send(control live.Control) error {
	payload, err := json.Marshal(control)
	if err != nil {
		return err
	}
	return wire.Write(w.conn, wire.Message, payload)
}
