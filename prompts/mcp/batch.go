package mcp

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"reel/browser/command"
)

// openSettings are those that a call may give. The others start programs or reach other machines, and are the user's to set.
var openSettings = strings.Fields(`--session --timeout --json --headed --user-agent --color-scheme --hide-scrollbars --idle-timeout
	--headers --state --restore --restore-save --session-name --annotate --screenshot-dir --screenshot-format --screenshot-quality
	--allowed-domains --content-boundaries --max-output`)

func (s *server) batchTool() *tool {
	return &tool{takes: []string{"commands", "session", "bail"}, run: s.batch, Tool: &sdk.Tool{
		Name: "batch",
		Description: "Run any of Reel's commands, one or more in order, stopping at the first failure. " +
			"Beyond the other tools there are: " + s.firstWords() + ". The help tool explains them.",
		InputSchema: object{"type": "object", "required": []string{"commands"}, "properties": object{
			"session": sessionProperty,
			"commands": object{
				"type": "array", "items": object{"type": "string"},
				"description": `Command lines with a shell's quoting, such as: expect text h1 "Thank you"`,
			},
		}},
	}}
}

// firstWords names the commands that the core tools do not cover.
func (s *server) firstWords() string {
	var words []string
	for _, c := range s.table.All() {
		word := strings.Fields(c.Name)[0]
		if isOffered(c) && !slices.Contains(words, word) && !slices.Contains(strings.Fields(groups["core"]), word) {
			words = append(words, word)
		}
	}
	return strings.Join(words, ", ")
}

func (s *server) batch(ctx context.Context, given arguments, r *reply) error {
	var items []json.RawMessage
	if json.Unmarshal(given["commands"], &items) != nil || len(items) == 0 {
		return errors.New(`"commands" must be a list of command lines, such as ["get title"]`)
	}
	lines := make([][]string, len(items))
	for i, item := range items { // A mistake in any line is found before the first one acts.
		var err error
		if lines[i], err = s.readLine(item); err != nil {
			return fmt.Errorf("nothing was run, because of command %d: %w", i+1, err)
		}
		for _, session := range texts(given["session"]) {
			lines[i] = append([]string{"--session", session}, lines[i]...)
		}
	}
	var failure error
	for i, words := range lines {
		err := s.run(ctx, words, r)
		switch {
		case err == nil:
		case len(lines) == 1:
			return err
		case string(given["bail"]) != "false" || ctx.Err() != nil:
			return errors.Join(failure, fmt.Errorf("command %d of %d failed, and none after it was run: %w", i+1, len(lines), err))
		default:
			failure = errors.Join(failure, fmt.Errorf("command %d of %d failed: %w", i+1, len(lines), err))
		}
	}
	return failure
}

// readLine takes a command line, or a list of its words.
func (s *server) readLine(item json.RawMessage) (words []string, err error) {
	var text string
	if json.Unmarshal(item, &text) != nil {
		words = texts(item)
	} else if words, err = command.SplitWords(text); err != nil {
		return nil, err
	}
	if len(words) > 0 && (words[0] == "reel" || words[0] == "agent-browser") {
		words = words[1:]
	}
	_, err = s.permit(words)
	return words, err
}

// permit parses a line, and refuses what no tool may do.
func (s *server) permit(words []string) (*command.Line, error) {
	line, err := s.table.Parse(words)
	switch {
	case err != nil, line.Help:
		return line, err
	case line.Command == nil:
		return nil, errors.New("the line names no command")
	case line.Command.Name == "batch":
		return nil, errors.New("give each command as a line of its own, with no batch before it")
	case !isOffered(line.Command):
		return nil, fmt.Errorf("`reel %s` runs only in a terminal", line.Command.Name)
	}
	for _, flag := range line.SettingFlags() {
		if !slices.Contains(openSettings, flag) {
			return nil, fmt.Errorf("a tool may not set %s; the user can add it to `reel mcp` in the assistant's settings", flag)
		}
	}
	return line, nil
}

func (s *server) helpTool() *tool {
	return &tool{takes: []string{"command"}, run: s.help, Tool: &sdk.Tool{
		Name: "help", Description: "List the commands that batch runs, or explain one.", Annotations: &sdk.ToolAnnotations{ReadOnlyHint: true},
		InputSchema: object{"type": "object", "properties": object{
			"command": object{"type": "string", "description": "A command or its first word, such as cookies"},
		}},
	}}
}

func (s *server) help(_ context.Context, given arguments, r *reply) error {
	topic := strings.Fields(strings.ReplaceAll(strings.Join(texts(given["command"]), " "), "_", " "))
	if len(topic) == 0 {
		for _, c := range s.table.All() {
			if isOffered(c) {
				r.say(c.Usage())
			}
		}
		return nil
	}
	line, err := s.table.Parse(append(topic, "--help"))
	if err == nil {
		r.say(s.table.Help(line.Topic))
	}
	return err
}
