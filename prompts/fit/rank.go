package fit

import (
	"iter"
	"math"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

// What a line is worth by its role alone. A word that only one line in a thousand has is worth about 12.
var roleWorth = map[string]float64{
	"alert": 120, "alertdialog": 120, "dialog": 80, "status": 12,
	"next page": 10, "searchbox": 8, "textbox": 6, "combobox": 6, "columnheader": 2, "button": 1.5, "heading": 1.5,
}

// fillers are in most requests, and say nothing of the page.
var fillers = slices.Collect(words("a about all an and are as at be by do does for from how i in is it its me my of on or " +
	"ref reel that the then this to what when where which with"))

// rank lists the lines worth keeping, best first. A rare word counts for more than a common one, and the tenth line
// that is worth keeping for some reason counts for less than the first.
func rank(nodes []node, about string) []int {
	const levels, perPoint, usualLine = 256, 2, 80
	matches, counts := match(nodes, about)
	var ranked [levels][]int
	type reason struct {
		role  string
		words float64
	}
	seen := map[reason]int{}
	urgent := make([]string, len(nodes))
	for i, n := range nodes {
		why := reason{role: n.role}
		if (n.role == "link" || n.role == "button") && strings.Contains(strings.ToLower(n.text), `"next`) {
			why.role = "next page"
		}
		if n.parent >= 0 && urgent[n.parent] != "" {
			why.role = urgent[n.parent]
		}
		if roleWorth[why.role] >= roleWorth["status"] {
			urgent[i] = why.role
		}
		for _, word := range matches[i] {
			rarity := math.Log(float64(len(nodes)) / float64(counts[word]))
			why.words += rarity*rarity/4 + float64(word)/1e6 // The small part tells apart words that are equally rare.
		}
		wordiness := max(1, float64(len(n.text))/usualLine) // A long line holds many words by chance.
		worth := (roleWorth[why.role] + why.words/wordiness) / (1 + float64(seen[why])/3)
		seen[why]++
		if level := min(levels-1, int(worth*perPoint)); level > 1 {
			ranked[levels-1-level] = append(ranked[levels-1-level], i)
		}
	}
	return slices.Concat(ranked[:]...)
}

// match numbers the words of about, lists those of each line, and counts the lines that have each.
func match(nodes []node, about string) (matches [][]int, counts []int) {
	numbers := map[string]int{}
	for word := range words(about) {
		if _, known := numbers[word]; !known && !slices.Contains(fillers, word) {
			numbers[word] = len(numbers)
		}
	}
	matches, counts = make([][]int, len(nodes)), make([]int, len(numbers))
	for i, n := range nodes {
		for word := range words(n.text) {
			if number, found := numbers[word]; found && !slices.Contains(matches[i], number) {
				matches[i] = append(matches[i], number)
				counts[number]++
			}
		}
	}
	return matches, counts
}

// words are in lower case and without a plural's s. Scripts that use no spaces yield each pair of characters.
func words(text string) iter.Seq[string] {
	return func(yield func(string) bool) {
		apart := func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) && !unicode.IsMark(r) }
		for word := range strings.FieldsFuncSeq(strings.ToLower(text), apart) {
			if strings.ContainsFunc(word, isUnspaced) {
				runes := []rune(word)
				for i := range max(1, len(runes)-1) {
					if !yield(string(runes[i:min(len(runes), i+2)])) {
						return
					}
				}
				continue
			}
			if len(word) > 3 {
				word = strings.TrimSuffix(word, "s")
			}
			if !yield(word) {
				return
			}
		}
	}
}

func isUnspaced(r rune) bool {
	return r >= utf8.RuneSelf && unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Katakana, unicode.Hangul, unicode.Thai)
}
