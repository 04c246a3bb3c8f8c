// Package library keeps a folder of bash scripts, which other programs may edit at the same time.
package library

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"reel/browser/textfile"
)

// Library is the *.sh files directly inside one folder. Any goroutine may use it.
type Library struct {
	dir string
	mu  sync.Mutex // makes checking and changing a file one step
}

// Open uses a folder, creating it if need be.
func Open(dir string) (*Library, error) {
	dir, err := filepath.Abs(dir)
	if err == nil {
		err = os.MkdirAll(dir, 0o700)
	}
	if err != nil {
		return nil, fmt.Errorf("cannot use the scripts folder: %w", err)
	}
	return &Library{dir: dir}, nil
}

// Dir is the folder's absolute path.
func (l *Library) Dir() string { return l.dir }

// Path is the place of a script, whether or not it exists. It refuses a name that leads elsewhere.
func (l *Library) Path(name string) (string, error) {
	if err := checkName(name); err != nil {
		return "", err
	}
	return filepath.Join(l.dir, name), nil
}

// List returns the scripts in order of name. The result is never nil without an error.
func (l *Library) List() ([]Entry, error) {
	l.mu.Lock()
	defer l.mu.Unlock()
	files, err := os.ReadDir(l.dir)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	entries := []Entry{}
	for _, file := range files {
		if file.IsDir() || checkName(file.Name()) != nil {
			continue
		}
		switch script, err := l.Read(file.Name()); {
		case err == nil:
			entries = append(entries, script.Entry)
		case !errors.Is(err, ErrNotFound):
			entries = append(entries, Entry{Name: file.Name(), Problem: err.Error()})
		}
	}
	slices.SortStableFunc(entries, func(a, b Entry) int {
		return cmp.Compare(strings.ToLower(a.Name), strings.ToLower(b.Name))
	})
	return entries, nil
}

// Read returns one script.
func (l *Library) Read(name string) (Script, error) {
	path, err := l.Path(name)
	if err != nil {
		return Script{}, err
	}
	return ReadFile(path)
}

// Create adds a script named FileName(typed). It fails with ErrExists if the name is taken.
func (l *Library) Create(typed, text string) (Script, error) {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.create(FileName(typed), text)
}

// Save replaces a script's text in one step. version is that of the text which the edit started
// from; if the file has changed since, Save returns the file as it is now, with ErrChanged. Saving
// again with that version overwrites it. A script that was deleted meanwhile is created anew.
func (l *Library) Save(name, text, version string) (Script, error) {
	l.mu.Lock()
	defer l.mu.Unlock()
	current, err := l.Read(name)
	switch {
	case errors.Is(err, ErrNotFound):
		return l.create(name, text)
	case err != nil:
		return Script{}, err
	case current.Text == Clean(text):
		return current, nil
	case current.Version != version:
		return current, fmt.Errorf("%s %w", name, ErrChanged)
	}
	return overwrite(filepath.Join(l.dir, name), text)
}

// Rename gives a script the name FileName(typed) and returns that. It fails with ErrExists if the name is taken.
func (l *Library) Rename(name, typed string) (string, error) {
	l.mu.Lock()
	defer l.mu.Unlock()
	from, err := l.Path(name)
	if err != nil {
		return "", err
	}
	to, err := l.Path(FileName(typed))
	if err != nil {
		return "", err
	}
	source, err := os.Lstat(from)
	if err != nil {
		return "", describe(name, err)
	}
	move := func() error { return os.Rename(from, to) }
	// Where the file system ignores letter case, the new name is the script's own.
	if target, statErr := os.Lstat(to); statErr == nil && os.SameFile(source, target) && strings.EqualFold(from, to) {
		return filepath.Base(to), move()
	}
	return filepath.Base(to), claim(to, move)
}

// Delete removes a script.
func (l *Library) Delete(name string) error {
	l.mu.Lock()
	defer l.mu.Unlock()
	path, err := l.Path(name)
	if err != nil {
		return err
	}
	return describe(name, os.Remove(path))
}

func (l *Library) create(name, text string) (script Script, err error) {
	path, err := l.Path(name)
	if err != nil {
		return Script{}, err
	}
	if err := os.MkdirAll(l.dir, 0o700); err != nil {
		return Script{}, err
	}
	err = claim(path, func() error {
		script, err = overwrite(path, text)
		return err
	})
	return script, err
}

// claim takes a free name with an empty file, which no other program can then take, and has fill replace it.
func claim(path string, fill func() error) error {
	file, err := os.OpenFile(path, os.O_CREATE|os.O_EXCL|os.O_WRONLY, 0o755)
	if err != nil {
		return describe(filepath.Base(path), err)
	}
	_ = file.Close()
	if err := fill(); err != nil {
		_ = os.Remove(path)
		return err
	}
	return nil
}

// overwrite replaces an existing file and keeps its mode.
func overwrite(path, text string) (Script, error) {
	name, data := filepath.Base(path), []byte(Clean(text))
	if len(data) > MaxSize {
		return Script{}, fmt.Errorf("%s %w", name, ErrTooLarge)
	}
	script, err := parse(name, data)
	if err != nil {
		return Script{}, err
	}
	info, err := os.Stat(path)
	if err != nil {
		return Script{}, err
	}
	if err := textfile.Write(path, data, info.Mode().Perm()); err != nil {
		return Script{}, fmt.Errorf("cannot save %s: %w", name, err)
	}
	return script, os.Chmod(path, info.Mode().Perm()) // Creating a file applies the umask.
}

func describe(name string, err error) error {
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return fmt.Errorf("%s %w", name, ErrNotFound)
	case errors.Is(err, fs.ErrExist):
		return fmt.Errorf("%s %w", name, ErrExists)
	}
	return err
}
