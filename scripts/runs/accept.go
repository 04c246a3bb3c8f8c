package runs

import (
	"bytes"
	"fmt"
	"image/png"
	"os"
	"path/filepath"
	"strings"

	"reel/browser/live"
	"reel/browser/textfile"
)

// Accept makes the picture that a step's `expect screenshot` took its new baseline, and returns the baseline's path.
func (s Store) Accept(id string, step int) (string, error) {
	run, err := s.Read(id)
	if err != nil {
		return "", err
	}
	compared, err := run.Step(step)
	if err != nil {
		return "", err
	}
	kept := map[live.FileRole]Kept{}
	for _, file := range compared.Kept {
		kept[file.Role] = file
	}
	baseline, actual := kept[live.Baseline].Origin, kept[live.Actual].File
	if baseline == "" || actual == "" {
		return "", fmt.Errorf("step %d kept no picture that could become a baseline", step)
	}
	// A run may come from another machine, so its log must not be able to name just any file to overwrite.
	if !filepath.IsAbs(baseline) || !strings.EqualFold(filepath.Ext(baseline), ".png") {
		return "", fmt.Errorf("a baseline is a .png file with a full path, not %q", baseline)
	}
	picture, err := s.readPNG(id, actual)
	if err != nil {
		return "", err
	}
	return baseline, textfile.WriteProduct(baseline, bytes.NewReader(picture))
}

func (s Store) readPNG(id, name string) ([]byte, error) {
	path, err := s.File(id, name)
	if err != nil {
		return nil, err
	}
	picture, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	if _, err := png.Decode(bytes.NewReader(picture)); err != nil {
		return nil, fmt.Errorf("the run's %s is not a whole PNG picture: %w", name, err)
	}
	return picture, nil
}
