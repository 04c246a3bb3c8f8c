package demo

import (
	"embed"
	"errors"
	"io/fs"
	"os"

	"reel/browser/home"
	"reel/browser/textfile"
	"reel/scripts/library"
)

//go:embed examples
var examples embed.FS

// Seed puts the example scripts into an empty library, once for each REEL_HOME, so deleted examples stay
// deleted. Call it at every start with the library in REEL_HOME, and not with a project's own folder.
func Seed(scripts *library.Library) error {
	marker := home.Path(".examples-offered")
	if _, err := os.Stat(marker); !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	present, err := scripts.List()
	if err == nil && len(present) == 0 {
		err = addExamples(scripts)
	}
	if err != nil {
		return err
	}
	if _, err := home.Make(""); err != nil {
		return err
	}
	return textfile.Write(marker, nil, 0o600)
}

func addExamples(scripts *library.Library) error {
	files, err := examples.ReadDir("examples")
	if err != nil {
		return err
	}
	for _, file := range files {
		text, err := examples.ReadFile("examples/" + file.Name())
		if err != nil {
			return err
		}
		if _, err := scripts.Create(file.Name(), string(text)); err != nil && !errors.Is(err, library.ErrExists) {
			return err
		}
	}
	return nil
}
