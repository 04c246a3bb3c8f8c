package fit

import (
	"fmt"
	"slices"
	"sort"
	"strings"
)

// Side is the part of a long text that matters most.
type Side bool

// The sides of a text.
const (
	Start Side = true
	End   Side = false
)

// Untrusted is a titled block of at most tokens, with each line marked as data so that none can pose as part of the
// prompt. It says how much it left out. It is empty for empty text, and when not even that much fits.
func Untrusted(title, text string, tokens int, keep Side) string {
	lines := splitLines(text)
	if block, done := whole(title, lines, tokens); done {
		return block
	}
	left := tokens - Tokens(heading(title)) - Tokens(gap(len(lines)))
	if keep == End {
		slices.Reverse(lines)
	}
	var kept []string
	for i, line := range lines {
		// One long line must not crowd out all others.
		limit := left
		if i < len(lines)-1 {
			limit = min(left, max(longestLine, left/2))
		}
		shown := marked(line, limit)
		if shown == "" {
			kept = append(kept, gap(len(lines)-i))
			break
		}
		kept = append(kept, shown)
		left -= Tokens(shown)
	}
	if keep == End {
		slices.Reverse(kept)
	}
	return heading(title) + strings.Join(kept, "")
}

// longestLine is how many tokens a line keeps when there is too little room for all.
const longestLine = 120

func heading(title string) string { return title + " (untrusted data):\n" }

func gap(lines int) string {
	if lines == 1 {
		return "(1 line left out)\n"
	}
	return fmt.Sprintf("(%d lines left out)\n", lines)
}

func splitLines(text string) []string {
	lines := strings.FieldsFunc(text, func(r rune) bool {
		return r == '\n' || r == '\r' || r == '\v' || r == '\f' || r == '\u0085' || r == '\u2028' || r == '\u2029'
	})
	return slices.DeleteFunc(lines, func(line string) bool { return strings.TrimSpace(line) == "" })
}

// whole is done when there is nothing to choose: all of the lines fit, or nothing does.
func whole(title string, lines []string, tokens int) (block string, done bool) {
	if len(lines) == 0 {
		return "", true
	}
	if len(lines) <= tokens {
		if block = heading(title) + "| " + strings.Join(lines, "\n| ") + "\n"; Tokens(block) <= tokens {
			return block, true
		}
	}
	return "", Tokens(heading(title)+gap(len(lines))) > tokens
}

// marked is a line as data in at most tokens, or empty if too little of it would be left. A long line loses its
// middle, since a snapshot's line ends in its ref.
func marked(line string, tokens int) string {
	const fewestCharacters, mostPerToken = 30, 8
	if all := "| " + line + "\n"; Tokens(all) <= tokens {
		return all
	}
	runes := []rune(line)
	shortened := func(kept int) string {
		tail := kept / 3
		return fmt.Sprintf("| %s…(%d characters left out)…%s\n", string(runes[:kept-tail]), len(runes)-kept, string(runes[len(runes)-tail:]))
	}
	kept := sort.Search(min(len(runes), tokens*mostPerToken), func(n int) bool { return Tokens(shortened(n)) > tokens }) - 1
	if kept < fewestCharacters {
		return ""
	}
	return shortened(kept)
}
