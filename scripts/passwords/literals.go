// Package passwords finds what is likely to be secret in a script or a sentence, before any page has said so.
package passwords

import (
	"slices"
	"strconv"
	"strings"

	"mvdan.cc/sh/v3/expand"
	"mvdan.cc/sh/v3/syntax"

	"reel/browser/secret"
)

// Literal is a password written out in a script, between two byte offsets.
type Literal struct {
	From, To int
	Value    string
}

// Literals finds the text that a script types into evident password fields or assigns to evident
// password variables, in order. The snapshot tells which refs are such fields.
func Literals(script, snapshot string) []Literal {
	finder := passwordFinder{snapshot: snapshot, typed: map[string]bool{}}
	// A variable is often assigned before the line that shows it to hold a password.
	for known := -1; len(finder.typed) > known; {
		known = len(finder.typed)
		finder.search(script, 0)
	}
	slices.SortFunc(finder.found, func(a, b Literal) int { return a.From - b.From })
	return slices.Compact(finder.found)
}

type passwordFinder struct {
	snapshot string
	typed    map[string]bool // variables and functions' arguments that end up as passwords
	function string          // the one last entered
	found    []Literal
}

// search looks through text that starts at an offset of the script, and through code in its comments.
func (f *passwordFinder) search(text string, offset int) {
	file, err := syntax.NewParser(syntax.KeepComments(true)).Parse(strings.NewReader(text), "")
	if err != nil {
		// A broken script is just what people ask for help with.
		if strings.Contains(strings.TrimSuffix(text, "\n"), "\n") {
			for line := range strings.Lines(text) {
				f.search(line, offset)
				offset += len(line)
			}
		}
		return
	}
	for node := range syntax.Preorder(file) {
		f.inspect(node, text, offset)
	}
}

func (f *passwordFinder) inspect(node syntax.Node, text string, offset int) {
	switch node := node.(type) {
	case *syntax.Comment:
		f.search(node.Text, offset+int(node.Hash.Offset())+1)
	case *syntax.Assign:
		if node.Name != nil && f.isPasswordVariable(node.Name.Value) {
			f.take(node.Value, offset)
		}
	case *syntax.ParamExp:
		if node.Param != nil && f.isPasswordVariable(node.Param.Value) {
			f.take(defaultValue(node), offset)
		}
	case *syntax.FuncDecl:
		if node.Name != nil {
			f.function = node.Name.Value
		}
	case *syntax.CallExpr:
		for i, word := range node.Args {
			if f.typed[node.Args[0].Lit()+" "+strconv.Itoa(i)] || isPasswordArgument(node.Args[:i]) {
				f.take(word, offset)
			}
		}
	case *syntax.BinaryCmd:
		if echo, ok := node.X.Cmd.(*syntax.CallExpr); ok && node.Op == syntax.Pipe && readsPassword(node.Y) &&
			len(echo.Args) > 1 && (echo.Args[0].Lit() == "echo" || echo.Args[0].Lit() == "printf") {
			f.take(echo.Args[len(echo.Args)-1], offset)
		}
	case *syntax.Stmt:
		f.take(f.typedPassword(node, text), offset)
		for _, redirect := range node.Redirs {
			if redirect.Op == syntax.WordHdoc && readsPassword(node) {
				f.take(redirect.Word, offset)
			}
		}
	}
}

// isPasswordArgument reports the words before one, as in `--password` and `set credentials NAME`.
func isPasswordArgument(before []*syntax.Word) bool {
	back := func(n int) string {
		if n > len(before) {
			return ""
		}
		return before[len(before)-n].Lit()
	}
	return back(1) == "--password" || back(3) == "set" && (back(2) == "credentials" || back(2) == "auth")
}

func readsPassword(statement *syntax.Stmt) bool {
	call, ok := statement.Cmd.(*syntax.CallExpr)
	return ok && slices.ContainsFunc(call.Args, func(word *syntax.Word) bool { return word.Lit() == "--password-stdin" })
}

