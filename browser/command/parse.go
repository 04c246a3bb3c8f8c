package command

import (
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strconv"
	"strings"
)

// UsageError is a command line that cannot be run.
type UsageError struct {
	Type    string // as --json reports it
	Message string
}

func (e *UsageError) Error() string { return e.Message }

// Line is a parsed command line.
type Line struct {
	Words   []string
	Command *Command // nil when the line names none
	Topic   string   // the words that name the command, or a group of commands
	Help    bool
	Version bool

	elements    []int
	arguments   reflect.Value
	settings    []assignment
	secret      map[int]bool  // positions in Words
	positionals []int         // the same
	flags       map[int]field // the same, of flags and their values
}

// Within gives the line the settings of the one that contains it, below its own.
func (l *Line) Within(outer *Line) { l.settings = slices.Concat(outer.settings, l.settings) }

// Positionals are the words after the command's name that are no options.
func (l *Line) Positionals() (words []string) {
	for _, at := range l.positionals {
		words = append(words, l.Words[at])
	}
	return words
}

type assignment struct {
	field field
	text  string
}

type parser struct {
	*Line
	table   *Table
	at      int
	literal bool // after "--"
}

// Parse reads a command line. Even with an error, the Line holds the settings that could be read.
// One that names no command may have the flags of the Default.
func (t *Table) Parse(words []string) (*Line, error) {
	line, err := t.parse(words)
	if mistake, ok := errors.AsType[*UsageError](err); ok && mistake.Type == "unknown_flag" && t.Default != "" {
		implied, problem := t.parse(slices.Concat([]string{t.Default}, words))
		if problem == nil || line.Topic == "" && strings.HasPrefix(problem.Error(), "--") { // or only a flag's value is wrong
			return implied, problem
		}
	}
	return line, err
}

func (t *Table) parse(words []string) (*Line, error) {
	p := &parser{Line: &Line{Words: words, secret: map[int]bool{}, flags: map[int]field{}}, table: t}
	var first error
	for p.at = 0; p.at < len(words); p.at++ {
		if err := p.word(); first == nil {
			first = err
		}
	}
	switch {
	case p.Version:
		p.Command, p.Topic = nil, ""
		return p.Line, nil
	case p.Help && (p.Topic != "" || first == nil):
		return p.Line, nil
	case first != nil:
		return p.Line, first
	case p.Command == nil && p.Topic != "":
		return p.Line, p.usage("missing_arguments", "Missing arguments for: %s", p.Topic)
	case p.Command == nil:
		return p.Line, nil
	}
	return p.Line, p.bind()
}

func (p *parser) usage(kind, format string, args ...any) error {
	message := fmt.Sprintf(format, args...)
	commands := p.table.under(p.Topic)
	if p.Command != nil {
		commands = []*Command{p.Command}
	}
	for i, c := range commands {
		message += "\n" + []string{"Usage:", "      "}[min(i, 1)] + " reel " + c.Usage()
	}
	return &UsageError{kind, message}
}

func (p *parser) word() error {
	word := p.Words[p.at]
	switch {
	case word == "help" && p.Topic == "" && len(p.positionals) == 0:
		p.Help = true
	case p.literal || !looksLikeFlag(word):
		return p.positional(word)
	case word == "--":
		p.literal = true
	case word == "--help" || word == "-h":
		p.Help = true
	case (word == "--version" || word == "-V") && p.Topic == "":
		p.Version = true
	default:
		return p.flag(word)
	}
	return nil
}

func looksLikeFlag(word string) bool {
	_, err := strconv.ParseFloat(word, 64)
	name, _, _ := strings.Cut(word, "=")
	return len(word) > 1 && word[0] == '-' && err != nil && !strings.ContainsAny(name, " \t\n")
}

func (p *parser) positional(word string) error {
	longer := strings.TrimPrefix(p.Topic+" "+word, " ")
	if len(p.positionals) == 0 && !strings.Contains(word, " ") && (!p.literal || p.Command == nil) {
		if c := p.table.byName[longer]; c != nil {
			p.Command, p.Topic, p.arguments = c, longer, withDefaults(c.arguments)
			return nil
		}
		if word != "" && len(p.table.under(longer)) > 0 {
			p.Command, p.Topic = nil, longer
			return nil
		}
	}
	p.positionals = append(p.positionals, p.at)
	switch advice, lacking := p.table.Lacking[longer]; {
	case p.Command != nil:
		return nil
	case lacking:
		return &UsageError{"unsupported", fmt.Sprintf("Reel has no `%s` command: %s", longer, advice)}
	case p.Topic != "":
		return p.usage("unknown_subcommand", "Unknown subcommand: %s", longer)
	default:
		return &UsageError{"unknown_command", "Unknown command: " + word + "\n`reel --help` lists the commands."}
	}
}

