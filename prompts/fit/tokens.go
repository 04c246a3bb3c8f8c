// Package fit makes text from pages fit a model's context, and marks it as data.
package fit

import (
	"strings"
	"unicode/utf8"
)

// Tokens estimates how many tokens text has. It follows the small vocabularies of local models, which need the most:
// a token for each digit and mark, and several for a word that is long or hard to say.
// Texts that end in a line break have the same sum whether joined or apart.
func Tokens(text string) int {
	var count, letters, consonants int
	var last rune
	for _, r := range text {
		switch {
		case isLower(r) || isUpper(r):
			if letters%6 == 0 || isUpper(r) && (isLower(last) || letters%3 == 0) || consonants >= 3 && !isVowel(r) {
				count++
				letters, consonants = 0, min(consonants, 1)
			}
			letters++
			if consonants++; isVowel(r) {
				consonants = 0
			}
			last = r
			continue
		case r == ' ':
			// One space is part of the next word, and a run of them is a token.
			if last == ' ' {
				count++
				r = indent
			} else if last == indent {
				r = indent
			}
		case '0' <= r && r <= '9' && last == ' ':
			count += 2
		case r < utf8.RuneSelf:
			count++
		default:
			count += utf8.RuneLen(r) - 1
		}
		letters, consonants, last = 0, 0, r
	}
	return count
}

// indent stands for a run of spaces that has been counted.
const indent rune = -1

func isLower(r rune) bool { return 'a' <= r && r <= 'z' }
func isUpper(r rune) bool { return 'A' <= r && r <= 'Z' }
func isVowel(r rune) bool { return strings.ContainsRune("aeiouyAEIOUY", r) }
