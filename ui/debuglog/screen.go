package debuglog

import (
	"bytes"
	"context"
	"fmt"
	"regexp"
	"strings"
	"sync"

	"github.com/mattn/go-runewidth"
)

const (
	historyLimit = 512 << 10
	// reset starts a whole new drawing. static/src/terminal.ts knows a replay by it.
	reset = "\x1bc"
)

// screen is what every terminal shows: finished lines, then the passing lines of commands in
// progress, then the unfinished line with the cursor, which is often a prompt.
type screen struct {
	history []byte // the finished lines and the unfinished one
	passing []string
	width   int
	readers map[*Reader]bool
}

func (s *screen) unfinished() []byte { return s.history[bytes.LastIndexByte(s.history, '\n')+1:] }

// write continues the unfinished line.
func (s *screen) write(text string) {
	if len(s.passing) == 0 {
		s.history = append(s.history, text...)
		s.send(text)
		return
	}
	s.rewrite(string(s.unfinished())+text, s.passing)
}

// insert puts whole lines above the unfinished one, and replaces the passing lines.
func (s *screen) insert(lines string, passing []string) {
	if !s.fits(string(s.unfinished())) {
		s.write("\r\n")
	}
	s.rewrite(lines+string(s.unfinished()), passing)
}

// rewrite replaces the unfinished line with text.
func (s *screen) rewrite(text string, passing []string) {
	if len(passing) > 0 && !s.fits(text[strings.LastIndexByte(text, '\n')+1:]) {
		text += "\r\n"
	}
	erase := "\r\x1b[J"
	if len(s.passing) > 0 {
		erase = fmt.Sprintf("\x1b[%dA", len(s.passing)) + erase
	}
	s.history = append(s.history[:len(s.history)-len(s.unfinished())], text...)
	s.passing = passing
	s.send(erase + s.withPassing(text))
}

var controlSequence = regexp.MustCompile(`\x1b\[[0-?]*[ -/]*[@-~]`)

// fits reports whether a line takes one row. Only then is it known how far up the rows above it are.
func (s *screen) fits(line string) bool {
	const longest = 4 << 10
	if len(line) > longest {
		return false
	}
	line = line[strings.LastIndexByte(line, '\r')+1:]
	return runewidth.StringWidth(controlSequence.ReplaceAllString(line, "")) < s.width
}

func (s *screen) withPassing(text string) string {
	var rows strings.Builder
	for _, line := range s.passing {
		rows.WriteString("\x1b[?7l" + line + "\x1b[?7h\r\n") // Wrapping is off, so that each takes one row.
	}
	end := strings.LastIndexByte(text, '\n') + 1
	return text[:end] + rows.String() + text[end:]
}

// replace swaps the whole history, and has every terminal draw it anew.
func (s *screen) replace(history string) {
	s.history = []byte(history)
	for reader := range s.readers {
		reader.stale = true
	}
	s.send("")
}

func (s *screen) send(text string) {
	if len(s.history) > 2*historyLimit {
		kept := s.history[len(s.history)-historyLimit:]
		s.history = bytes.Clone(kept[bytes.IndexByte(kept, '\n')+1:])
	}
	for reader := range s.readers {
		reader.stale = reader.stale || len(reader.unread) > historyLimit
		if !reader.stale {
			reader.unread = append(reader.unread, text...)
		}
		select {
		case reader.wake <- struct{}{}:
		default:
		}
	}
}

// Reader feeds one terminal. One that falls far behind skips to the present, so it never slows a script.
type Reader struct {
	mu     *sync.Mutex
	screen *screen
	unread []byte
	stale  bool
	wake   chan struct{}
}

// Next waits for the bytes to draw next. The first are the whole log.
func (r *Reader) Next(ctx context.Context) ([]byte, error) {
	for {
		if text := r.take(); len(text) > 0 {
			return text, nil
		}
		select {
		case <-r.wake:
		case <-ctx.Done():
			return nil, ctx.Err()
		}
	}
}

func (r *Reader) take() []byte {
	r.mu.Lock()
	defer r.mu.Unlock()
	text := r.unread
	if r.stale {
		text = []byte(reset + r.screen.withPassing(string(r.screen.history)))
	}
	r.unread, r.stale = nil, false
	return text
}

// Close ends the reader.
func (r *Reader) Close() {
	r.mu.Lock()
	defer r.mu.Unlock()
	delete(r.screen.readers, r)
}
