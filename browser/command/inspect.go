package command

import (
	"reflect"
	"slices"
	"strings"

	"reel/browser/selector"
)

// ElementWords lists the positions in Words of the arguments that name elements.
func (l *Line) ElementWords() []int { return l.elements }

// SettingFlags lists the flags of the line that belong to no command, such as --session.
func (l *Line) SettingFlags() (flags []string) {
	for _, a := range l.settings {
		flags = append(flags, a.field.label())
	}
	return flags
}

// Refs lists the refs that the line uses, such as @e1.
func (l *Line) Refs() (refs []string) {
	for _, at := range l.elements {
		if parsed, err := selector.Parse(l.Words[at]); err == nil && parsed.Steps[0].Kind == selector.Ref {
			refs = append(refs, parsed.Steps[0].Value)
		}
	}
	return slices.Compact(refs)
}

// namesElement also holds for an argument that may be something else instead, such as the time of wait.
func (f field) namesElement(parent reflect.Value) bool {
	return parent.FieldByIndex(f.index).Type() == reflect.TypeFor[selector.Selector]() || strings.Contains(f.name, "selector")
}
