package agentcli

import (
	"bufio"
	"os"
	"strings"

	"golang.org/x/sys/unix"

	"reel/browser/wire"
)

// keyboard reads a terminal's lines, each only when it is wanted, so that an editor can have the terminal in between.
type keyboard struct {
	in, out *os.File
	reader  *bufio.Reader
	lines   chan string // closed at the end of input
	reading bool
	normal  *unix.Termios // while typing is hidden
}

// openKeyboard returns nil unless a person can both see a question and answer it.
func openKeyboard(streams wire.Streams) *keyboard {
	in, _ := streams.In.(*os.File)
	out, _ := streams.Err.(*os.File)
	for _, file := range []*os.File{in, out} {
		if _, err := unix.IoctlGetTermios(int(file.Fd()), getTermios); err != nil {
			return nil
		}
	}
	return &keyboard{in: in, out: out, reader: bufio.NewReader(in), lines: make(chan string, 1)}
}

// next gives the next line. Call took on receiving it.
func (k *keyboard) next() <-chan string {
	if k == nil {
		return nil
	}
	if !k.reading {
		k.reading = true
		go func() {
			if line, err := k.reader.ReadString('\n'); err != nil {
				close(k.lines)
			} else {
				k.lines <- strings.TrimRight(line, "\r\n")
			}
		}()
	}
	return k.lines
}

// took shows typing again, and reports whether the line was hidden.
func (k *keyboard) took() (hidden bool) {
	k.reading, hidden = false, k.normal != nil
	k.close()
	return hidden
}

// hide turns the echo off for one line.
func (k *keyboard) hide() error {
	normal, err := unix.IoctlGetTermios(int(k.in.Fd()), getTermios)
	if err != nil {
		return err
	}
	quiet := *normal
	quiet.Lflag = quiet.Lflag&^unix.ECHO | unix.ECHONL
	k.normal = normal
	return unix.IoctlSetTermios(int(k.in.Fd()), setTermiosAndFlush, &quiet)
}

// close drops half a password too, which the shell would otherwise show.
func (k *keyboard) close() {
	if k != nil && k.normal != nil {
		_ = unix.IoctlSetTermios(int(k.in.Fd()), setTermiosAndFlush, k.normal)
		k.normal = nil
	}
}
