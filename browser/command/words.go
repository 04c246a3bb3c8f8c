package command

import (
	"errors"
	"strings"
	"unicode"
)

// SplitWords follows a shell's quotes and backslashes, and nothing else of it: $, # and brackets are plain text.
func SplitWords(line string) (words []string, err error) {
	var word []rune
	var quote rune
	started, escaped := false, false
	for _, r := range strings.ReplaceAll(line, "\r\n", "\n") + " " {
		switch {
		case escaped && r == '\n':
			escaped = false
		case escaped && quote == '"' && r != '"' && r != '\\':
			word, escaped = append(word, '\\', r), false
		case escaped:
			word, started, escaped = append(word, r), true, false
		case r == '\\' && quote != '\'':
			escaped = true
		case quote != 0 && r == quote:
			quote = 0
		case quote == 0 && (r == '"' || r == '\''):
			quote, started = r, true
		case quote != 0 || !unicode.IsSpace(r):
			word, started = append(word, r), true
		case started:
			words, word, started = append(words, string(word)), nil, false
		}
	}
	if started {
		return nil, errors.New("a quote is not closed")
	}
	return words, nil
}
