// Package phrase cuts text down to what a line of a list or a message has room for.
package phrase

import (
	"fmt"
	"strings"
)

// OneLine puts one space for each run of white space, and none at the ends.
func OneLine(text string) string { return strings.Join(strings.Fields(text), " ") }

// Shorten keeps so many characters, and marks a cut with an ellipsis.
func Shorten(text string, longest int) string {
	if short := fmt.Sprintf("%.*s", longest, text); short != text {
		return short + "…"
	}
	return text
}
