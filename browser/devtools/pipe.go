package devtools

import (
	"bufio"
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

// Read returns the next message.
func (p *Pipe) Read() ([]byte, error) {
	message, err := p.reader.ReadBytes(0)
	if err != nil {
		return nil, err
	}
	return message[:len(message)-1], nil
}

// Close makes the browser exit.
func (p *Pipe) Close() error { return errors.Join(p.out.Close(), p.in.Close()) }
