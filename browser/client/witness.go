package client

import (
	"context"
	"encoding/json"
	"errors"
	"io"
	"os"
	"path/filepath"

	"reel/browser/live"
	"reel/browser/wire"
)

// Witness is a stream of the evidence of one run. It keeps the daemon running.
type Witness struct{ stream }

// Witness opens a stream that lasts until ctx ends, and returns once it can miss no command.
func (c Client) Witness(ctx context.Context, request live.Witness) (*Witness, error) {
	payload, _ := json.Marshal(request)
	s, err := c.open(ctx, wire.Witness, payload)
	if err == nil {
		_, _, err = wire.Read(s.reader)
	}
	return &Witness{s}, err
}

// Next waits for evidence. After an error the stream is over.
func (w *Witness) Next() (live.Evidence, error) {
	var evidence live.Evidence
	err := w.next(&evidence, func() *live.Frame { return evidence.Frame })
	return evidence, err
}

// Finish asks for the rest of the evidence, after which the stream ends.
func (w *Witness) Finish(ending live.Ending) error {
	payload, _ := json.Marshal(ending)
	return wire.Write(w.conn, wire.Message, payload)
}

// Secrets lists the passwords that the daemon knows at this moment, and the cookies and credentials of the client's session.
// They must not be shown or stored.
func (c Client) Secrets(ctx context.Context) ([]string, error) {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	dir, _ := filepath.Abs(c.Dir)
	witness, err := c.Witness(ctx, live.Witness{Caller: &live.Caller{Dir: dir, Env: append(os.Environ(), c.Env...)}})
	if err == nil {
		err = witness.Finish(live.Ending{})
	}
	if err != nil {
		return nil, err
	}
	var secrets []string
	for {
		evidence, err := witness.Next()
		if errors.Is(err, io.EOF) {
			return secrets, nil
		} else if err != nil {
			return nil, err
		}
		secrets = evidence.Secrets
	}
}
