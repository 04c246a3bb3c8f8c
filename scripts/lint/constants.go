package lint

import (
	"maps"
	"strings"

	"mvdan.cc/sh/v3/expand"
	"mvdan.cc/sh/v3/syntax"
)

// constants are the variables that have one value throughout a script.
type constants map[string]string

// constantsOf finds the variables that a script assigns once, and those of env that it never assigns.
func constantsOf(file *syntax.File, env []string) constants {
	known := constants{}
	for _, entry := range env {
		name, value, _ := strings.Cut(entry, "=")
		known[name] = value
	}
	times := map[string]int{}
	for node := range syntax.Preorder(file) {
		name, values, assigns := assignment(node)
		if !assigns {
			continue
		}
		if times[name]++; len(values) != 1 {
			times[name]++
		} else if word := known.word(values[0]); word.Known {
			known[name] = word.Text
		} else {
			times[name]++
		}
	}
	maps.DeleteFunc(known, func(name, _ string) bool { return times[name] > 1 })
	return known
}

// assignment tells which variable a node sets, and the words that it is set to in turn, if they are plain ones.
func assignment(node syntax.Node) (name string, values []*syntax.Word, assigns bool) {
	switch node := node.(type) {
	case *syntax.Assign:
		if node.Name == nil || node.Naked {
			return "", nil, false
		}
		if node.Value == nil || node.Append {
			return node.Name.Value, nil, true
		}
		return node.Name.Value, []*syntax.Word{node.Value}, true
	case *syntax.WordIter:
		return node.Name.Value, node.Items, true
	case *syntax.ParamExp:
		if node.Param != nil && node.Exp != nil && (node.Exp.Op == syntax.AssignUnset || node.Exp.Op == syntax.AssignUnsetOrNull) {
			return node.Param.Value, nil, true
		}
	}
	return "", nil, false
}

// word also knows a word that is made of text, constants and defaults, such as "${BASE:-http://localhost}/cart".
func (known constants) word(node *syntax.Word) Word {
	word := wordOf(node)
	if word.Known {
		return word
	}
	for inner := range syntax.Preorder(node) {
		switch inner := inner.(type) {
		case *syntax.Word, *syntax.Lit, *syntax.SglQuoted, *syntax.DblQuoted:
		case *syntax.ParamExp:
			if !known.has(inner) {
				return word
			}
		default:
			return word
		}
	}
	text, err := expand.Literal(&expand.Config{Env: expand.FuncEnviron(func(name string) string { return known[name] })}, node)
	if err != nil || word.Spread && strings.ContainsAny(text, " \t\n{") {
		return word
	}
	return Word{Node: node, Text: text, Known: true}
}

func (known constants) has(p *syntax.ParamExp) bool {
	if p.Param == nil || !syntax.ValidName(p.Param.Value) || p.Excl || p.Index != nil || p.Slice != nil || p.Repl != nil {
		return false
	}
	_, has := known[p.Param.Value]
	if p.Exp == nil || p.Exp.Op == syntax.ErrorUnset || p.Exp.Op == syntax.ErrorUnsetOrNull {
		return has
	}
	return p.Exp.Op == syntax.DefaultUnset || p.Exp.Op == syntax.DefaultUnsetOrNull
}

// call is callOf with the constants filled in.
func (known constants) call(node syntax.Node) (Call, bool) {
	call, isOurs := callOf(node)
	for i, word := range call.Words {
		call.Words[i] = known.word(word.Node)
	}
	return call, isOurs
}
