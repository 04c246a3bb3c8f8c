package shell

import (
	"errors"
	"fmt"
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

// definitions gathers bash that defines what a script has defined by some point, and runs no command.
// The __reel_ functions that it calls are in lasting.bash.
type definitions struct {
	point    uint
	code     strings.Builder
	assigned map[string]bool
}

// definitionsAbove returns the functions and plain assignments before a byte offset, and a warning if a
// syntax error hides some of them.
func definitionsAbove(script string, offset int) (code, warning string) {
	d := definitions{point: uint(offset), assigned: map[string]bool{}}
	for statement, err := range syntax.NewParser().StmtsSeq(strings.NewReader(script)) {
		if problem, ok := errors.AsType[syntax.ParseError](err); ok && problem.Pos.Offset() < d.point {
			warning = fmt.Sprintf("Line %d: %s. Functions and assignments from there on are not known.", problem.Pos.Line(), problem.Text)
		}
		if err != nil || statement.Pos().Offset() >= d.point {
			break
		}
		syntax.Walk(statement, d.visit)
	}
	return d.code.String(), warning
}

// visit takes finished statements, and enters only the blocks that the point is in.
func (d *definitions) visit(node syntax.Node) bool {
	if node == nil || node.Pos().Offset() >= d.point {
		return false
	}
	if branch, ok := node.(*syntax.IfClause); ok && branch.Else != nil && branch.Else.Pos().Offset() < d.point {
		syntax.Walk(branch.Else, d.visit)
		return false
	}
	if node.End().Offset() > d.point {
		return true
	}
	if statement, ok := node.(*syntax.Stmt); ok && !statement.Background {
		d.take(statement.Cmd)
	}
	return false
}

func (d *definitions) take(command syntax.Command) {
	switch command := command.(type) {
	case *syntax.FuncDecl:
		d.code.WriteString(source(command) + "\n")
	case *syntax.CallExpr:
		if len(command.Args) == 0 {
			for _, assignment := range command.Assigns {
				d.assign("", assignment)
			}
		}
	case *syntax.DeclClause:
		d.declare(command)
	}
}

func (d *definitions) declare(clause *syntax.DeclClause) {
	keyword := strings.Replace(clause.Variant.Value, "local", "declare", 1) + " "
	for _, arg := range clause.Args {
		if arg.Name != nil {
			d.assign(keyword, arg)
			continue
		}
		flag := arg.Value.Lit()
		if !strings.HasPrefix(flag, "-") || strings.ContainsAny(flag, "pF") {
			return
		}
		keyword += flag + " "
	}
}

func (d *definitions) assign(keyword string, assignment *syntax.Assign) {
	name := assignment.Name.Value
	needs, plain := d.inputs(assignment)
	if assignment.Naked {
		if plain {
			d.code.WriteString(keyword + source(assignment) + "\n")
		}
		return
	}
	// What a command would have computed is unknown, and an earlier value must not pass for it.
	if !plain || !d.assigned[name] && assignment.Index == nil {
		fmt.Fprintf(&d.code, "__reel_rewind %s\n", name)
	}
	d.assigned[name] = true
	if !plain {
		return
	}
	d.code.WriteString("if __reel_free " + name)
	for _, test := range needs {
		fmt.Fprintf(&d.code, ` && [ -n "%s" ]`, test)
	}
	fmt.Fprintf(&d.code, "; then %s%s\n__reel_gave %s; fi\n", keyword, source(assignment), name)
}

// inputs reports whether an assignment runs no command, and lists expansions that are empty while a
// variable that it builds on is unknown. OUT=$DIR/out must not become /out.
func (d *definitions) inputs(assignment *syntax.Assign) (needs []string, plain bool) {
	for node := range syntax.Preorder(assignment) {
		switch node := node.(type) {
		case *syntax.CmdSubst, *syntax.ProcSubst:
			return nil, false
		case *syntax.ParamExp:
			if node.Param != nil && d.isNeeded(node) {
				needs = append(needs, presence(node))
			}
		}
	}
	return needs, true
}

func (d *definitions) isNeeded(expansion *syntax.ParamExp) bool {
	name := expansion.Param.Value
	if expansion.Exp != nil {
		switch expansion.Exp.Op {
		case syntax.ErrorUnset, syntax.ErrorUnsetOrNull:
			return true
		case syntax.DefaultUnset, syntax.DefaultUnsetOrNull, syntax.AssignUnset, syntax.AssignUnsetOrNull,
			syntax.AlternateUnset, syntax.AlternateUnsetOrNull:
			return false
		}
	}
	return d.assigned[name] || name[0] >= '1' && name[0] <= '9'
}

func presence(expansion *syntax.ParamExp) string {
	name := expansion.Param.Value
	if syntax.ValidName(name) {
		name += "[*]"
	}
	if expansion.Exp != nil && expansion.Exp.Op == syntax.ErrorUnsetOrNull {
		return "${" + name + ":+set}"
	}
	return "${" + name + "+set}"
}

func source(node syntax.Node) string {
	var text strings.Builder
	_ = syntax.NewPrinter().Print(&text, node)
	return text.String()
}
