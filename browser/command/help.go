package command

import (
	"cmp"
	"fmt"
	"reflect"
	"strings"
	"text/tabwriter"
)

// SelectorHelp explains every argument called selector.
const SelectorHelp = `A selector is a ref from the last snapshot (@e1), CSS, xpath=, text=, label=, placeholder=, alt=, title=, testid=
or role=button[name="Save"]. "A >> B" is B inside A, also across a frame, and "A >> nth=0" is the first A.`

func (f field) usage() string {
	value := cmp.Or(f.tag.Get("value"), f.tag.Get("oneof"), f.name, "value")
	switch {
	case f.name == "" && f.kind == reflect.Bool:
		return strings.Join(f.flags, ", ")
	case f.name == "" && f.mayBeBare():
		return strings.Join(f.flags, ", ") + " [" + value + "]"
	case f.name == "":
		return strings.Join(f.flags, ", ") + " <" + value + ">"
	case f.repeat:
		value += "..."
	}
	if f.optional {
		return "[" + value + "]"
	}
	return "<" + value + ">"
}

// signature is the command with its positional arguments.
func (c *Command) signature() string {
	words := []string{c.Name}
	for _, f := range c.positionals() {
		words = append(words, f.usage())
	}
	return strings.Join(words, " ")
}

// Usage is the command with all its arguments.
func (c *Command) Usage() string {
	usage := c.signature()
	for _, f := range documentedFlags(c.arguments) {
		usage += " [" + strings.Replace(f.usage(), strings.Join(f.flags, ", "), f.flags[0], 1) + "]"
	}
	return usage
}

func documentedFlags(t reflect.Type) (flags []field) {
	for _, f := range fieldsOf(t) {
		if len(f.flags) > 0 && f.tag.Get("help") != "" {
			flags = append(flags, f)
		}
	}
	return flags
}

// columns aligns lines at their tabs.
func columns(lines []string) string {
	var text strings.Builder
	writer := tabwriter.NewWriter(&text, 0, 0, 2, ' ', 0)
	for _, line := range lines {
		_, _ = fmt.Fprintf(writer, "  %s\n", line)
	}
	_ = writer.Flush()
	return text.String()
}

func flagLines(t reflect.Type) string {
	var lines []string
	for _, f := range documentedFlags(t) {
		lines = append(lines, f.usage()+"\t"+f.tag.Get("help"))
	}
	return columns(lines)
}

// Help explains a command or a group of them, or with no topic the whole program.
func (t *Table) Help(topic string) string {
	if c := t.byName[topic]; c != nil && len(t.under(topic)) == 0 {
		topic = c.Name
	}
	if topic != "" {
		var parts []string
		for _, c := range t.under(topic) {
			parts = append(parts, c.help())
		}
		return strings.Join(parts, "\n") + "\n`reel --help` lists the options of all commands."
	}
	text := "Reel drives a browser from the command line, and `reel` alone opens its workbench.\n\n" +
		"Usage: reel [options] <command> [arguments]\n\n" +
		"  reel open example.com\n  reel snapshot -i\n  reel click @e2\n\n" + SelectorHelp + "\n"
	for _, family := range t.Families {
		var lines []string
		for _, c := range family.Commands {
			if !c.Hidden {
				lines = append(lines, c.signature()+"\t"+c.Summary)
			}
		}
		text += "\n" + family.Title + ":\n" + columns(lines)
	}
	return text + "\nOptions:\n" + flagLines(settingsType) + "\n`reel <command> --help` says more. After `--`, no word is an option."
}

func (c *Command) help() string {
	text := "reel " + c.Usage() + "\n\n  " + c.Summary + ".\n"
	if c.Details != "" {
		text += "  " + c.Details + "\n"
	}
	if len(c.Aliases) > 0 {
		text += "  Also spelled: " + strings.Join(c.Aliases, ", ") + "\n"
	}
	if flags := flagLines(c.arguments); flags != "" {
		text += "\n" + flags
	}
	return text
}

// Reference lists, as briefly as it can, the commands that a model needs to write a script.
func (t *Table) Reference() string {
	var lines []string
	for _, c := range t.All() {
		if c.ForModels {
			lines = append(lines, "reel "+c.Usage())
		}
	}
	return strings.Join(lines, "\n")
}

// Markdown is docs/commands.md.
func (t *Table) Markdown() string {
	cell := strings.NewReplacer("|", `\|`).Replace
	text := "<!-- Code generated from the command table by `go generate`. DO NOT EDIT. -->\n\n# Commands\n\n" +
		"[The command line](cli.md) explains selectors, waiting and sessions, and [Configuration](configuration.md) where options are set.\n"
	for _, family := range t.Families {
		text += "\n## " + family.Title + "\n\n| command | does |\n|---|---|\n"
		for _, c := range family.Commands {
			if c.Hidden {
				continue
			}
			does := strings.TrimSpace(c.Summary + ". " + c.Details)
			if len(c.Aliases) > 0 {
				does += " Also `" + strings.Join(c.Aliases, "`, `") + "`."
			}
			for _, f := range documentedFlags(c.arguments) {
				does += "<br>`" + f.usage() + "`: " + f.tag.Get("help") + "."
			}
			text += "| `" + cell(c.signature()) + "` | " + cell(does) + " |\n"
		}
	}
	text += "\n## Options\n\nEach variable starts with `AGENT_BROWSER_`, unless it starts with `REEL_`. A project's `agent-browser.json` may set the keys marked with a star.\n\n" +
		"| option | variable | config key | does |\n|---|---|---|---|\n"
	for _, f := range documentedFlags(settingsType) {
		key := f.tag.Get("key")
		if f.tag.Get("project") != "" {
			key += ` \*`
		}
		text += "| `" + cell(f.usage()) + "` | " + f.tag.Get("env") + " | " + key + " | " + cell(f.tag.Get("help")) + ". |\n"
	}
	return text
}
