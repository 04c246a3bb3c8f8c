// Package selector parses the ways in which a command names an element.
package selector

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
)

// Kind is how a step finds elements.
type Kind string

// The kinds of step. The page-side twin of this list is in inpage/src/locate.ts.
const (
	Ref         Kind = "ref"
	Node        Kind = "node" // the engine's own handle on an element; Value names its document
	CSS         Kind = "css"
	XPath       Kind = "xpath"
	Text        Kind = "text"
	Label       Kind = "label"
	Placeholder Kind = "placeholder"
	Alt         Kind = "alt"
	Title       Kind = "title"
	TestID      Kind = "testid"
	Role        Kind = "role"
	Has         Kind = "has" // keeps the innermost matches that show a text
	Nth         Kind = "nth" // negative counts from the end
)

// ByText lists the kinds whose value is text that a person reads or writes.
var ByText = []Kind{Text, Label, Placeholder, Alt, Title, TestID}

// Step finds elements inside those of the step before.
type Step struct {
	Kind   Kind    `json:"kind"`
	Value  string  `json:"value"`
	Name   *string `json:"name,omitempty"`
	Exact  bool    `json:"exact,omitempty"`
	Number int     `json:"number,omitempty"`
}

// Selector is a parsed selector. The zero value names no element.
type Selector struct {
	Text  string `json:"text"`
	Steps []Step `json:"steps"`
}

// IsZero reports whether no selector was given.
func (s Selector) IsZero() bool { return len(s.Steps) == 0 }

// UnmarshalText parses a command's argument.
func (s *Selector) UnmarshalText(text []byte) (err error) {
	*s, err = Parse(string(text))
	return err
}

// Of builds the selector that consists of steps.
func Of(steps ...Step) Selector {
	parts := make([]string, len(steps))
	for i, step := range steps {
		parts[i] = step.String()
	}
	return Selector{Text: strings.Join(parts, " >> "), Steps: steps}
}

// Parse reads a selector: steps joined by ">>".
func Parse(text string) (Selector, error) {
	parsed := Selector{Text: text}
	for i, part := range split(text) {
		step, err := parseStep(strings.TrimSpace(part))
		switch {
		case err != nil:
		case i > 0 && (step.Kind == Ref || step.Kind == Node):
			err = errors.New("a ref can only come first")
		case i == 0 && step.Kind == Nth:
			err = errors.New(`nth= follows another selector, as in "li >> nth=0"`)
		case i == 0 && step.Kind == Has:
			err = errors.New(`has= follows another selector, as in "role=row >> has=Ada"`)
		}
		if err != nil {
			return Selector{}, fmt.Errorf("cannot read the selector %q: %w", text, err)
		}
		parsed.Steps = append(parsed.Steps, step)
	}
	return parsed, nil
}

// split cuts at each ">>" outside quotes. A quote opens only where a value starts, so text=Don't is plain.
func split(text string) []string {
	var parts []string
	start := 0
	for i := 0; i < len(text); i++ {
		if i > 0 && strings.ContainsRune("=(,", rune(text[i-1])) {
			if _, rest, ok := unquote(text[i:]); ok {
				i = len(text) - len(rest) - 1
				continue
			}
		}
		if strings.HasPrefix(text[i:], ">>") {
			parts, start = append(parts, text[start:i]), i+2
			i++
		}
	}
	return append(parts, text[start:])
}

func parseStep(text string) (Step, error) {
	if text == "" {
		return Step{}, errors.New("a part of it is empty")
	}
	if digits, ok := strings.CutPrefix(strings.TrimPrefix(strings.TrimPrefix(text, "ref="), "@"), "e"); ok {
		if n, err := strconv.ParseUint(digits, 10, 31); err == nil {
			return Step{Kind: Ref, Value: "@e" + strconv.Itoa(int(n)), Number: int(n)}, nil
		}
	}
	if text[0] == '@' {
		return Step{}, errors.New("a ref looks like @e1")
	}
	if strings.HasPrefix(strings.TrimLeft(text, "(."), "/") {
		return Step{Kind: XPath, Value: text}, nil
	}
	prefix, value, found := strings.Cut(text, "=")
	kind := Kind(prefix)
	if !found || !slices.Contains(ByText, kind) && !slices.Contains([]Kind{CSS, XPath, Role, Has, Nth, Node}, kind) {
		return Step{Kind: CSS, Value: text}, nil
	}
	if value = strings.TrimSpace(value); value == "" {
		return Step{}, fmt.Errorf("nothing follows %s=", kind)
	}
	return parseValue(kind, value)
}

func parseValue(kind Kind, value string) (Step, error) {
	switch kind {
	case CSS, XPath:
		return Step{Kind: kind, Value: value}, nil
	case Role:
		return parseRole(value)
	case Nth, Node:
		step := Step{Kind: kind}
		if kind == Node {
			step.Value, value, _ = strings.Cut(value, ".")
		}
		var err error
		if step.Number, err = strconv.Atoi(value); err != nil {
			return Step{}, fmt.Errorf("%s= takes a whole number", kind)
		}
		return step, nil
	default:
		if inner, rest, ok := unquote(value); ok && rest == "" {
			return Step{Kind: kind, Value: inner, Exact: true}, nil
		}
		return Step{Kind: kind, Value: value}, nil
	}
}

func parseRole(text string) (Step, error) {
	errForm := errors.New(`a role looks like role=button or role=button[name="Save"]`)
	role, rest, hasName := strings.Cut(text, "[")
	step := Step{Kind: Role, Value: strings.ToLower(strings.TrimSpace(role))}
	if step.Value == "" || strings.Trim(step.Value, "abcdefghijklmnopqrstuvwxyz") != "" {
		return Step{}, errForm
	}
	if !hasName {
		return step, nil
	}
	rest, ok := strings.CutPrefix(rest, "name=")
	if !ok {
		return Step{}, errForm
	}
	name, after, quoted := unquote(rest)
	if end := strings.IndexByte(rest, ']'); !quoted && end >= 0 {
		name, after = rest[:end], rest[end:]
	}
	if after != "]" && after != "][exact]" {
		return Step{}, errForm
	}
	step.Name, step.Exact = &name, after != "]"
	return step, nil
}

// unquote reads a string in single or double quotes from the start of text. A backslash keeps the next byte.
func unquote(text string) (value, rest string, ok bool) {
	if text == "" || text[0] != '"' && text[0] != '\'' {
		return "", "", false
	}
	var inner []byte
	for i := 1; i < len(text); i++ {
		if text[i] == text[0] {
			return string(inner), text[i+1:], true
		}
		if text[i] == '\\' && i+1 < len(text) {
			i++
		}
		inner = append(inner, text[i])
	}
	return "", "", false
}

func quote(text string) string {
	return `"` + strings.ReplaceAll(strings.ReplaceAll(text, `\`, `\\`), `"`, `\"`) + `"`
}

// String spells the step as Parse reads it.
func (s Step) String() string {
	switch {
	case s.Kind == Ref || s.Kind == CSS:
		return s.Value
	case s.Kind == Nth:
		return "nth=" + strconv.Itoa(s.Number)
	case s.Kind == Node:
		return "node=" + s.Value + "." + strconv.Itoa(s.Number)
	case s.Name != nil && s.Exact:
		return "role=" + s.Value + "[name=" + quote(*s.Name) + "][exact]"
	case s.Name != nil:
		return "role=" + s.Value + "[name=" + quote(*s.Name) + "]"
	case s.Exact && s.Kind != Role:
		return string(s.Kind) + "=" + quote(s.Value)
	default:
		return string(s.Kind) + "=" + s.Value
	}
}
