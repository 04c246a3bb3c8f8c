// Package lint reads scripts without running them: it finds their browser commands, and their mistakes.
package lint

import (
	"path"
	"slices"
	"strconv"
	"strings"

	"mvdan.cc/sh/v3/expand"
	"mvdan.cc/sh/v3/syntax"

	"reel/browser/command"
)

// Call is one use of reel or agent-browser in a script.
type Call struct {
	Node   *syntax.CallExpr
	Words  []Word // after the program's name
	Nested bool   // in a function, loop or branch, and so not run exactly once
}

// Word is an argument of a Call.
type Word struct {
	Node   *syntax.Word
	Text   string // as the program receives it; empty unless Known
	Known  bool   // whether it is the same in every run
	Spread bool   // whether it may become any number of words
}

func parse(text string) (*syntax.File, error) {
	return syntax.NewParser(syntax.Variant(syntax.LangBash)).Parse(strings.NewReader(text), "")
}

// Calls lists a script's calls in the order that they are written, as far as its syntax is sound.
func Calls(text string) (calls []Call) {
	for statement, err := range syntax.NewParser().StmtsSeq(strings.NewReader(text)) {
		if err != nil {
			break
		}
		syntax.Walk(statement, func(node syntax.Node) bool {
			if call, ok := callOf(node); ok {
				call.Nested = isCompound(statement.Cmd)
				calls = append(calls, call)
			}
			return true
		})
	}
	return calls
}

func isCompound(cmd syntax.Command) bool {
	switch cmd := cmd.(type) {
	case *syntax.CallExpr, *syntax.DeclClause:
		return false
	case *syntax.BinaryCmd:
		return isCompound(cmd.X.Cmd) || isCompound(cmd.Y.Cmd)
	}
	return true
}

func callOf(node syntax.Node) (Call, bool) {
	expression, ok := node.(*syntax.CallExpr)
	if !ok {
		return Call{}, false
	}
	args := expression.Args
	for len(args) > 0 && slices.Contains([]string{"command", "exec", "npx"}, args[0].Lit()) {
		args = args[1:]
	}
	if len(args) == 0 || !slices.Contains([]string{"reel", "agent-browser"}, path.Base(wordOf(args[0]).Text)) {
		return Call{}, false
	}
	call := Call{Node: expression}
	for _, arg := range args[1:] {
		call.Words = append(call.Words, wordOf(arg))
	}
	return call, true
}

func wordOf(node *syntax.Word) Word {
	word := Word{Node: node, Known: true}
	for _, part := range node.Parts {
		switch part := part.(type) {
		case *syntax.Lit, *syntax.SglQuoted:
		case *syntax.DblQuoted:
			for _, inner := range part.Parts {
				_, plain := inner.(*syntax.Lit)
				word.Known, word.Spread = word.Known && plain, word.Spread || isList(inner)
			}
		default:
			word.Known, word.Spread = false, true
		}
	}
	if !word.Known {
		return word
	}
	if fields, err := expand.Fields(nil, node); err == nil && len(fields) == 1 {
		word.Text = fields[0]
	} else { // Braces make several words.
		word.Known, word.Spread = false, true
	}
	return word
}

func isList(part syntax.WordPart) bool {
	expansion, ok := part.(*syntax.ParamExp)
	return ok && (expansion.Index != nil || expansion.Param != nil && expansion.Param.Value == "@")
}

// unknown stands in for a word that only a run knows. It passes for a number, a name, a selector and a text.
const unknown = "1"

// Parse reads the call as the program would, as far as its words are known.
func (c Call) Parse(table *command.Table) (*command.Line, error) {
	words := make([]string, len(c.Words))
	for i, word := range c.Words {
		if words[i] = word.Text; !word.Known {
			words[i] = unknown
		}
	}
	return table.Parse(words)
}

// SelectorAt is the first selector that is written out on a line, counted from 1, or empty.
func SelectorAt(table *command.Table, text string, line int) string {
	for _, call := range Calls(text) {
		if int(call.Node.Pos().Line()) > line || int(call.Node.End().Line()) < line {
			continue
		}
		parsed, _ := call.Parse(table)
		for _, at := range parsed.ElementWords() {
			word := call.Words[at]
			if _, err := strconv.Atoi(word.Text); word.Known && err != nil { // A number is wait's time.
				return word.Text
			}
		}
	}
	return ""
}
