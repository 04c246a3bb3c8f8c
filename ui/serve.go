// Package ui is the workbench: its server, its views and the gate in front of them.
package ui

import (
	"context"
	"errors"
	"io"
)

// Options configure Serve.
type Options struct {
	Port       int    // -1 for the usual port, or any free one when that is taken; 0 for any free one
	NoOpen     bool   // leaves the user's own browser alone
	ScriptsDir string // empty for the scripts folder in REEL_HOME
	Namespace  string
	Reference  string // the command reference for the model
	Stdout     io.Writer
}

// Serve runs the workbench until ctx ends.
func Serve(context.Context, Options) error {
	return errors.New("this build has no workbench")
}
