package lint

import (
	"cmp"
	"fmt"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"reel/browser/command"
	"reel/browser/selector"
)

// Page is the page that a browser shows now.
type Page struct {
	URL string
	Env []string // what a run's addresses may be made of
	// At is the line before which a run left the page so. With none, the page is taken to be as `open` finds it.
	At int
	// Count tells how many elements a selector matches, without acting.
	Count func(selector string) (int, error)
}

// What commands need of the page, by their names.
const (
	typing   = "fill,type,focus"
	changing = "click,dblclick,hover,select,check,uncheck,upload,download,drag,scrollintoview"
	reading  = "get text,get html,get value,get attr,get box,get styles,expect visible,expect text,expect value,expect attr," +
		"expect enabled,expect disabled,expect checked,expect unchecked"
)

// These go after a selector, and keep some of its matches.
const (
	onlyControls   = " >> xpath=ancestor-or-self::*[self::button or self::input or self::select or self::textarea]"
	onlySuggesting = " >> xpath=self::*[@role='combobox' or @role='searchbox' or @type='search' or @aria-autocomplete or @aria-controls]"
)

// reader follows a script for as long as its lines would find the page as it is now.
type reader struct {
	Page
	table                *command.Table
	constants, addresses constants
	here, typed          bool
	findings             []Finding
}

// OnPage finds the selectors that would fail on a page. It judges only lines that would meet the page as it is:
// those from where the script opens it, or from Page.At, until something may have changed it.
func OnPage(table *command.Table, text string, page Page) []Finding {
	file, err := parse(text)
	if err != nil {
		return nil
	}
	r := &reader{Page: page, table: table, constants: constantsOf(file, nil), addresses: constantsOf(file, page.Env), here: true}
	for _, statement := range file.Stmts {
		switch {
		case int(statement.End().Line()) < page.At:
		case int(statement.Pos().Line()) < page.At: // The run ended somewhere inside it.
			r.here = false
		default:
			r.follow(statement)
		}
	}
	return r.findings
}

func (r *reader) follow(statement *syntax.Stmt) {
	if _, declares := statement.Cmd.(*syntax.FuncDecl); declares {
		return
	}
	certain := !isCompound(statement.Cmd) && !statement.Negated
	for node := range syntax.Preorder(statement) {
		if either, ok := node.(*syntax.BinaryCmd); ok && either.Op == syntax.OrStmt {
			certain = false
		}
		if call, isOurs := r.constants.call(node); isOurs {
			r.followCall(call, certain)
		} else if other, ok := node.(*syntax.CallExpr); ok && len(other.Args) > 0 {
			name := wordOf(other.Args[0]).Text
			r.here = r.here && name != "sleep" && slices.Contains(strings.Fields(harmless), name)
		}
	}
}

func (r *reader) followCall(call Call, certain bool) {
	line, err := call.Parse(r.table)
	if err != nil || line.Command == nil || slices.Contains(line.SettingFlags(), "--session") {
		r.here = false
		return
	}
	is := func(names string) bool { return slices.Contains(strings.Split(names, ","), line.Command.Name) }
	switch {
	case is("open"):
		r.here, r.typed = certain && r.At == 0 && r.opensPage(call), false
	case !r.here:
	case is(typing):
		r.judge(call, line, certain)
		r.here, r.typed = certain && !r.maySuggest(call, line), true
	case is(changing):
		r.judge(call, line, certain)
		r.here = false
	case is(reading):
		r.judge(call, line, certain && !r.typed) // It may be what typing brings up.
	case is("wait"):
		r.here = !r.typed && (slices.Contains(line.Words, "--load") || r.isThere(call, line))
	default:
		r.here = isAmong(line.Command, "get is expect snapshot screenshot")
	}
}

func (r *reader) opensPage(call Call) bool {
	plain := func(address string) string {
		if !strings.Contains(address, "://") {
			address = "//" + address
		}
		parsed, err := url.Parse(address)
		if err != nil {
			return address
		}
		return strings.ToLower(parsed.Host) + cmp.Or(parsed.Path, "/") + "?" + parsed.RawQuery + "#" + parsed.Fragment
	}
	return slices.ContainsFunc(call.Words, func(word Word) bool {
		address := r.addresses.word(word.Node)
		return address.Known && plain(address.Text) == plain(r.URL)
	})
}

// target is the selector of a call's first element, unless only a run knows what it means.
func target(call Call, line *command.Line) (selector.Selector, bool) {
	if len(line.ElementWords()) == 0 {
		return selector.Selector{}, false
	}
	word := call.Words[line.ElementWords()[0]]
	parsed, err := selector.Parse(word.Text)
	_, notTime := strconv.Atoi(word.Text)
	return parsed, word.Known && err == nil && notTime != nil && parsed.Steps[0].Kind != selector.Ref
}

func (r *reader) isThere(call Call, line *command.Line) bool {
	element, known := target(call, line)
	return known && !slices.Contains(line.Words, "--state") && r.count(element.Text) > 0
}

func (r *reader) maySuggest(call Call, line *command.Line) bool {
	field, known := target(call, line)
	return !known || r.count(field.Text+onlySuggesting) != 0
}

// count is -1 where the page cannot say.
func (r *reader) count(selector string) int {
	n, err := r.Count(selector)
	if err != nil {
		return -1
	}
	return n
}

func (r *reader) judge(call Call, line *command.Line, certain bool) {
	element, known := target(call, line)
	if !known || !certain {
		return
	}
	report := func(format string, args ...any) {
		r.findings = append(r.findings, Finding{int(call.Node.Pos().Line()), fmt.Sprintf(format, args...)})
	}
	last := element.Steps[len(element.Steps)-1]
	takesFirst := slices.Contains([]selector.Kind{selector.CSS, selector.XPath, selector.TestID}, last.Kind)
	switch n, err := r.Count(element.Text); {
	case err != nil && strings.Contains(err.Error(), "is not a valid"):
		report("%s", firstLine(err.Error()))
	case err != nil || r.typed && last.Kind == selector.Role && last.Value == "option":
	case n == 0 && r.typed:
		report("%s matches nothing on the page, unless the typing before it brings it up", element.Text)
	case n == 0:
		report("%s matches nothing on the page", element.Text)
	case n > 1 && !takesFirst && line.Command.Acts() && r.count(element.Text+onlyControls) > 1:
		report(`%s matches %d elements equally; give the role and the whole name, or a container, as in "role=row >> has=Ada >> %[1]s"`, element.Text, n)
	}
}
