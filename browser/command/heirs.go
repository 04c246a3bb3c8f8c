package command

import (
	"errors"
	"slices"
	"strings"
)

// HasFlag reports whether the command line gave a setting, such as "--json".
func (c *Call) HasFlag(name string) bool {
	return slices.ContainsFunc(c.flags, func(a assignment) bool { return a.field.label() == name })
}

// PassOn returns the variables that give this call's settings to programs in other folders, and those settings.
// The variables in env beat the caller's own and yield to its flags. --json is about this call's output, and stays.
func (c *Call) PassOn(env []string) ([]string, Settings, error) {
	heir := &Call{Dir: c.Dir, Env: slices.Concat(c.Env, env)}
	flags := slices.DeleteFunc(slices.Clone(c.flags), func(a assignment) bool { return a.field.label() == "--json" })
	variables, _ := heir.variables() // Resolve reports the same problem.
	err := heir.Resolve(&Line{settings: flags})
	if slices.ContainsFunc(flags, func(a assignment) bool { return a.field.repeat && strings.Contains(c.Path(a.text), ",") }) {
		err = errors.Join(err, errors.New("a path with a comma cannot be passed on to scripts"))
	}
	if err == nil && heir.Settings.Grid != "" { // Once it is a variable, --executable-path would go unnoticed.
		_, err = heir.SessionOptions()
	}
	return slices.Concat(env, c.asVariables(variables), c.asVariables(flags), heir.GuardVariables()), heir.Settings, err
}

func (c *Call) asVariables(layer []assignment) (env []string) {
	lists := map[string][]string{}
	for _, a := range layer {
		name, text := a.field.variable, a.text
		switch {
		case a.field.label() == "--executable-path" && !strings.Contains(text, "/"): // It is looked up on PATH.
		case a.field.isPath():
			text = c.Path(text)
		case a.field.label() == "--restore" && text == "":
			text = "true"
		}
		if a.field.repeat {
			lists[name] = append(lists[name], text)
			text = strings.Join(lists[name], ",")
		}
		env = append(env, name+"="+text)
	}
	return env
}
