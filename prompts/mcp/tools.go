package mcp

import (
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"reel/browser/command"
)

// arguments are those of one call, each still in JSON.
type arguments map[string]json.RawMessage

type tool struct {
	*sdk.Tool
	takes []string // the names of its arguments
	run   func(context.Context, arguments, *reply) error
}

// groups are what --tools takes, by the first words of their commands. They go by agent-browser's names.
var groups = map[string]string{
	"core": "open back reload snapshot click hover fill type select check uncheck press scroll wait screenshot read " +
		"get_text get_url eval tab dialog_accept dialog_dismiss session_script close",
	"network": "network set_headers set_credentials set_offline download",
	"state":   "cookies storage state session",
	"debug":   "console errors trace profiler record a11y clipboard diff highlight inspect",
	"tabs":    "back forward reload tab window frame dialog",
	"react":   "vitals pushstate",
	"mobile":  "set_viewport set_device set_geo set_media mouse keyboard keydown keyup",
}

// choose lists the tools that --tools names. Whatever it says, batch and help reach the rest.
func (s *server) choose(list string) (chosen []*tool, err error) {
	if list == "" {
		list = "core"
	}
	names := slices.Sorted(maps.Keys(s.tools))
	wanted := map[string]bool{"batch": true, "help": true}
	for word := range strings.SplitSeq(strings.ToLower(list), ",") {
		word = strings.Join(strings.FieldsFunc(word, func(r rune) bool { return r == ' ' || r == '-' }), "_")
		found := false
		for _, name := range names {
			covers := func(start string) bool { return strings.HasPrefix(name+"_", start+"_") }
			if word == "all" || covers(word) || slices.ContainsFunc(strings.Fields(groups[word]), covers) {
				wanted[name], found = true, true
			}
		}
		if !found {
			return nil, fmt.Errorf("--tools takes all, a command, or one of %s; not %q", strings.Join(slices.Sorted(maps.Keys(groups)), ", "), word)
		}
	}
	for _, name := range names {
		if wanted[name] {
			chosen = append(chosen, s.tools[name])
		}
	}
	return chosen, nil
}

// isOffered reports a command that drives a browser. The others run programs, serve, or answer in the user's name.
func isOffered(c *command.Command) bool {
	return !c.Hidden && c.Needs != command.Nothing && c.Name != "batch" && c.Name != "confirm" && c.Name != "deny"
}

func (s *server) allTools() map[string]*tool {
	tools := map[string]*tool{"batch": s.batchTool(), "help": s.helpTool()}
	for _, c := range s.table.All() {
		if isOffered(c) {
			t := s.commandTool(c)
			tools[t.Name] = t
		}
	}
	return tools
}

func (s *server) commandTool(c *command.Command) *tool {
	shown := []string{"--session"}
	if c.Name == "screenshot" {
		shown = append(shown, "--annotate")
	} else if c.Name == "wait" || strings.HasPrefix(c.Name, "expect ") {
		shown = append(shown, "--timeout")
	}
	taken := c.Parameters("--session", "--timeout", "--annotate", "--headed", "--restore", "--screenshot-format", "--screenshot-quality")
	listed := slices.DeleteFunc(c.Parameters(shown...), func(p command.Parameter) bool { return p.Name == "stdin" || p.Name == "base64" })
	var defaults map[string][]string
	if c.Name == "snapshot" { // The whole tree is several times as long, and seldom what a model needs.
		defaults = map[string][]string{"interactive": {"true"}}
	}
	t := &tool{Tool: &sdk.Tool{
		Name:        strings.NewReplacer(" ", "_", "-", "_").Replace(c.Name),
		Description: strings.TrimSpace(c.Summary + ". " + c.Details),
		InputSchema: schemaOf(listed, defaults),
	}}
	if c.Name == "snapshot" || c.Category == "get" && (strings.HasPrefix(c.Name, "get ") || strings.HasPrefix(c.Name, "is ")) {
		t.Annotations = &sdk.ToolAnnotations{ReadOnlyHint: true}
	}
	for _, p := range taken {
		t.takes = append(t.takes, p.Name)
	}
	t.run = func(ctx context.Context, given arguments, r *reply) error {
		values := map[string][]string{}
		maps.Copy(values, defaults)
		for name, value := range given {
			values[name] = texts(value)
		}
		words, err := s.table.Spell(c, taken, values)
		if err != nil {
			return err
		}
		return s.run(ctx, words, r)
	}
	return t
}

type object = map[string]any

var sessionProperty = object{"type": "string", "description": "A separate browser, by name"}

func schemaOf(parameters []command.Parameter, defaults map[string][]string) object {
	properties, required := object{}, []string{}
	for _, p := range parameters {
		property := object{"type": p.Type}
		if len(p.Choices) > 0 {
			property["enum"] = p.Choices
		}
		if p.Repeated {
			property = object{"type": "array", "items": property}
		}
		if p.Help != "" {
			property["description"] = p.Help
		}
		switch fallback := slices.Concat(defaults[p.Name], []string{p.Default})[0]; {
		case fallback == "":
		case p.Type == "string":
			property["default"] = fallback
		default:
			property["default"] = json.RawMessage(fallback)
		}
		if properties[p.Name] = property; p.Required {
			required = append(required, p.Name)
		}
	}
	properties["session"] = sessionProperty // Its help is long for something that every tool repeats.
	schema := object{"type": "object", "properties": properties}
	if len(required) > 0 {
		schema["required"] = required
	}
	return schema
}

// texts spells a JSON value as words of a command line. Models often send a number for a text, or the reverse.
func texts(value json.RawMessage) (all []string) {
	var list []json.RawMessage
	if value != nil && json.Unmarshal(value, &list) != nil {
		list = []json.RawMessage{value}
	}
	for _, item := range list {
		text := string(item)
		_ = json.Unmarshal(item, &text)
		all = append(all, text)
	}
	return all
}
