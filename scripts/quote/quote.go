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

// Line is a call of reel with its words as somebody gave them, flags and all.
func Line(words []string) string { return LineWith(Word, words) }

// LineWith is Line with another way to quote each word.
func LineWith(quote func(string) string, words []string) string {
	return Join(quote, append([]string{"reel"}, words...))
}

// Join quotes arguments. It leaves plain words bare, where quoting would take select for a keyword of bash.
func Join(quote func(string) string, arguments []string) string {
	words := make([]string, len(arguments))
	for i, word := range arguments {
		if words[i] = word; word == "" || strings.Trim(word, "abcdefghijklmnopqrstuvwxyz") != "" {
			words[i] = quote(word)
		}
	}
	return strings.Join(words, " ")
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
