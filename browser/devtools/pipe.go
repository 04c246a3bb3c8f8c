package devtools

import (
	"bufio"
	"bytes"
	"errors"
	"os"
	"time"
)

// Pipe is the transport of --remote-debugging-pipe: JSON messages, each ended by a NUL.
type Pipe struct {
	in, out *os.File
	reader  *bufio.Reader
}

// NewPipe reads the browser's messages from in and writes ours to out.
func NewPipe(in, out *os.File) *Pipe {
	return &Pipe{in: in, out: out, reader: bufio.NewReaderSize(in, 256<<10)}
}

// Send writes one message. Half a message would garble the rest, so a failure ends the connection.
func (p *Pipe) Send(message []byte) error {
	_ = p.out.SetWriteDeadline(time.Now().Add(30 * time.Second))
	_, err := p.out.Write(append(message, 0))
	if err != nil {
		_ = p.Close()
	}
	return err
}

// Read returns the next message, or the stand-in for one that is too large to hold.
func (p *Pipe) Read() ([]byte, error) {
	var pieces [][]byte
	size, err := 0, bufio.ErrBufferFull
	for errors.Is(err, bufio.ErrBufferFull) {
		var piece []byte
		piece, err = p.reader.ReadSlice(0)
		if size += len(piece); size <= largestMessage {
			pieces = append(pieces, bytes.Clone(piece))
		}
	}
	switch {
	case err != nil:
		return nil, err
	case size > largestMessage:
		return standIn(pieces[0]), nil
	case len(pieces) == 1:
		return pieces[0][:size-1], nil
	}
	return bytes.Join(pieces, nil)[:size-1], nil
}

// Close makes the browser exit.
func (p *Pipe) Close() error { return errors.Join(p.out.Close(), p.in.Close()) }
