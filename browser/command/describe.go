package command

import (
	"reflect"
	"strings"

	"reel/browser/selector"
)

// Description is the table as an editor needs it, for completion and help.
type Description struct {
	Commands []Entry            `json:"commands"`
	Options  []FieldDescription `json:"options"` // for any command
}

// Entry describes one command.
type Entry struct {
	Name      string             `json:"name"`
	Aliases   []string           `json:"aliases,omitempty"`
	Signature string             `json:"signature"`
	Summary   string             `json:"summary"`
	Details   string             `json:"details,omitempty"`
	Common    bool               `json:"common,omitempty"` // most scripts need no others
	Arguments []FieldDescription `json:"arguments,omitempty"`
	Flags     []FieldDescription `json:"flags,omitempty"`
}

// FieldDescription describes a positional argument or a flag.
type FieldDescription struct {
	Spellings []string `json:"spellings,omitempty"` // of a flag
	Usage     string   `json:"usage"`
	Help      string   `json:"help,omitempty"`
	Choices   []string `json:"choices,omitempty"`
	HasValue  bool     `json:"hasValue,omitempty"` // the word after the flag belongs to it
	Selector  bool     `json:"selector,omitempty"` // it names an element
}

// Describe lists the commands and flags that help lists.
func (t *Table) Describe() Description {
	description := Description{Options: describeFields(settingsType, documentedFlags(settingsType))}
	for _, c := range t.All() {
		if !c.Hidden {
			description.Commands = append(description.Commands, Entry{
				Name: c.Name, Aliases: c.Aliases, Signature: c.signature(), Summary: c.Summary, Details: c.Details, Common: c.ForModels,
				Arguments: describeFields(c.arguments, c.positionals()), Flags: describeFields(c.arguments, documentedFlags(c.arguments)),
			})
		}
	}
	return description
}

func describeFields(arguments reflect.Type, fields []field) (descriptions []FieldDescription) {
	for _, f := range fields {
		descriptions = append(descriptions, FieldDescription{
			Spellings: f.flags, Usage: f.usage(), Help: f.tag.Get("help"),
			Choices:  f.choices(),
			HasValue: f.needsValue(),
			Selector: arguments.FieldByIndex(f.index).Type == reflect.TypeFor[selector.Selector]() || strings.Contains(f.usage(), "selector"),
		})
	}
	return descriptions
}
