package lint

import (
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

// followRefs walks a script in the order that it runs, into the functions that it calls. Where it cannot
// know whether a snapshot was taken, it supposes so.
func (c *checker) followRefs(node syntax.Node) bool {
	switch node := node.(type) {
	case *syntax.FuncDecl:
		if node.Name != nil {
			c.functions[node.Name.Value] = node.Body
		}
	case *syntax.IfClause:
		c.maybe(node.Cond...)
		branches := [][]*syntax.Stmt{node.Then}
		if node.Else != nil {
			branches = append(branches, []*syntax.Stmt{{Cmd: node.Else}})
		}
		c.either(branches...)
	case *syntax.CaseClause:
		var branches [][]*syntax.Stmt
		for _, item := range node.Items {
			branches = append(branches, item.Stmts)
		}
		c.either(branches...)
	case *syntax.CallExpr:
		for _, assignment := range node.Assigns {
			syntax.Walk(assignment, c.followRefs)
		}
		for _, arg := range node.Args {
			syntax.Walk(arg, c.followRefs)
		}
		c.followCall(node)
	default:
		return true
	}
	return false
}

func (c *checker) maybe(statements ...*syntax.Stmt) {
	for _, statement := range statements {
		syntax.Walk(statement, c.followRefs)
	}
}

// either follows branches of which one, or none, runs.
func (c *checker) either(branches ...[]*syntax.Stmt) {
	before, after := c.hasRefs, c.hasRefs
	for _, branch := range branches {
		c.hasRefs = before
		c.maybe(branch...)
		after = after || c.hasRefs
	}
	c.hasRefs = after
}

func (c *checker) followCall(node *syntax.CallExpr) {
	if len(node.Args) == 0 {
		return
	}
	name := wordOf(node.Args[0])
	if body := c.functions[name.Text]; body != nil && !c.entered[name.Text] {
		c.entered[name.Text] = true
		c.maybe(body)
		c.entered[name.Text] = false
	}
	call, isOurs := callOf(node)
	if !isOurs {
		// Another script, or a function from one, may take the snapshot.
		if !name.Known || name.Text == "." || name.Text == "source" || name.Text == "bash" || strings.HasSuffix(name.Text, ".sh") {
			c.elsewhere = true
		}
		return
	}
	line, _ := call.Parse(c.table)
	if refs := line.Refs(); len(refs) > 0 && !c.hasRefs && !c.elsewhere {
		word := call.Words[line.ElementWords()[0]].Node
		c.report(word.Pos(), word.End(), refs[0]+" is a ref, and no snapshot of this page comes before it")
	}
	switch {
	case line.Command == nil || line.Command.Name == "batch" || slices.Contains(line.Words, "--annotate"):
		c.hasRefs = true
	case line.Command.Name == "snapshot":
		c.hasRefs = c.hasRefs || !slices.Contains(line.Words, "--peek")
	case slices.Contains([]string{"open", "reload", "close"}, line.Command.Name) && !slices.Contains(line.Words, "--session"):
		c.hasRefs = false
	}
}
