// Package fit makes text from pages fit a model's context, and marks it as data.
package fit

import (
	"strings"
	"unicode"
	"unicode/utf8"
)

// Tokens estimates how many tokens text has. It follows the small vocabularies of local models, which need the most:
// a token for each digit and mark, and a new one wherever a word stops looking like English.
// Texts that end in a line break have the same sum whether joined or apart.
func Tokens(text string) int {
	const longestPiece, longestInCapitals = 10, 3
	var count, letters, spaces int
	var last rune
	for _, r := range text {
		if isLetter(r) {
			capital := unicode.IsUpper(r) && (unicode.IsLower(last) || letters >= longestInCapitals)
			if letters == 0 || letters == longestPiece || capital || !isCommonPair(last, r) {
				count, letters = count+1, 0
			}
			letters++
		} else {
			count, letters = count+cost(r, spaces), 0
		}
		if spaces++; r != ' ' {
			spaces = 0
		}
		last = r
	}
	return count
}

// cost is that of anything but an English letter, after so many spaces.
func cost(r rune, spaces int) int {
	tokens := max(1, utf8.RuneLen(r)-1)
	switch {
	case r == ' ' && spaces != 1: // One space is part of the next word, and a run of them is one token.
		return 0
	case spaces == 1 && (unicode.IsDigit(r) || tokens > 1): // These take no space with them.
		tokens++
	}
	if r >= utf8.RuneSelf && unicode.In(r, unicode.Latin, unicode.Hangul) {
		tokens++
	}
	return tokens
}

// followers lists, from a to z, the letters that come next in the 200 commonest pairs of English.
var followers = [26]string{
	"bcdgilmnprstuvy", "aeloruy", "aehklortu", "adeiosu", "acdeflmnpqrstvwxy", "aeiortu", "eirtu", "aeio", "abcdefglmnoprstv",
	"", "e", "adeilostuy", "aeimops", "acdegilost", "abcdfglmnoprstuvw", "aeiloprsty", "u", "adegikmorstuy", "acehiopstu",
	"aehiorstuy", "elmnoprst", "aei", "aehinos", "pt", "ost", "",
}

func isLetter(r rune) bool { return r < utf8.RuneSelf && unicode.IsLetter(r) }

func isCommonPair(first, second rune) bool {
	return strings.ContainsRune(followers[unicode.ToLower(first)-'a'], unicode.ToLower(second))
}
