// Package writer has a model write and change scripts.
package writer

import (
	_ "embed"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"strings"

	"reel/browser/home"
	"reel/browser/textfile"
	"reel/scripts/library"
)

const systemFile = "generate-script.txt"

//go:embed generate-script.txt
var builtInSystem string

// System is the script writer's system prompt.
type System struct {
	Text   string `json:"text"`
	Custom bool   `json:"custom"` // it comes from Path, and is not the built-in one
	Path   string `json:"path"`
}

// ReadSystem returns generate-script.txt from REEL_HOME, else the built-in prompt.
func ReadSystem() (System, error) {
	path := home.Path(systemFile)
	text, err := textfile.Read(path)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return System{}, fmt.Errorf("cannot read the system prompt: %w", err)
	}
	if strings.TrimSpace(text) == "" {
		return System{Text: builtInSystem, Path: path}, nil
	}
	return System{Text: library.Clean(text), Custom: true, Path: path}, nil
}

// SaveSystem overrides the built-in prompt.
func SaveSystem(text string) error {
	if strings.TrimSpace(text) == "" {
		return errors.New("the system prompt is empty; reset it to get the built-in one")
	}
	if _, err := home.Make(""); err != nil {
		return err
	}
	return textfile.Write(home.Path(systemFile), []byte(text), 0o600)
}

// ResetSystem goes back to the built-in prompt.
func ResetSystem() error {
	if err := os.Remove(home.Path(systemFile)); !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	return nil
}
