package mcp

import (
	"slices"
	"strings"
)

// swappedPrefix starts the names of agent-browser's tools, which users have in their assistants' permissions and prompts.
const swappedPrefix = "agent_browser_"

// renaming gives our names for the arguments of agent-browser's tools.
type renaming map[string]string

// swappedTools are agent-browser's tools that are not named after their commands.
var swappedTools = map[string]struct {
	own       string
	arguments renaming
}{
	"wait_ms":              {"wait", renaming{"ms": "selectorOrMs"}},
	"wait_for_selector":    {"wait", nil},
	"wait_for_text":        {"wait", nil},
	"wait_for_url":         {"wait", nil},
	"wait_for_load":        {"wait", renaming{"state": "load"}},
	"wait_for_function":    {"wait", renaming{"expression": "fn"}},
	"tab_switch":           {"tab", nil},
	"frame_switch":         {"frame", nil},
	"scroll_into_view":     {"scrollintoview", nil},
	"keyboard_insert_text": {"keyboard_inserttext", nil},
	"cookies_get":          {"cookies", nil},
	"remove_init_script":   {"removeinitscript", nil},
	"tools_profiles":       {"help", nil},
}

var swappedArguments = renaming{
	"selector": "selectorOrMs", "includeUrls": "urls", "fullPage": "full", "values": "option", "files": "file", "script": "js",
	"amount": "pixels", "delayMs": "delay", "durationMs": "duration", "format": "screenshotFormat", "quality": "screenshotQuality",
	"timeoutMs": "timeout", "waitTimeoutMs": "timeout", "readTimeoutMs": "timeout", "device": "name", "headers": "json",
	"username": "user", "requestId": "id", "olderThanDays": "olderThan", "oldName": "old", "newName": "new", "target": "portOrUrl",
}

// find takes a tool's own name, or agent-browser's for it.
func (s *server) find(name string) (*tool, renaming) {
	name = strings.TrimPrefix(name, swappedPrefix)
	if swapped, ok := swappedTools[name]; ok {
		return s.tools[swapped.own], swapped.arguments
	}
	return s.tools[name], nil
}

// ownName is the tool's name for an argument, or empty if it takes none like it.
func (t *tool) ownName(name string, renamed renaming) string {
	for _, candidate := range []string{renamed[name], name, swappedArguments[name]} {
		if slices.Contains(t.takes, candidate) {
			return candidate
		}
	}
	return ""
}