func findFlag(t reflect.Type, name string) (field, bool) {
	fields := fieldsOf(t)
	i := slices.IndexFunc(fields, func(f field) bool { return slices.Contains(f.flags, name) })
	if i < 0 {
		return field{}, false
	}
	return fields[i], true
}

func (p *parser) flag(word string) error {
	name, text, inline := strings.Cut(word, "=")
	f, own := field{}, false
	if p.Command != nil {
		f, own = findFlag(p.Command.arguments, name)
	}
	if !own {
		var global bool
		if f, global = findFlag(settingsType, name); !global {
			return p.strangeFlag(name)
		}
	}
	p.flags[p.at] = f
	if !inline {
		var given bool
		if text, given = p.flagValue(f); !given {
			return p.usage("missing_arguments", "%s needs a value", name)
		}
	}
	p.secret[p.at], p.flags[p.at] = f.tag.Get("secret") != "", f
	if own && !inline && f.namesElement(p.arguments) {
		p.elements = append(p.elements, p.at)
	}
	if err := p.checkPath(f, text); err != nil {
		return err
	}
	target := p.arguments
	if !own {
		p.settings, target = append(p.settings, assignment{f, text}), reflect.New(settingsType).Elem()
	}
	if err := f.set(target, text); err != nil {
		return p.usage("invalid_value", "%s %v", name, err)
	}
	return nil
}

// flagValue takes the word after a flag, if that is its value.
func (p *parser) flagValue(f field) (string, bool) {
	next, exists := "", p.at+1 < len(p.Words)
	if exists {
		next = p.Words[p.at+1]
	}
	switch {
	case f.kind == reflect.Bool && next != "true" && next != "false":
		return "true", true
	case f.mayBeBare() && (!exists || looksLikeFlag(next) || p.Topic == "" && (p.table.byName[next] != nil || len(p.table.under(next)) > 0)):
		return "", true
	case exists:
		p.at++
	}
	return next, exists
}

// strangeFlag lets free text start with a dash, and refuses any other flag that nobody declared.
func (p *parser) strangeFlag(name string) error {
	if reason, lacking := lackingFlag(name); lacking {
		return &UsageError{"unsupported", fmt.Sprintf("Reel has no %s: %s", name, reason)}
	}
	if p.Command != nil {
		slots := p.Command.positionals()
		if n := len(p.positionals); n < len(slots) && slots[n].words || n > 0 && !strings.HasPrefix(name, "--") && slots != nil && slots[len(slots)-1].words {
			p.positionals = append(p.positionals, p.at)
			return nil
		}
	}
	return p.usage("unknown_flag", "Unknown flag: %s", name)
}

func (c *Command) positionals() (slots []field) {
	for _, f := range fieldsOf(c.arguments) {
		if f.name != "" {
			slots = append(slots, f)
		}
	}
	return slots
}

// bind gives the positional words to the command's arguments.
func (p *parser) bind() error {
	rest := p.positionals
	for _, f := range p.Command.positionals() {
		if len(rest) == 0 && !f.optional {
			return p.usage("missing_arguments", "Missing arguments for: %s", p.Topic)
		}
		count := min(1, len(rest))
		if f.words || f.repeat {
			count = len(rest)
		}
		var texts []string
		for _, at := range rest[:count] {
			texts, p.secret[at] = append(texts, p.Words[at]), f.tag.Get("secret") != ""
		}
		if count == 1 && f.namesElement(p.arguments) {
			p.elements = append(p.elements, rest[0])
		}
		if rest = rest[count:]; f.words && count > 0 {
			texts = []string{strings.Join(texts, " ")}
		}
		for _, text := range texts {
			if err := f.set(p.arguments, text); err != nil {
				return p.usage("invalid_value", "%s: %v", f.label(), err)
			}
			if err := p.checkPath(f, text); err != nil {
				return err
			}
		}
	}
	if len(rest) > 0 {
		return p.usage("invalid_value", "Too many arguments for: %s; quote a selector that has spaces", p.Topic)
	}
	return nil
}
