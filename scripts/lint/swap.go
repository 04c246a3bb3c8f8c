package lint

import (
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"reel/scripts/quote"
)

// Swap is a change within one line, which reads Lead, then Old or New, then Rest.
type Swap struct {
	Line                 int
	Lead, Old, New, Rest string
}

// SwapSelector finds where a script spells the selector that the command on a line used:
// in that command, or else in the one word of the script that has its text.
func SwapSelector(script string, line int, old, next string) (Swap, bool) {
	between := func(from, to syntax.Pos, replacement string) (Swap, bool) {
		lead, rest := script[:from.Offset()], script[to.Offset():]
		rest, _, _ = strings.Cut(rest, "\n")
		return Swap{
			Line: int(from.Line()), Lead: lead[strings.LastIndexByte(lead, '\n')+1:],
			Old: script[from.Offset():to.Offset()], New: replacement, Rest: rest,
		}, from.Line() == to.Line()
	}
	for _, call := range Calls(script) {
		if int(call.Node.Pos().Line()) != line {
			continue
		}
		if at := slices.IndexFunc(call.Words, func(word Word) bool { return word.Text == old }); at >= 0 {
			return between(call.Words[at].Node.Pos(), call.Words[at].Node.End(), quote.Word(next))
		}
		if first, last, action, ok := findWords(call.Words); ok {
			return between(first.Pos(), last.End(), action+" "+quote.Word(next))
		}
	}
	var spellings []*syntax.Word
	if file, err := parse(script); err == nil {
		for node := range syntax.Preorder(file) {
			if word, ok := node.(*syntax.Word); ok && wordOf(word).Text == old {
				spellings = append(spellings, word)
			}
		}
	}
	if len(spellings) != 1 {
		return Swap{}, false
	}
	return between(spellings[0].Pos(), spellings[0].End(), quote.Word(next))
}

// findWords spans a `find` command that can become its action with a selector, leaving any text to type where it is.
func findWords(words []Word) (first, last *syntax.Word, action string, ok bool) {
	start := slices.IndexFunc(words, func(word Word) bool { return word.Text == "find" })
	if start < 0 || len(words) < start+3 {
		return nil, nil, "", false
	}
	action, end := "click", start+3
	for ; end < len(words); end++ {
		switch text := words[end].Text; text {
		case "--exact":
		case "--name":
			end++
		case "click", "check", "uncheck", "hover", "focus":
			action = text
		case "fill", "type":
			return words[start].Node, words[end].Node, text, end+2 == len(words)
		default:
			return nil, nil, "", false
		}
	}
	return words[start].Node, words[len(words)-1].Node, action, true
}
