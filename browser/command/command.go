// Package command turns one declaration of a command into its parsing, help and output.
package command

import (
	"context"
	"reflect"
	"slices"
	"strings"

	"reel/browser/guard"
)

// Needs says what must be in place before a command's handler runs.
type Needs int

// What a command needs, from most to least.
const (
	LoadedPage Needs = iota // its turn in the session, and any navigation under way to finish
	Turn                    // its turn in the session, whatever the page is doing
	Session                 // an open session; it does not wait for other commands
	Daemon                  // no session
	Nothing                 // it runs in the caller's own process
)

// Spec describes a command.
type Spec struct {
	Name     string // one or more words
	Aliases  []string
	Summary  string
	Details  string
	Category string   // what an action policy calls it; see also Categorizer
	Also     []string // more categories that a policy must allow
	Needs    Needs

	Restarts      bool // whether it may replace a session that has other settings
	PrivateOutput bool // whether its output holds credentials, and so stays out of events
	PageText      bool // whether its output is a page's own text, to be bounded and limited
	ForModels     bool // whether the short reference for script writing lists it
	AnySettings   bool // whether it runs although a settings file or variable is wrong; only with Nothing
	Hidden        bool
}

// Acts reports a command that gives the page input, runs code in it or changes its address.
func (s Spec) Acts() bool {
	return slices.Contains([]string{"navigate", "click", "interact", "fill", "upload", "scroll", "eval"}, s.Category)
}

// Command is a Spec with its arguments and handler.
type Command struct {
	Spec
	arguments reflect.Type
	run       func(context.Context, *Call, any) (Result, error)
}

// Define declares a command. The tags of the fields of A declare its arguments; see field.
func Define[A any](spec Spec, run func(context.Context, *Call, A) (Result, error)) *Command {
	return &Command{spec, reflect.TypeFor[A](), func(ctx context.Context, call *Call, arguments any) (Result, error) {
		return run(ctx, call, arguments.(A))
	}}
}

// None is the argument type of a command that takes none.
type None struct{}

// Fields is the data of a result, as --json prints it.
type Fields map[string]any

// Result is what a command has to say.
type Result struct {
	Text string
	Data any
	// Silent prints not even an empty line; Bare prints Data with no envelope around it.
	Silent, Bare bool
	// Failed makes the exit status 1 although there is a result to print.
	Failed bool
	// Status is another exit status, for a command that runs in the caller's own process.
	Status int
	// Origin is the address that Text came from, where Spec.PageText and the current tab do not tell.
	Origin string
	// Boundary, if set, is printed around Text, or around the error.
	Boundary *guard.Boundary
	// Secrets are those in the result that its session may not know, and that no model is to see.
	Secrets []string
}

// Done is the result of an action that has nothing to add.
func Done(data Fields) Result { return Result{Text: "✓ Done", Data: data} }

// Lines is a result that prints a line for each item, and nothing for none.
func Lines(lines []string, data any) Result {
	return Result{Text: strings.Join(lines, "\n"), Data: data, Silent: len(lines) == 0}
}

// Family is the commands that help lists under one heading.
type Family struct {
	Title    string
	Commands []*Command
}

// Table is all the commands of the program.
type Table struct {
	Families []Family
	// Lacking maps commands of agent-browser that Reel does not have to what to tell their callers.
	Lacking map[string]string
	// Default is the command that `reel` alone runs.
	Default string

	byName map[string]*Command
}

// NewTable indexes families.
func NewTable(families []Family, lacking map[string]string) *Table {
	t := &Table{Families: families, Lacking: lacking, byName: map[string]*Command{}}
	for _, c := range t.All() {
		for _, name := range append([]string{c.Name}, c.Aliases...) {
			t.byName[name] = c
		}
	}
	return t
}

// All lists the commands in the order of the help.
func (t *Table) All() (all []*Command) {
	for _, family := range t.Families {
		all = append(all, family.Commands...)
	}
	return all
}

// under lists the commands whose names start with the words of prefix.
func (t *Table) under(prefix string) []*Command {
	return slices.DeleteFunc(t.All(), func(c *Command) bool { return !strings.HasPrefix(c.Name+" ", prefix+" ") })
}
