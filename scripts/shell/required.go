package shell

import (
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"reel/browser/environ"
	"reel/scripts/library"
)

// Missing lists the variables that text requires, as in ${NAME:?}, and that neither it, the script above it nor
// the environment gives a value.
func (t *Terminal) Missing(above, text string) []string {
	above = library.Clean(above)
	missing, given := []string{}, map[string]bool{}
	for statement, err := range syntax.NewParser().StmtsSeq(strings.NewReader(above + library.Clean(text))) {
		if err != nil {
			break // Bash runs as far as that, and then tells.
		}
		for node := range syntax.Preorder(statement) {
			for _, name := range assignedBy(node) {
				given[name] = true
			}
			name := requiredBy(node)
			// Of the lines above a selection, only assignments and functions come into play.
			counts := int(statement.End().Offset()) > len(above) || isDefinition(statement)
			if name != "" && counts && !slices.Contains(missing, name) {
				missing = append(missing, name)
			}
		}
	}
	return slices.DeleteFunc(missing, func(name string) bool { return given[name] || environ.Get(t.workspace.env, name) != "" })
}

func requiredBy(node syntax.Node) string {
	expansion, ok := node.(*syntax.ParamExp)
	if !ok || expansion.Exp == nil || expansion.Param == nil || !syntax.ValidName(expansion.Param.Value) {
		return ""
	}
	if op := expansion.Exp.Op; op != syntax.ErrorUnset && op != syntax.ErrorUnsetOrNull {
		return ""
	}
	return expansion.Param.Value
}

func isDefinition(statement *syntax.Stmt) bool {
	switch command := statement.Cmd.(type) {
	case *syntax.FuncDecl, *syntax.DeclClause:
		return true
	case *syntax.CallExpr:
		return len(command.Args) == 0
	}
	return false
}

// assignedBy lists the variables that node gives a value of its own. NAME=${NAME:?} gives none.
func assignedBy(node syntax.Node) (names []string) {
	switch node := node.(type) {
	case *syntax.Assign:
		if node.Name == nil || node.Naked {
			return nil
		}
		for inner := range syntax.Preorder(node) {
			if expansion, ok := inner.(*syntax.ParamExp); ok && expansion.Param != nil && expansion.Param.Value == node.Name.Value {
				return nil
			}
		}
		return []string{node.Name.Value}
	case *syntax.WordIter:
		return []string{node.Name.Value}
	case *syntax.CallExpr:
		for i := 1; i < len(node.Args) && node.Args[0].Lit() == "read"; i++ {
			names = append(names, node.Args[i].Lit())
		}
	}
	return names
}
