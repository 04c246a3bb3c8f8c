package command

import (
	"cmp"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strings"
)

// Parameter is an argument or a flag for a caller that gives each by name.
type Parameter struct {
	Name          string // in camel case: newTab for --new-tab
	Type          string // string, integer, number or boolean
	Help, Default string
	Choices       []string
	Required      bool
	Repeated      bool

	field field
}

// Parameters lists the command's arguments and flags, and then the settings with these flags.
func (c *Command) Parameters(settings ...string) (parameters []Parameter) {
	for _, f := range slices.Concat(c.positionals(), documentedFlags(c.arguments)) {
		parameters = append(parameters, f.parameter(c.arguments))
	}
	for _, name := range settings {
		if _, own := findFlag(c.arguments, name); !own {
			f, _ := findFlag(settingsType, name)
			parameters = append(parameters, f.parameter(settingsType))
		}
	}
	return parameters
}

func (f field) longFlag() string {
	return f.flags[max(0, slices.IndexFunc(f.flags, func(flag string) bool { return strings.HasPrefix(flag, "--") }))]
}

func (f field) parameter(parent reflect.Type) Parameter {
	name := strings.ReplaceAll(f.name, "|", "-or-")
	if name == "" {
		name = strings.TrimLeft(f.longFlag(), "-")
	}
	parts := strings.Split(name, "-")
	for i, part := range parts[1:] {
		parts[i+1] = strings.ToUpper(part[:1]) + part[1:]
	}
	p := Parameter{
		Name: strings.Join(parts, ""), Type: "string", Help: f.tag.Get("help"), Default: f.fallback, field: f,
		Choices:  f.choices(),
		Required: f.name != "" && !f.optional, Repeated: f.repeat,
	}
	if !reflect.PointerTo(parent.FieldByIndex(f.index).Type).Implements(unmarshaler) {
		p.Type = cmp.Or(map[reflect.Kind]string{reflect.Bool: "boolean", reflect.Int: "integer", reflect.Float64: "number"}[f.kind], p.Type)
	}
	return p
}

// Spell writes the command line that gives these values to these of a command's parameters. No value is read as a flag.
func (t *Table) Spell(c *Command, parameters []Parameter, values map[string][]string) ([]string, error) {
	var names, positionals, skipped, flags []string
	for _, p := range parameters {
		names = append(names, p.Name)
	}
	for _, name := range slices.Sorted(maps.Keys(values)) {
		if !slices.Contains(names, name) {
			return nil, fmt.Errorf("there is no argument %q; the arguments are %s", name, strings.Join(names, ", "))
		}
	}
	for _, p := range parameters {
		switch given := values[p.Name]; {
		case len(given) == 0 && p.Required:
			return nil, fmt.Errorf("the argument %q is missing", p.Name)
		case len(given) > 1 && !p.Repeated:
			return nil, fmt.Errorf("the argument %q takes one value, not a list", p.Name)
		case p.field.name == "":
			for _, value := range given {
				if p.Type == "boolean" && value != "true" && value != "false" {
					return nil, fmt.Errorf("the argument %q must be true or false", p.Name)
				}
				flags = append(flags, p.field.spell(value)...)
			}
		case len(given) == 0:
			skipped = append(skipped, p.Default)
		default:
			positionals, skipped = slices.Concat(positionals, skipped, given), nil
		}
	}
	name := strings.Fields(c.Name)
	if len(positionals) > 0 && (t.continues(c, positionals[0]) || slices.ContainsFunc(positionals, looksLikeFlag)) {
		return slices.Concat(name, flags, []string{"--"}, positionals), nil
	}
	return slices.Concat(name, positionals, flags), nil
}

// continues reports a word that would be read as more of the command's name, as new is after tab.
func (t *Table) continues(c *Command, word string) bool {
	return t.byName[c.Name+" "+word] != nil || word != "" && len(t.under(c.Name+" "+word)) > 0
}

func (f field) spell(value string) []string {
	switch {
	case f.kind == reflect.Bool && value == "true":
		return []string{f.longFlag()}
	case f.kind == reflect.Bool && f.fallback == "" && f.tag.Get("key") == "":
		return nil
	case f.kind == reflect.Bool || f.mayBeBare():
		return []string{f.longFlag() + "=" + value}
	}
	return []string{f.longFlag(), value}
}
