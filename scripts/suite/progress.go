package suite

import (
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/mattn/go-runewidth"

	"reel/browser/command"
)

// printer writes a line as each script ends, and each failure as soon as it is known.
// On a terminal, a last line names the scripts that are running.
type printer struct {
	out         io.Writer
	terminal    bool
	done, total int
	running     []string
}

func (p *printer) tell(result Result) {
	var text string
	p.running = slices.DeleteFunc(p.running, func(name string) bool { return name == result.Name })
	if result.Status != Running {
		p.done++
		text = p.ending(result)
	} else if p.running = append(p.running, result.Name); len(result.Attempts) > 0 {
		text = fmt.Sprintf("↻ %s failed, and gets attempt %d\n", result.Name, len(result.Attempts)+1) + lastFailure(result)
	}
	text = command.Printable(text)
	if p.terminal {
		text = "\r\x1b[K" + text + p.status()
	}
	_, _ = io.WriteString(p.out, text)
}

func (p *printer) ending(result Result) string {
	sign := map[Status]string{Passed: "✓", Flaky: "⚠", Failed: "✗", Stopped: "■"}[result.Status]
	line := fmt.Sprintf("%s [%d/%d] %s %s (%s)\n", sign, p.done, p.total, result.Name, result.Status, seconds(result.Millis))
	if result.Status == Failed {
		return line + lastFailure(result)
	}
	// A pass shows no output, but may have compared nothing.
	for _, warning := range result.Attempts[len(result.Attempts)-1].Warnings {
		line += "    ⚠ " + warning + "\n"
	}
	return line
}

func (p *printer) status() string {
	if len(p.running) == 0 {
		return ""
	}
	const width = 60 // A line that wraps could not be wiped.
	names := strings.ReplaceAll(command.Printable(strings.Join(p.running, ", ")), "\n", " ")
	return runewidth.Truncate("▶ "+names, width, "…")
}

// lastFailure explains the latest attempt, after the last few other lines that it printed.
func lastFailure(result Result) string {
	const context = 8
	attempt := result.Attempts[len(result.Attempts)-1]
	reason := attempt.reason(result.Name)
	var printed []string
	for line := range strings.Lines(attempt.Output) {
		if line = strings.TrimRight(line, "\n"); !strings.Contains(reason, strings.TrimPrefix(line, "✗ ")) {
			printed = append(printed, "│ "+line+"\n")
		}
	}
	var text strings.Builder
	for line := range strings.Lines(strings.Join(printed[max(0, len(printed)-context):], "") + reason + "\n" + attempt.advice()) {
		text.WriteString("    " + line)
	}
	return text.String()
}
