package command

import (
	"context"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"reel/browser/environ"
	"reel/browser/guard"
	"reel/browser/home"
	"reel/browser/live"
	"reel/browser/page"
	"reel/browser/secret"
	"reel/browser/session"
	"reel/browser/wire"
)

// Call is one run of a command, with all that its caller brought along.
type Call struct {
	Dir      string
	Env      []string
	Streams  wire.Streams
	Table    *Table
	Settings Settings

	Sessions *session.Manager // nil for a command that needs Nothing
	Session  *session.Session // set unless the command needs only the Daemon
	Page     *page.Page       // the current tab when the command began

	Transcripts Transcripts // nil for a command that needs Nothing

	// Nested runs another command line with this call's settings.
	Nested func(ctx context.Context, words []string) Outcome
	// Open returns the call's session, starting it with the call's settings if need be.
	Open func(ctx context.Context) (*session.Session, error)

	// Decide answers a command that waits for a confirmation.
	Decide func(ctx context.Context, id string, allow bool) (Result, error)

	Guards    guard.Rules // the call's own and its session's
	Confirmed bool

	// Meanings is for the last event: the lasting selector of each ref that the command used.
	Meanings map[string]string
	// Files are the pictures that the command wrote or compared with, of which a run keeps copies.
	Files []live.File

	flags    []assignment // the settings on the command line
	warnings []string
	unusable error // what is wrong with the settings
	revealed bool
}

// Run calls the handler of the line's command.
func (c *Call) Run(ctx context.Context, line *Line) (Result, error) {
	return line.Command.run(ctx, c, line.arguments.Interface())
}

// Getenv reads the caller's environment.
func (c *Call) Getenv(name string) string { return environ.Get(c.Env, name) }

// IsPerson reports a command that somebody gave with the workbench's controls.
func (c *Call) IsPerson() bool { return c.Getenv("REEL_SOURCE") == home.Workbench }

// Path makes a path of the caller's absolute. An empty one stays empty.
func (c *Call) Path(path string) string {
	if rest, ok := strings.CutPrefix(path, "~/"); ok {
		return filepath.Join(c.Getenv("HOME"), rest)
	}
	if path == "" || filepath.IsAbs(path) {
		return path
	}
	return filepath.Join(c.Dir, path)
}

// Warn adds a remark that does not fail the command.
func (c *Call) Warn(format string, args ...any) {
	c.warnings = append(c.warnings, fmt.Sprintf(format, args...))
}

// TakeComplaints hands what Resolve found to a command that reports it by itself.
func (c *Call) TakeComplaints() (warnings []string, err error) {
	warnings, c.warnings = c.warnings, nil
	return warnings, c.unusable
}

// Typed wraps a secret argument, which events show only if the page takes it as no password.
func (c *Call) Typed(text string) page.Typed { return page.Typed{Text: text, Reveal: c.Reveal} }

// Reveal lets events show the command's secret arguments.
func (c *Call) Reveal() { c.revealed = true }

// Shown is the command line as events may show it.
func (c *Call) Shown(line *Line) []string {
	words := slices.Clone(line.Words)
	for at, isSecret := range line.secret {
		if isSecret && (!c.revealed || !slices.Contains(line.positionals, at)) {
			words[at] = secret.Hidden
		}
	}
	return words
}
