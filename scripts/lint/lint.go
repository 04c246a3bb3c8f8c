package lint

import (
	"errors"
	"slices"
	"strings"
	"unicode/utf8"

	"mvdan.cc/sh/v3/syntax"

	"reel/browser/command"
)

// Problem is a mistake within one line. Lines and columns count from 1, columns in characters; End is the column after it.
type Problem struct {
	Line    int    `json:"line"`
	Column  int    `json:"column"`
	End     int    `json:"end"`
	Message string `json:"message"`
}

type checker struct {
	table    *command.Table
	text     string
	problems []Problem

	functions map[string]*syntax.Stmt
	entered   map[string]bool
	hasRefs   bool // whether a snapshot may have been taken on the current page
	elsewhere bool // whether code that is not in the script has had a chance to run
}

// Check finds bash syntax errors, pasted characters, commands and flags that Reel does not take, and refs that no snapshot has given.
func Check(table *command.Table, text string) []Problem {
	c := &checker{table: table, text: text, problems: []Problem{}, functions: map[string]*syntax.Stmt{}, entered: map[string]bool{}}
	for _, call := range Calls(text) {
		c.checkCall(call)
	}
	file, err := parse(text)
	if mistake, ok := errors.AsType[syntax.ParseError](err); ok {
		c.report(mistake.Pos, mistake.Pos, mistake.Text)
	} else if foreign, ok := errors.AsType[syntax.LangError](err); ok {
		c.report(foreign.Pos, foreign.Pos, "bash has no "+foreign.Feature)
	} else if err == nil {
		syntax.Walk(file, c.followRefs)
		syntax.Walk(file, c.checkPasted)
	}
	slices.SortStableFunc(c.problems, func(a, b Problem) int { return a.Line - b.Line })
	return c.problems
}

func (c *checker) report(from, to syntax.Pos, message string) {
	start := min(int(from.Offset()), len(c.text))
	before := c.text[strings.LastIndexByte(c.text[:start], '\n')+1 : start]
	marked, _, _ := strings.Cut(c.text[start:max(start, min(int(to.Offset()), len(c.text)))], "\n")
	column := utf8.RuneCountInString(before) + 1
	problem := Problem{int(from.Line()), column, column + max(utf8.RuneCountInString(marked), 1), message}
	if !slices.Contains(c.problems, problem) {
		c.problems = append(c.problems, problem)
	}
}

func (c *checker) checkCall(call Call) {
	line, err := call.Parse(c.table)
	mistake, ok := errors.AsType[*command.UsageError](err)
	if !ok {
		return
	}
	someUnknown := slices.ContainsFunc(call.Words, func(word Word) bool { return !word.Known })
	switch mistake.Type {
	case "missing_arguments":
		ok = !slices.ContainsFunc(call.Words, func(word Word) bool { return word.Spread })
	case "invalid_value":
		ok = !someUnknown
	case "unknown_command", "unknown_subcommand":
		ok = !someUnknown || !strings.HasSuffix(firstLine(mistake.Message), " "+unknown)
	case "unknown_flag":
		ok = !someUnknown || line.Command != nil
	}
	if !ok {
		return
	}
	message, culprit := strings.ReplaceAll(mistake.Message, "\n", ". "), syntax.Node(call.Node)
	if mistake.Type != "missing_arguments" {
		message = firstLine(mistake.Message)
	}
	for _, word := range call.Words {
		if strings.HasPrefix(mistake.Type, "unknown") && word.Known && strings.HasSuffix(message, " "+word.Text) {
			culprit = word.Node
		}
	}
	if mistake.Type == "missing_arguments" && c.isFollowedByHash(call) {
		message = "An unquoted # starts a comment; put the selector in quotes"
	}
	c.report(culprit.Pos(), culprit.End(), message)
}

func firstLine(text string) string {
	first, _, _ := strings.Cut(text, "\n")
	return first
}

func (c *checker) isFollowedByHash(call Call) bool {
	rest := strings.TrimLeft(c.text[call.Node.End().Offset():], " \t")
	return strings.HasPrefix(rest, "#") && !strings.HasPrefix(rest, "# ")
}
