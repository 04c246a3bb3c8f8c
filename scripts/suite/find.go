package suite

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"reel/browser/home"
	"reel/scripts/library"
)

// Script is a file to run.
type Script struct {
	Name string `json:"name"` // as reports show it
	Path string `json:"path"` // absolute
}

func (s Script) mentions(words ...string) bool {
	script, _ := library.ReadFile(s.Path) // Running it tells what is wrong with it.
	return slices.ContainsFunc(words, func(word string) bool { return strings.Contains(script.Text, word) })
}

// usesClipboard looks in the script, and in the helpers beside it that it names.
func (s Script) usesClipboard() bool {
	words := []string{"clipboard", "+v", "+V"}
	dir := filepath.Dir(s.Path)
	entries, _ := os.ReadDir(dir)
	return s.mentions(words...) || slices.ContainsFunc(entries, func(entry os.DirEntry) bool {
		return IsHelper(entry.Name()) && s.mentions(entry.Name()) && Script{Path: filepath.Join(dir, entry.Name())}.mentions(words...)
	})
}

// IsHelper reports a file or folder that holds no tests, such as _common.sh.
func IsHelper(name string) bool {
	return strings.HasPrefix(name, "_") || strings.HasPrefix(name, ".") || name == "node_modules"
}

// find lists the files among paths, and the scripts under the folders, each once. Those under base are named from there.
func find(base string, paths []string) (scripts []Script, err error) {
	seen := map[string]bool{}
	for _, path := range paths {
		files, err := scriptsAt(filepath.Clean(path))
		if err != nil {
			return nil, err
		}
		for _, file := range files {
			name, err := filepath.Rel(base, file)
			if err != nil || !filepath.IsLocal(name) {
				name = file
			}
			if !seen[file] {
				seen[file], scripts = true, append(scripts, Script{name, file})
			}
		}
	}
	return scripts, nil
}

func scriptsAt(path string) (files []string, err error) {
	switch info, err := os.Stat(path); {
	case errors.Is(err, fs.ErrNotExist):
		return nil, fmt.Errorf("no scripts found: %s does not exist%s", path, savedNamesake(path))
	case err != nil:
		return nil, err
	case !info.IsDir():
		return []string{path}, nil
	}
	root := path + string(filepath.Separator) // The slash leads through a link.
	err = filepath.WalkDir(root, func(file string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil || file == root:
			return err
		case IsHelper(entry.Name()) && entry.IsDir():
			return fs.SkipDir
		case !IsHelper(entry.Name()) && !entry.IsDir() && library.HasExtension(file):
			files = append(files, file)
		}
		return nil
	})
	if err == nil && len(files) == 0 {
		err = fmt.Errorf("no scripts found: %s holds no .sh files, helpers aside", path)
	}
	return files, err
}

// savedNamesake points to the workbench's script of the same name, if there is one.
func savedNamesake(path string) string {
	saved := filepath.Join(home.Path("scripts"), filepath.Base(path))
	if _, err := os.Stat(saved); err != nil {
		return ""
	}
	return "; the saved script of that name is " + saved
}

// shard is one of several equal parts of a suite.
type shard struct{ index, count int }

// UnmarshalText reads I/N.
func (s *shard) UnmarshalText(text []byte) error {
	index, count, _ := strings.Cut(string(text), "/")
	s.index, _ = strconv.Atoi(index)
	s.count, _ = strconv.Atoi(count)
	if s.index < 1 || s.index > s.count {
		return fmt.Errorf("must be I/N with I from 1 to N, such as 2/4, not %q", text)
	}
	return nil
}

// take deals the scripts out in turn, so that a folder of slow ones is shared.
func (s shard) take(scripts []Script) (part []Script) {
	for i, script := range scripts {
		if i%s.count == s.index-1 {
			part = append(part, script)
		}
	}
	return part
}
