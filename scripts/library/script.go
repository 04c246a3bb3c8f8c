package library

import (
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"unicode"
	"unicode/utf8"

	"reel/browser/textfile"
)

// MaxSize is the size of the largest script, in bytes.
const MaxSize = 1 << 20

// Errors to test for with errors.Is. The error that wraps one has a message fit to show.
var (
	ErrNotFound = errors.New("does not exist")
	ErrExists   = errors.New("already exists")
	ErrChanged  = errors.New("was changed outside the editor")
	ErrName     = errors.New("is not a usable script name")
	ErrTooLarge = errors.New("is larger than the limit of 1 MiB")
)

// Entry is a script as listed.
type Entry struct {
	Name    string `json:"name"`              // the file's name, with its extension
	Version string `json:"version"`           // changes whenever the file's bytes do
	Problem string `json:"problem,omitempty"` // why it cannot be read
}

// Script is a script with its text, in UTF-8 with LF line ends however the file was saved.
type Script struct {
	Entry
	Text string `json:"text"`
}

// ReadFile reads the script at any path.
func ReadFile(path string) (Script, error) {
	name := filepath.Base(path)
	info, err := os.Stat(path)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return Script{}, fmt.Errorf("%s %w", name, ErrNotFound)
	case err != nil:
		return Script{}, err
	case !info.Mode().IsRegular():
		return Script{}, fmt.Errorf("%s is not a file", name)
	case info.Size() > MaxSize:
		return Script{}, fmt.Errorf("%s %w", name, ErrTooLarge)
	}
	data, err := os.ReadFile(path)
	if err != nil {
		return Script{}, err
	}
	return parse(name, data)
}

func parse(name string, data []byte) (Script, error) {
	text, err := textfile.Decode(name, data)
	if err != nil {
		return Script{}, err
	}
	sum := sha256.Sum256(data)
	return Script{Entry{Name: name, Version: hex.EncodeToString(sum[:12])}, Clean(text)}, nil
}

// Clean gives text the line ends that bash needs.
func Clean(text string) string {
	return strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(text)
}

// FileName turns a name as a person types it into a script's file name: "log in " is "log in.sh".
func FileName(typed string) string {
	name := strings.TrimSpace(typed)
	if !HasExtension(name) {
		name += ".sh"
	}
	return name
}

// HasExtension reports a name that ends as a script's does.
func HasExtension(name string) bool { return strings.EqualFold(filepath.Ext(name), ".sh") }

func checkName(name string) error {
	const longest = 200 // leaves room for a temporary file's suffix
	var reason string
	switch {
	case !HasExtension(name):
		reason = "it must end in .sh"
	case strings.HasPrefix(name, "."):
		reason = "it must not be empty or start with a dot"
	case strings.ContainsAny(name, `/\`):
		reason = "it must not contain a slash"
	case strings.ContainsFunc(name, unicode.IsControl) || !utf8.ValidString(name):
		reason = "it must be printable"
	case len(name) > longest:
		reason = fmt.Sprintf("it must not be longer than %d bytes", longest)
	default:
		return nil
	}
	return fmt.Errorf("%q %w: %s", name, ErrName, reason)
}
