package skills

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"reel/browser/command"
	"reel/browser/textfile"
)

type installArgs struct {
	Folder string `arg:"folder,optional"`
	Global bool   `flag:"-g,--global" help:"For all projects, under your home folder"`
	Force  bool   `flag:"--force" help:"Replace a guide that someone has edited"`
}

func install(_ context.Context, c *command.Call, args installArgs) (command.Result, error) {
	root := c.Dir
	if args.Global {
		root = c.Path("~/")
	}
	files := []string{fileIn(filepath.Join(root, ".claude", "skills")), fileIn(filepath.Join(root, ".agents", "skills"))}
	if args.Folder != "" && args.Global {
		return command.Result{}, errors.New("give a folder or --global, not both")
	} else if args.Folder != "" {
		files = []string{fileIn(c.Path(args.Folder))}
	}
	for _, file := range files {
		if err := checkUnedited(file); err != nil && !args.Force {
			return command.Result{}, err
		}
	}
	var lines []string
	for _, file := range files {
		if err := write(file, Guide(c.Table)); err != nil {
			return command.Result{}, err
		}
		lines = append(lines, "✓ Installed "+file)
	}
	return command.Lines(lines, command.Fields{"paths": files}), nil
}

func fileIn(skills string) string { return filepath.Join(skills, "reel", "SKILL.md") }

const stampStart = "\n<!-- reel skills v1 "

// stamped ends a guide with its checksum, by which the next version tells that nobody has edited it.
func stamped(guide string) string {
	sum := sha256.Sum256([]byte(guide))
	return fmt.Sprintf("%s%s%x -->\n", guide, stampStart, sum[:6])
}

func checkUnedited(file string) error {
	data, err := os.ReadFile(file)
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	} else if err != nil {
		return fmt.Errorf("cannot install the guide: %w", err)
	}
	text, _ := textfile.Decode(file, data)
	text = strings.ReplaceAll(text, "\r\n", "\n")
	if guide, _, _ := strings.Cut(text, stampStart); stamped(guide) != text {
		return fmt.Errorf("%s has text that Reel did not write, so nothing was installed; --force replaces it", file)
	}
	return nil
}

func write(file, guide string) error {
	if err := textfile.WriteProduct(file, strings.NewReader(stamped(guide))); err != nil {
		return fmt.Errorf("cannot install the guide: %w", err)
	}
	return nil
}
