// Package wire is the framing between the daemon and its clients.
//
// Package early uses it, so it imports nothing that needs the unicode tables.
package wire

import (
	"errors"
	"io"
)

// Version changes whenever an older daemon could misread a newer client.
const Version = "1"

// Kind says what a frame holds.
type Kind byte

// The kinds of frame. The daemon speaks first, so a client knows that it is awake before asking anything of it.
const (
	Hello     Kind = 'H' // daemon: its Greeting
	Call      Kind = 'C' // client: a Request
	Stdout    Kind = 'O' // daemon: output of the call
	Stderr    Kind = 'E' // daemon: error output of the call
	WantStdin Kind = 'W' // daemon: the command reads its standard input
	Stdin     Kind = 'I' // client: all of that input
	Ask       Kind = 'A' // daemon: a question for whoever is at the terminal; Stdin answers it
	Drawn     Kind = 'D' // daemon: the path of a picture that the call wrote
	Exit      Kind = 'X' // daemon: the exit status, one byte
	NotMine   Kind = 'N' // daemon: the command runs in the client, or in another namespace
	Watch     Kind = 'V' // client: a session's name; the connection becomes a live view
	Witness   Kind = 'R' // client: a live.Witness; the connection becomes a run's evidence
	Fence     Kind = 'F' // client: nothing; the connection keeps a session's fence
	Message   Kind = 'M' // either side of those three: JSON
	Picture   Kind = 'P' // daemon: the image of the Message before it
)

// MaxFrame bounds the payload of one frame.
const MaxFrame = 256 << 20

// ErrTooLarge reports a payload over MaxFrame.
var ErrTooLarge = errors.New("more than 256 MiB in one message")

// Write sends one frame in one write.
func Write(w io.Writer, kind Kind, payload []byte) error {
	n := len(payload)
	if n > MaxFrame {
		return ErrTooLarge
	}
	frame := append(make([]byte, 0, 5+n), byte(kind), byte(n>>24), byte(n>>16), byte(n>>8), byte(n))
	_, err := w.Write(append(frame, payload...))
	return err
}

// Read receives one frame.
func Read(r io.Reader) (Kind, []byte, error) {
	var head [5]byte
	if _, err := io.ReadFull(r, head[:]); err != nil {
		return 0, nil, err
	}
	n := int(head[1])<<24 | int(head[2])<<16 | int(head[3])<<8 | int(head[4])
	if n > MaxFrame {
		return 0, nil, ErrTooLarge
	}
	payload := make([]byte, n)
	_, err := io.ReadFull(r, payload)
	return Kind(head[0]), payload, err
}
