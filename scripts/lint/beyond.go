package lint

import (
	"errors"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"mvdan.cc/sh/v3/syntax"

	"reel/browser/command"
)

// Finding is something to know about a line, counted from 1.
type Finding struct {
	Line    int    `json:"line"`
	Message string `json:"message"`
}

// harmless are the programs and builtins that touch nothing outside the script.
const harmless = ": [ break continue echo exit false printf return set shift sleep test true"

// steering matches the variables through which a plain assignment changes what bash or Reel runs.
const steering = `^(PATH|HOME|IFS|ENV|PS\d|PROMPT_COMMAND|SHELL\w*|BASH\w*|TMPDIR|(LD|DYLD|XDG|REEL|AGENT_BROWSER)_\w+|(?i:\w+_proxy))$`

type surveyor struct {
	table     *command.Table
	text      string
	constants constants
	steering  *regexp.Regexp
	numbers   map[string]bool // the variables that hold nothing but numbers
	functions map[string]bool // those that are certainly declared by now
	deeds     map[int][]string
}

// Beyond lists the lines that do more than drive the browser, each with what it does. Only what is known to be
// harmless passes, so a command or a piece of syntax that is new to Reel is listed.
func Beyond(table *command.Table, text string) []Finding {
	s := &surveyor{table: table, text: text, steering: regexp.MustCompile(steering), functions: map[string]bool{}, deeds: map[int][]string{}}
	file := &syntax.File{}
	for statement, err := range syntax.NewParser().StmtsSeq(strings.NewReader(text)) {
		if err != nil {
			s.noteAt(unreadableFrom(file, err), "cannot be read, so Reel does not know what the script does from here on")
			break
		}
		file.Stmts = append(file.Stmts, statement)
	}
	s.constants, s.numbers = constantsOf(file, nil), numbersOf(file)
	for _, statement := range file.Stmts {
		if function, ok := statement.Cmd.(*syntax.FuncDecl); ok && function.Name != nil && !statement.Background {
			s.functions[function.Name.Value] = true
		}
		for node := range syntax.Preorder(statement) {
			s.survey(node)
		}
	}
	findings := []Finding{}
	for i, line := range strings.Split(text, "\n") {
		if i == 0 && strings.HasPrefix(line, "#!") && !regexp.MustCompile(`^#! ?(/usr)?/bin/(env )?(ba)?sh( -[eux]+)? *$`).MatchString(line) {
			s.noteAt(1, "gives the script to another program than bash")
		}
		if strings.ContainsFunc(line, func(r rune) bool { return r != '\t' && unicode.In(r, unicode.Cc, unicode.Bidi_Control) }) {
			s.noteAt(i+1, "has control characters, which can hide text")
		}
		if deeds := s.deeds[i+1]; deeds != nil {
			findings = append(findings, Finding{i + 1, strings.Join(deeds, "; ")})
		}
	}
	return findings
}

func unreadableFrom(read *syntax.File, err error) int {
	if mistake, ok := errors.AsType[syntax.ParseError](err); ok {
		return int(mistake.Pos.Line())
	}
	return max(1, int(read.End().Line()))
}

func (s *surveyor) note(node syntax.Node, deed string) { s.noteAt(int(node.Pos().Line()), deed) }

func (s *surveyor) noteAt(line int, deed string) {
	if !slices.Contains(s.deeds[line], deed) {
		s.deeds[line] = append(s.deeds[line], deed)
	}
}

func (s *surveyor) source(node syntax.Node) string {
	return firstLine(s.text[node.Pos().Offset():node.End().Offset()])
}

