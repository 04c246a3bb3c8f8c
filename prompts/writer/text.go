package writer

import (
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

const fence = "```"

func fenced(code string) string {
	mark := fence
	for strings.Contains(code, mark) {
		mark += "`"
	}
	return mark + "bash\n" + strings.TrimSuffix(code, "\n") + "\n" + mark + "\n"
}

// extractCode returns the bash in a reply, whole or partial, without fences and the talk
// around them. It is empty or ends in a line break.
func extractCode(reply string) string {
	lines := strings.Split(strings.TrimLeft(strings.ReplaceAll(reply, "\r\n", "\n"), "\n"), "\n")
	isFence := func(line string) bool { return strings.HasPrefix(strings.TrimSpace(line), fence) }
	// A reply may be bare code, in which a fence is part of a here-document.
	if opening := slices.IndexFunc(lines, isFence); opening >= 0 && !strings.HasPrefix(lines[0], "#!") {
		lines = lines[opening+1:]
		lines = lines[:closingFence(lines)]
	}
	code := strings.TrimLeft(strings.TrimRight(strings.Join(lines, "\n"), " \t\n"), "\n")
	if code == "" {
		return ""
	}
	return code + "\n"
}

// closingFence prefers a fence that ends complete bash to one inside a here-document or a string.
func closingFence(lines []string) int {
	first := len(lines)
	for i, line := range lines {
		if line = strings.TrimSpace(line); strings.HasPrefix(line, fence) && strings.Trim(line, "`") == "" {
			if _, err := parseBash("{ :\n" + strings.Join(lines[:i], "\n") + "\n}"); err == nil {
				return i
			}
			first = min(first, i)
		}
	}
	return first
}

func parseBash(text string) (*syntax.File, error) {
	return syntax.NewParser(syntax.KeepComments(true)).Parse(strings.NewReader(text), "")
}
