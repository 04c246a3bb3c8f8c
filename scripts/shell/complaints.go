package shell

import (
	"fmt"
	"strconv"
	"strings"
)

// complaintLine is the line that bash's own error names, if the output ends in one about this script.
func (m *marker) complaintLine(printed string) int {
	_, rest, found := strings.Cut("\n"+lastLines(printed, 2), "\n"+m.name+": line ")
	if !found {
		return 0
	}
	number, _, _ := strings.Cut(rest, ":")
	line, _ := strconv.Atoi(number)
	return line
}

func lastLines(text string, count int) string {
	lines := strings.Split(strings.TrimRight(text, "\n"), "\n")
	return strings.Join(lines[max(0, len(lines)-count):], "\n")
}

// explain makes a failure's message of the last that its command printed.
func (m *marker) explain(printed string, status int) string {
	const mostLines = 12
	if at := strings.LastIndex("\n"+printed, "\n✗ "); at >= 0 {
		printed = strings.TrimPrefix(printed[at:], "✗ ")
	} else if printed = lastLines(printed, mostLines); m.complaintLine(printed) == 0 {
		printed += fmt.Sprintf("\nExit status %d", status)
	}
	var lines []string
	for line := range strings.Lines(printed) {
		if rest, own := strings.CutPrefix(line, m.name+": line "); own {
			_, line, _ = strings.Cut(rest, ": ")
		}
		lines = append(lines, line)
	}
	return strings.TrimSpace(strings.Join(lines, ""))
}
