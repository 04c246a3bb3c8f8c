package shell

import (
	"bytes"
	"fmt"
	"io"
	"os"
	"regexp"
	"strings"
	"sync"
	"unicode"
)

const (
	tailSize = 4 << 10
	cutLine  = "\x00" // starts a tail whose first line has lost its beginning
)

// Colours of the terminal's own lines.
const (
	red   = "31"
	green = "32"
	grey  = "90"
	bold  = "1"
)

// screen joins the output of every shell into one stream, and remembers its end.
type screen struct {
	mu      sync.Mutex
	out     io.Writer
	midLine bool
	tail    []byte
}

// showAside shows output that is no run's.
func (s *screen) showAside(data []byte) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.write(data)
}

// show shows a run's output.
func (s *screen) show(data []byte) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.write(data)
	if s.tail = append(s.tail, data...); len(s.tail) > tailSize {
		// Only whole lines are kept: half a secret could no longer be recognised and masked.
		_, s.tail, _ = bytes.Cut(s.tail[len(s.tail)-tailSize:], []byte("\n"))
		if s.tail == nil {
			s.tail = []byte(cutLine)
		}
	}
}

func (s *screen) write(data []byte) {
	if len(data) == 0 {
		return
	}
	_, _ = s.out.Write(data) // A screen that nobody watches must not fail a run.
	last := data[len(data)-1]
	s.midLine = last != '\n' && last != '\r'
}

// say shows a line of the terminal's own.
func (s *screen) say(colour, text string) {
	if os.Getenv("NO_COLOR") != "" && colour != bold {
		colour = "0"
	}
	s.endLine()
	s.showAside(fmt.Appendf(nil, "\x1b[0;%sm%s\x1b[0m\r\n", colour, plainText(text)))
}

func (s *screen) closeRun(title string, result Result) Result {
	result.Tail = s.takeTail()
	if result.Outcome == Passed {
		s.say(green, "✓ "+title+" "+result.String())
	} else {
		s.say(red, "✗ "+title+" "+result.String())
	}
	return result
}

// endLine makes sure that what comes next starts a line.
func (s *screen) endLine() {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.midLine {
		s.write([]byte("\r\n"))
	}
}

func (s *screen) takeTail() string {
	s.mu.Lock()
	defer s.mu.Unlock()
	tail := s.plainTail()
	s.tail = nil
	return tail
}

func (s *screen) peekTail() string {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.plainTail()
}

func (s *screen) plainTail() string {
	tail := string(s.tail)
	if strings.HasPrefix(tail, cutLine) {
		_, tail, _ = strings.Cut(tail, "\n")
	}
	return plainText(tail)
}

var escapeSequence = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`\x1b(\[[0-?]*[ -/]*[@-~]|\][^\a\x1b]*(\a|\x1b\\))`)
})

func plainText(text string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsControl(r) && r != '\n' && r != '\t' {
			return -1
		}
		return r
	}, escapeSequence().ReplaceAllString(text, ""))
}
