package client

import (
	"bufio"
	"context"
	"encoding/json"
	"net"

	"reel/browser/live"
	"reel/browser/wire"
)

// Watcher is a live view of one session. It keeps the daemon running, but opens no browser.
type Watcher struct {
	conn   net.Conn
	reader *bufio.Reader
}

// Watch opens a view that lasts until ctx ends or the daemon does.
func (c Client) Watch(ctx context.Context, session string) (*Watcher, error) {
	conn, err := c.connect(ctx)
	if err != nil {
		return nil, err
	}
	context.AfterFunc(ctx, func() { _ = conn.Close() })
	return &Watcher{conn, bufio.NewReaderSize(conn, 64<<10)}, wire.Write(conn, wire.Watch, []byte(session))
}

// Next waits for an update. After an error the view is over.
func (w *Watcher) Next() (live.Update, error) {
	var update live.Update
	_, payload, err := wire.Read(w.reader)
	if err == nil {
		err = json.Unmarshal(payload, &update)
	}
	if err == nil && update.Frame != nil {
		_, update.Frame.JPEG, err = wire.Read(w.reader)
	}
	if err != nil {
		_ = w.conn.Close()
	}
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
