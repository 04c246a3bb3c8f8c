package writer

import (
	"fmt"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

const fence = "```"

// side is the part of a long text that matters most.
type side bool

const (
	start side = true
	end   side = false
)

// excerpt marks each line as data, so that none can pose as part of the prompt. It keeps about budget
// bytes, and says how much it left out.
func excerpt(text string, budget int, keep side) string {
	const longestLine = 300
	lines := strings.FieldsFunc(text, func(r rune) bool { return strings.ContainsRune("\n\r\v\f\u0085\u2028\u2029", r) })
	if keep == end {
		slices.Reverse(lines)
	}
	var kept []string
	for i, line := range lines {
		if budget <= 0 {
			kept = append(kept, fmt.Sprintf("(%d more lines left out)\n", len(lines)-i))
			break
		}
		if len(line) > longestLine {
			line = strings.ToValidUTF8(line[:longestLine], "") + "…"
		}
		kept = append(kept, "| "+line+"\n")
		budget -= len(kept[i])
	}
	if keep == end {
		slices.Reverse(kept)
	}
	return strings.Join(kept, "")
}

func fenced(code string) string {
	mark := fence
	for strings.Contains(code, mark) {
		mark += "`"
	}
	return mark + "bash\n" + strings.TrimSuffix(code, "\n") + "\n" + mark + "\n"
}

// extractCode returns the bash in a reply, whole or partial, without thinking, fences and the talk
// around them. It is empty or ends in a line break.
func extractCode(reply string) string {
	lines := strings.Split(withoutThinking(strings.ReplaceAll(reply, "\r\n", "\n")), "\n")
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

// withoutThinking also knows the models whose template opens the block for them.
func withoutThinking(reply string) string {
	reply = strings.TrimLeft(reply, "\n")
	opened := strings.HasPrefix(strings.TrimSpace(reply), "<think>")
	thought, answer, closed := strings.Cut(reply, "</think>")
	if opened || closed && !strings.HasPrefix(thought, fence) && !strings.HasPrefix(thought, "#!") && strings.HasPrefix(answer, "\n") {
		return strings.TrimLeft(answer, "\n")
	}
	return reply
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