func (f *passwordFinder) isPasswordVariable(name string) bool {
	return f.typed[f.qualified(name)] || secret.IsVariable(name)
}

// typedPassword returns the text of `fill FIELD TEXT`, `type FIELD TEXT` or `find ... fill TEXT` if
// the field, its ref's line in the snapshot or a comment after the command speaks of a password.
func (f *passwordFinder) typedPassword(statement *syntax.Stmt, text string) *syntax.Word {
	call, ok := statement.Cmd.(*syntax.CallExpr)
	if !ok {
		return nil
	}
	verb := slices.IndexFunc(call.Args, func(word *syntax.Word) bool { return word.Lit() == "fill" || word.Lit() == "type" })
	if verb < 0 {
		return nil
	}
	typed := verb + 2
	if slices.ContainsFunc(call.Args[:verb], func(word *syntax.Word) bool { return word.Lit() == "find" }) {
		typed = verb + 1
	}
	if typed >= len(call.Args) {
		return nil
	}
	var about []string
	for i, word := range call.Args {
		if i != typed {
			source := text[word.Pos().Offset():word.End().Offset()]
			about = append(about, source, f.snapshotLine(strings.Trim(source, `"'`)))
		}
	}
	for _, comment := range statement.Comments {
		if comment.Pos().After(call.Pos()) {
			about = append(about, comment.Text)
		}
	}
	if !slices.ContainsFunc(about, secret.IsMentioned) {
		return nil
	}
	return call.Args[typed]
}

func (f *passwordFinder) snapshotLine(word string) string {
	if ref, ok := strings.CutPrefix(word, "@"); ok {
		for line := range strings.Lines(f.snapshot) {
			if strings.Contains(line, "ref="+ref+"]") || strings.Contains(line, "ref="+ref+",") {
				return line
			}
		}
	}
	return ""
}

// take records a word that holds a password: whole if it is all text, else its text and its variables.
func (f *passwordFinder) take(word *syntax.Word, offset int) {
	if word != nil && !f.takeText(word, word, offset) {
		f.takeParts(word.Parts, false, offset)
	}
}

func (f *passwordFinder) takeParts(parts []syntax.WordPart, quoted bool, offset int) {
	for _, part := range parts {
		switch part := part.(type) {
		case *syntax.DblQuoted:
			f.takeParts(part.Parts, true, offset)
		case *syntax.ParamExp:
			if part.Param != nil {
				f.typed[f.qualified(part.Param.Value)] = true
			}
		default:
			reading := part
			if quoted {
				reading = &syntax.DblQuoted{Parts: []syntax.WordPart{part}}
			}
			f.takeText(part, &syntax.Word{Parts: []syntax.WordPart{reading}}, offset)
		}
	}
}

// takeText records the text that word stands for at a place, unless it takes an expansion to know it.
func (f *passwordFinder) takeText(place syntax.Node, word *syntax.Word, offset int) bool {
	for node := range syntax.Preorder(word) {
		switch node.(type) {
		case *syntax.CmdSubst, *syntax.ProcSubst, *syntax.ArithmExp, *syntax.ParamExp:
			return false
		}
	}
	if fields, err := expand.Fields(&expand.Config{}, word); err == nil && strings.Join(fields, "") != "" {
		from, to := int(place.Pos().Offset()), int(place.End().Offset())
		f.found = append(f.found, Literal{offset + from, offset + to, strings.Join(fields, " ")})
	}
	return true
}

// qualified tells one function's $1 from another's.
func (f *passwordFinder) qualified(variable string) string {
	if syntax.ValidName(variable) {
		return variable
	}
	return f.function + " " + variable
}

func defaultValue(expansion *syntax.ParamExp) *syntax.Word {
	defaults := []syntax.ParExpOperator{syntax.DefaultUnset, syntax.DefaultUnsetOrNull, syntax.AssignUnset, syntax.AssignUnsetOrNull}
	if expansion.Exp != nil && slices.Contains(defaults, expansion.Exp.Op) {
		return expansion.Exp.Word
	}
	return nil
}
