package shell

import (
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

// step is what gets one mark and one pause: a command with all its lines, and whatever shares a line with it.
type step struct {
	first, last int
	commands    []string // as the printer spells them
	depth       int      // of the calls under which it last ran
	inFunction  bool
	forked      bool // it lies in a subshell, or in a block that is piped or sent to the background
	detached    bool // and that block's status is nobody's to see
	background  bool // that block runs in the background
	sendsAway   bool // it is itself sent there
	hides       bool // it drops the status of the subshells that it starts
	header      bool // it only steers an if, a case or a loop
	tolerant    bool // a status above 0 is an answer, and no failure
	leaves      bool // exit or return
}

// outline knows the step of each line. bash names any one line of a long command, and which differs by version.
type outline struct {
	steps map[int]*step
	lines int
}

func newOutline(script string) *outline {
	o := &outline{steps: map[int]*step{}, lines: strings.Count(script, "\n") + 1}
	parsed := 0
	for statement, err := range syntax.NewParser().StmtsSeq(strings.NewReader(script)) {
		if err != nil {
			o.guessFrom(parsed+1, script)
			break
		}
		o.statement(statement, step{})
		parsed = lastLine(statement)
	}
	return o
}

// guessFrom makes a step of each line that the parser did not get to, since bash may accept more.
func (o *outline) guessFrom(first int, script string) {
	for i, text := range strings.Split(script, "\n") {
		if text = strings.TrimSpace(text); i+1 >= first && text != "" && text[0] != '#' {
			o.add(step{first: i + 1, last: i + 1, commands: []string{text}, forked: true})
		}
	}
}

// from is the first step that reaches a line or lies below it.
func (o *outline) from(line int) *step {
	for ; line <= o.lines; line++ {
		if s := o.steps[line]; s != nil {
			return s
		}
	}
	return nil
}

func (o *outline) add(s step) {
	target := o.steps[s.first]
	if target == nil {
		target = &s
	} else {
		target.last, target.commands = max(target.last, s.last), append(target.commands, s.commands...)
		target.header, target.tolerant = target.header && s.header, target.tolerant && s.tolerant
		target.forked, target.hides = target.forked || s.forked, target.hides || s.hides
		target.leaves = target.leaves || s.leaves
	}
	for line := s.first; line <= s.last; line++ {
		o.steps[line] = target
	}
}

func (o *outline) block(statements []*syntax.Stmt, place step) {
	for _, statement := range statements {
		o.statement(statement, place)
	}
}

// statement adds steps that inherit the marks of their place.
func (o *outline) statement(statement *syntax.Stmt, place step) {
	if isPlain(statement) {
		o.plain(statement, place)
		return
	}
	if statement.Background {
		place.forked, place.detached, place.background = true, true, true
	}
	condition := place
	condition.header, condition.tolerant = true, true
	switch command := statement.Cmd.(type) {
	case *syntax.Block:
		o.block(command.Stmts, place)
	case *syntax.Subshell:
		place.forked = true
		o.block(command.Stmts, place)
	case *syntax.FuncDecl:
		o.statement(command.Body, step{inFunction: true})
	case *syntax.TimeClause:
		o.statement(command.Stmt, place)
	case *syntax.BinaryCmd:
		o.pair(command, place)
	case *syntax.IfClause:
		for ; command != nil; command = command.Else {
			o.block(command.Cond, condition)
			o.block(command.Then, place)
		}
	case *syntax.WhileClause:
		o.block(command.Cond, condition)
		o.block(command.Do, place)
	case *syntax.ForClause:
		o.heading(command, command.Loop, condition)
		o.block(command.Do, place)
	case *syntax.CaseClause:
		o.heading(command, command.Word, condition)
		for _, item := range command.Items {
			o.block(item.Stmts, place)
		}
	}
}

func (o *outline) heading(from, to syntax.Node, s step) {
	s.first, s.last = int(from.Pos().Line()), int(to.End().Line())
	o.add(s)
}

func (o *outline) pair(pair *syntax.BinaryCmd, place step) {
	left := place
	if isPipe(pair) {
		place.forked = true
		left.forked, left.detached = true, true
	} else {
		left.tolerant = left.tolerant || pair.Op == syntax.OrStmt || isQuestion(pair.X)
	}
	o.statement(pair.X, left)
	o.statement(pair.Y, place)
}

func (o *outline) plain(statement *syntax.Stmt, s step) {
	s.first, s.last = int(statement.Pos().Line()), lastLine(statement)
	s.hides, s.sendsAway = statement.Background, statement.Background
	for node := range syntax.Preorder(statement) {
		switch node := node.(type) {
		case *syntax.CallExpr:
			s.commands = append(s.commands, source(node))
			s.leaves = s.leaves || calls(node, "exit", "return")
			s.hides = s.hides || slices.ContainsFunc(node.Args, substitutes)
		case *syntax.DeclClause, *syntax.TestClause, *syntax.ArithmCmd, *syntax.LetClause:
			s.commands = append(s.commands, source(node))
			s.hides = s.hides || substitutes(node)
		case *syntax.BinaryCmd:
			s.hides = s.hides || isPipe(node)
		}
	}
	pair, _ := statement.Cmd.(*syntax.BinaryCmd)
	_, isSum := statement.Cmd.(*syntax.ArithmCmd)
	s.tolerant = s.tolerant || isSum || statement.Negated || pair != nil && pair.Op == syntax.AndStmt && isQuestion(pair.X)
	o.add(s)
}

// isPlain reports whether a statement holds no block, other than in a substitution.
func isPlain(statement *syntax.Stmt) bool {
	switch command := statement.Cmd.(type) {
	case *syntax.BinaryCmd:
		return isPlain(command.X) && isPlain(command.Y)
	case *syntax.TimeClause:
		return command.Stmt == nil
	case nil, *syntax.CallExpr, *syntax.DeclClause, *syntax.TestClause, *syntax.ArithmCmd, *syntax.LetClause:
		return true
	}
	return false
}

func isQuestion(statement *syntax.Stmt) bool {
	switch command := statement.Cmd.(type) {
	case *syntax.BinaryCmd:
		return isQuestion(command.X)
	case *syntax.CallExpr:
		return calls(command, "[", "test")
	case *syntax.TestClause, *syntax.ArithmCmd:
		return true
	}
	return false
}

func isPipe(pair *syntax.BinaryCmd) bool { return pair.Op == syntax.Pipe || pair.Op == syntax.PipeAll }

func calls(call *syntax.CallExpr, names ...string) bool {
	return len(call.Args) > 0 && slices.Contains(names, call.Args[0].Lit())
}

func substitutes[N syntax.Node](root N) bool {
	for node := range syntax.Preorder(root) {
		switch node.(type) {
		case *syntax.CmdSubst, *syntax.ProcSubst:
			return true
		}
	}
	return false
}

// lastLine includes here-documents.
func lastLine(statement *syntax.Stmt) (line int) {
	for node := range syntax.Preorder(statement) {
		line = max(line, int(node.End().Line()))
	}
	return line
}
