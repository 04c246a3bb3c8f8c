// Package commands declares the browser commands, one family to a file.
package commands

import (
	"slices"
	"strings"

	"reel/browser/command"
)

// Short names for what every declaration uses.
type (
	spec   = command.Spec
	call   = command.Call
	result = command.Result
	fields = command.Fields
	none   = command.None
)

type pathArgs struct {
	Path string `arg:"path"`
}

// outputArgs name a file that otherwise gets a fresh name in REEL_HOME.
type outputArgs struct {
	Path string `arg:"path,optional"`
}

// listed splits a flag's list at commas and spaces.
func listed(text string) []string { return strings.Fields(strings.ReplaceAll(text, ",", " ")) }

// quoting marks a command that prints a page's own text.
func quoting(c *command.Command) *command.Command {
	c.PageText = true
	return c
}

// Table is the browser commands, and after them those that the program's upper floors add.
func Table(more ...command.Family) *command.Table {
	return command.NewTable(append([]command.Family{
		{Title: "Go to pages", Commands: navigationCommands()},
		{Title: "Look", Commands: slices.Concat(snapshotCommands(), readCommands(), detailCommands(), captureCommands())},
		{Title: "Act on elements", Commands: append(actionCommands(), findCommands()...)},
		{Title: "Mouse and keyboard", Commands: append(append(mouseCommands(), keyboardCommands()...), clipboardCommands()...)},
		{Title: "Wait, script and answer", Commands: append(append(waitCommands(), evalCommands()...), dialogCommands()...)},
		{Title: "Expect", Commands: expectCommands()},
		{Title: "Compare and check", Commands: append(diffCommands(), responsiveCommand(), linksCommand())},
		{Title: "Tabs and frames", Commands: tabCommands()},
		{Title: "Emulate", Commands: emulationCommands()},
		{Title: "Network and console", Commands: slices.Concat(networkCommands(), downloadCommands(), consoleCommands())},
		{Title: "Cookies and storage", Commands: append(cookieCommands(), storageCommands()...)},
		{Title: "Measure and record", Commands: diagnosticCommands()},
		{Title: "Sessions and logins", Commands: slices.Concat(sessionCommands(), stateCommands(), authCommands(), connectCommands(), batchCommands(), confirmCommands())},
	}, more...), map[string]string{
		"dashboard": "`reel serve` opens the workbench",
		"stream":    "the workbench shows sessions live; `reel serve` opens it",
		"chat":      "Ask AI in the workbench writes scripts; `reel serve` opens it",
		"react":     "it has no React tools",
		"webmcp":    "it does not call a page's WebMCP tools",
		"plugin":    "it has no plugins",
		"profiles":  "--profile takes a folder, and --auto-connect reaches your own browser's logins",
		"upgrade":   "build or download a newer binary",
		"tap":       "it has no iOS driver; use `click`",
		"swipe":     "it has no iOS driver; use `scroll`",
		"device":    "it has no iOS driver; `set device` emulates one",
	})
}
