package agent

import (
	"slices"
	"strings"

	"reel/browser/command"
	"reel/browser/phrase"
	"reel/scripts/quote"
)

// Script is plain bash that does what the run has done, with no model.
func (p Progress) Script() string {
	lines := []string{"#!/usr/bin/env bash", comment(p.Task), "set -euo pipefail"}
	if slices.ContainsFunc(p.Lines, Line.usesFiles) {
		// reel run takes nothing in a folder of that name for a test.
		lines = append(lines, "mkdir -p _files && cd _files")
	}
	for _, line := range p.Lines {
		if len(line.Words) == 0 {
			lines = append(lines, "", comment(line.Comment))
		} else if tool, isTool := tools()[line.Words[0]]; !isTool {
			lines = append(lines, quote.LineWith(p.quote, line.Words))
		} else if tool.bash != nil && tool.takes(line) {
			lines = append(lines, tool.bash(line, p.quote))
		}
	}
	return strings.Join(lines, "\n") + "\n"
}

func (l Line) usesFiles() bool {
	return len(l.Words) > 0 && (l.Words[0] == "file" || handlesFiles(l.Words, l.Words[0]))
}

func comment(text string) string { return "# " + command.Printable(phrase.OneLine(text)) }

// quote makes text one word of bash. Only the user's variables are put in, or a page could name any.
func (p Progress) quote(text string) (word string) {
	at := 0
	for _, match := range placeholderPattern().FindAllStringIndex(text, -1) {
		if name := text[match[0]+2 : match[1]-2]; slices.Contains(p.Variables, name) {
			if at < match[0] {
				word += quote.Word(text[at:match[0]])
			}
			word, at = word+`"${`+name+`:?}"`, match[1]
		}
	}
	if at < len(text) || text == "" {
		word += quote.Word(text[at:])
	}
	return word
}
