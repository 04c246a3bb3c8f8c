package commands

import (
	"fmt"
	"image"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"time"

	"reel/browser/home"
	"reel/browser/live"
	"reel/browser/picture"
)

// share is a number from 0 to 1.
type share float64

func (s *share) UnmarshalText(text []byte) error {
	number, err := strconv.ParseFloat(string(text), 64)
	if *s = share(number); err == nil && number >= 0 && number <= 1 {
		return nil
	}
	return fmt.Errorf("must be between 0 and 1, not %q", text)
}

func formatOf(path string) string { return imageFormats[strings.ToLower(filepath.Ext(path))] }

func sizesOf(found picture.Comparison) string {
	return fmt.Sprintf("the size is %dx%d, not %dx%d", found.After.X, found.After.Y, found.Before.X, found.Before.Y)
}

// savePicture is saveFile for a picture of which a run keeps a copy.
func savePicture(c *call, role live.FileRole, path string, data []byte) error {
	err := saveFile(c, path, data)
	if err == nil {
		c.Files = append(c.Files, live.File{Role: role, Path: c.Path(path)})
	}
	return err
}

// keepPicture saves a picture that nobody gave a path for, among the latest of its kind.
func keepPicture(c *call, role live.FileRole, name string, pixels image.Image) (string, error) {
	const mostKept = 100
	encoded, err := picture.Encode(pixels, "png", 0)
	if err != nil {
		return "", err
	}
	dir, err := home.Make("differences")
	if err != nil {
		return "", err
	}
	older, _ := os.ReadDir(dir) // Their names sort by age.
	for _, file := range older[:max(0, len(older)-mostKept+1)] {
		_ = os.Remove(filepath.Join(dir, file.Name()))
	}
	path := filepath.Join(dir, fmt.Sprintf("%d-%s.png", time.Now().UnixMicro(), name))
	return path, savePicture(c, role, path, encoded)
}
