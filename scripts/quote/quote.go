// Package quote writes script lines in which text stays text.
package quote

import (
	"strconv"
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

// Word makes text one word of bash. NUL, which no argument can hold, is dropped.
func Word(text string) string {
	quoted, _ := syntax.Quote(strings.ReplaceAll(text, "\x00", ""), syntax.LangBash)
	return quoted
}

// Command is a call of reel whose arguments are never taken for flags.
func Command(head string, arguments ...string) string { return CommandWith(Word, head, arguments...) }

// CommandWith is Command with another way to quote each argument.
func CommandWith(quote func(string) string, head string, arguments ...string) string {
	words, literal := []string{"reel", head}, false
	for _, argument := range arguments {
		if _, err := strconv.ParseFloat(argument, 64); strings.HasPrefix(argument, "-") && err != nil && !literal {
			words, literal = append(words, "--"), true
		}
		words = append(words, quote(argument))
	}
	return strings.Join(words, " ")
}
