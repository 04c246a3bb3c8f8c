package wire

import (
	"errors"
	"io"
	"os"
	"strconv"
)

// Request is one command line with all that its meaning depends on.
type Request struct {
	Dir  string
	Args []string
	Env  []string
}

// Streams are a caller's standard streams.
type Streams struct {
	In       io.Reader
	Out, Err io.Writer
	Picture  func(path string) // if set, hears of each picture that the command wrote
}

// ErrNotMine means that the daemon did not run the command.
var ErrNotMine = errors.New("the daemon does not run this command")

// ErrLost means that the connection ended before the command did.
var ErrLost = errors.New("the daemon ended during the command, and its sessions with it; the next command starts a new one")

const maxInput = 32 << 20

var (
	errMalformed  = errors.New("malformed request")
	errLargeInput = errors.New("the command's input is larger than the limit of 32 MiB")
)

func (r Request) encode() []byte {
	var payload []byte
	for _, list := range [][]string{{r.Dir}, r.Args, r.Env} {
		payload = append(strconv.AppendInt(payload, int64(len(list)), 10), ' ')
		for _, field := range list {
			payload = append(append(strconv.AppendInt(payload, int64(len(field)), 10), ' '), field...)
		}
	}
	return payload
}

// DecodeRequest reads the payload of a Call frame.
func DecodeRequest(payload []byte) (Request, error) {
	rest, intact := string(payload), true
	number := func() int {
		for i := range len(rest) {
			if rest[i] == ' ' {
				n, err := strconv.Atoi(rest[:i])
				if rest = rest[i+1:]; err == nil && n >= 0 && n <= len(rest) {
					return n
				}
				break
			}
		}
		intact = false
		return 0
	}
	var lists [3][]string
	for i := range lists {
		for range number() {
			n := number()
			lists[i], rest = append(lists[i], rest[:n]), rest[n:]
		}
	}
	if !intact || len(lists[0]) != 1 {
		return Request{}, errMalformed
	}
	return Request{Dir: lists[0][0], Args: lists[1], Env: lists[2]}, nil
}

// Relay runs a command on a connection that has said Hello, and returns its exit status.
func Relay(conn io.ReadWriter, request Request, streams Streams) (int, error) {
	if err := Write(conn, Call, request.encode()); err != nil {
		return 0, ErrLost
	}
	for {
		kind, payload, err := Read(conn)
		if err != nil {
			return 0, ErrLost
		}
		switch kind {
		case Stdout:
			_, err = streams.Out.Write(payload)
		case Stderr:
			_, err = streams.Err.Write(payload)
		case WantStdin:
			if payload, err = io.ReadAll(io.LimitReader(streams.In, maxInput+1)); len(payload) > maxInput {
				err = errLargeInput
			} else if err == nil {
				err = Write(conn, Stdin, payload)
			}
		case Ask:
			err = Write(conn, Stdin, ask(payload, streams))
		case Drawn:
			if streams.Picture != nil {
				streams.Picture(string(payload))
			}
		case Exit:
			return int(payload[0]), nil
		default:
			err = ErrNotMine
		}
		if err != nil {
			return 0, err
		}
	}
}

// TerminalVariable is set in a request whose output a person reads, where page text must not act as escape sequences.
const TerminalVariable = "REEL_TERMINAL"

// Terminal is the entry for TerminalVariable that describes this process.
func Terminal() string {
	if isTerminal(os.Stdout) {
		return TerminalVariable + "=1"
	}
	return TerminalVariable + "="
}