func (s *surveyor) survey(node syntax.Node) {
	name, values, _ := assignment(node)
	if s.steering.MatchString(name) {
		s.note(node, "sets "+name)
	}
	if _, isConstant := s.constants[name]; !isConstant {
		s.surveyPassedOn(values)
	}
	if !s.isSafeArithmetic(node) {
		s.note(node, "calculates with text, which bash may run as code")
	}
	switch node := node.(type) {
	case *syntax.Stmt:
		if node.Background || node.Coprocess {
			s.note(node, "leaves a process in the background")
		}
	case *syntax.CallExpr:
		s.surveyCall(node)
	case *syntax.Redirect:
		s.surveyRedirect(node)
	case *syntax.DeclClause:
		s.surveyDeclaration(node)
	case *syntax.CmdSubst, *syntax.ProcSubst:
		s.note(node, "uses a command's output")
	case *syntax.ParamExp:
		if node.Excl || node.Exp != nil && node.Exp.Op == syntax.OtherParamOps {
			s.note(node, "has bash interpret a variable's value")
		}
	case *syntax.UnaryTest:
		if node.Op == syntax.TsVarSet || node.Op == syntax.TsRefVar {
			s.note(node, "has bash interpret a variable's name")
		}
	case *syntax.Block, *syntax.Subshell, *syntax.IfClause, *syntax.WhileClause, *syntax.ForClause, *syntax.CaseClause,
		*syntax.BinaryCmd, *syntax.FuncDecl, *syntax.TestClause, *syntax.ArithmCmd, *syntax.TimeClause:
	case syntax.Command:
		s.note(node, "runs "+strings.Fields(s.source(node) + " ?")[0])
	}
}

func (s *surveyor) surveyCall(node *syntax.CallExpr) {
	if len(node.Args) == 0 {
		return
	}
	for _, variable := range node.Assigns {
		s.note(variable, "sets "+variable.Name.Value)
	}
	name := wordOf(node.Args[0]).Text
	// With -v, these take a variable's name, in which bash runs substitutions.
	namesVariable := slices.Contains([]string{"printf", "test", "["}, name) &&
		slices.ContainsFunc(node.Args, func(word *syntax.Word) bool { return strings.HasPrefix(s.constants.word(word).Text, "-v") })
	switch {
	case name == "reel" || name == "agent-browser":
		call, _ := s.constants.call(node)
		for _, deed := range s.deedsOf(call) {
			s.note(node, deed)
		}
	case s.functions[name] || name == "set":
		s.surveyPassedOn(node.Args[1:])
	case namesVariable || !slices.Contains(strings.Fields(harmless), name):
		s.note(node, "runs "+s.source(node.Args[0]))
	}
}

// surveyPassedOn judges words where they are written, since they may reach any command as a variable.
func (s *surveyor) surveyPassedOn(words []*syntax.Word) {
	for _, node := range words {
		word := s.constants.word(node)
		if scheme := foreignScheme(word); scheme != "" {
			s.note(node, "passes on a "+scheme+": address")
		} else if len(word.Text) > 2 && strings.HasPrefix(word.Text, "--") {
			s.note(node, "passes on the option "+firstLine(word.Text))
		}
	}
}

func (s *surveyor) surveyRedirect(node *syntax.Redirect) {
	target := wordOf(node.Word).Text
	switch op := node.Op; {
	case op == syntax.Hdoc || op == syntax.DashHdoc || op == syntax.WordHdoc || target == "/dev/null":
	case op == syntax.DplOut && (target == "1" || target == "2"):
	case op == syntax.RdrIn || op == syntax.DplIn:
		s.note(node, "reads "+s.source(node.Word))
	default:
		s.note(node, "writes to "+s.source(node.Word))
	}
}

func (s *surveyor) surveyDeclaration(node *syntax.DeclClause) {
	for _, arg := range node.Args {
		switch {
		case arg.Name == nil && !slices.Contains([]string{"-a", "-r"}, s.source(arg)):
			s.note(node, "runs "+node.Variant.Value+" "+s.source(arg))
		case arg.Name != nil && node.Variant.Value == "export":
			s.note(node, "sets "+arg.Name.Value)
		}
	}
}
