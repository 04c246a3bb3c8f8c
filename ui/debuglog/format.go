package debuglog

import (
	"fmt"
	"math"
	"os"
	"strconv"
	"strings"
	"unicode"

	"reel/browser/home"
	"reel/browser/live"
	"reel/scripts/quote"
)

const (
	grey  = "\x1b[0;90m"
	green = "\x1b[0;32m"
	red   = "\x1b[0;31m"
	plain = "\x1b[0m"
)

// paint colours one line of text, with whatever could steer the terminal spelled out.
func paint(colour, text string) string {
	var out strings.Builder
	for _, r := range text {
		if (unicode.IsControl(r) && r != '\t') || unicode.Is(unicode.Bidi_Control, r) {
			out.WriteString(strings.Trim(strconv.QuoteRune(r), "'"))
		} else {
			out.WriteRune(r)
		}
	}
	if os.Getenv("NO_COLOR") != "" {
		return out.String()
	}
	return colour + out.String() + plain
}

// commandLine is a command as it would be typed, after the name of its session if that is not the workbench's.
func commandLine(event live.Event) string {
	if event.Session != home.Workbench && event.Session != "" {
		return "[" + event.Session + "] " + quote.Line(event.Args)
	}
	return quote.Line(event.Args)
}

func startLine(event live.Event) string { return paint(grey, "○ "+commandLine(event)) }

func endLine(event live.Event) string {
	colour := green
	if event.Exit != 0 {
		colour = red
	}
	return paint(colour, "● "+commandLine(event)) + paint(grey, fmt.Sprintf("  exit %d · %.0f ms", event.Exit, math.Ceil(event.Millis))) + "\r\n"
}

func outputLines(event live.Event) string {
	return indent(plain, event.Output) + indent(red, event.Error)
}

func indent(colour, text string) string {
	var out strings.Builder
	for line := range strings.Lines(text) {
		out.WriteString("  " + paint(colour, strings.TrimSuffix(line, "\n")) + "\r\n")
	}
	return out.String()
}

// printedIn reports whether a command's output begins somewhere in what the terminal received.
func printedIn(terminal string, event live.Event) bool {
	first, _, _ := strings.Cut(strings.TrimSpace(event.Output+"\n"+event.Error), "\n")
	for line := range strings.Lines(terminal) {
		if line = strings.TrimSpace(line); line == first || line == "✗ "+first {
			return true
		}
	}
	return false
}
