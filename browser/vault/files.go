package vault

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"strings"
	"unicode/utf8"

	"reel/browser/textfile"
)

// Ending is added to the name of an encrypted file.
const Ending = ".enc"

// IsSealed tells the contents of an encrypted file from JSON, even broken JSON.
func IsSealed(data []byte) bool {
	text, _ := textfile.Decode("", data)
	return !utf8.Valid(data) && !json.Valid(data) && !strings.HasPrefix(strings.TrimSpace(text), "{")
}

// Seal encrypts the contents of a file, if there is a key.
func (k Key) Seal(plain []byte) []byte {
	if k == "" {
		return plain
	}
	return k.seal(plain)
}

// Open is the text of a JSON file, encrypted or not. Errors call the file name.
func (k Key) Open(name string, data []byte) ([]byte, error) {
	if !IsSealed(data) {
		text, err := textfile.Decode(name, data)
		return []byte(text), err
	}
	return k.unlock(name, data)
}

func (k Key) unlock(name string, sealed []byte) ([]byte, error) {
	if k == "" {
		return nil, fmt.Errorf("%s is encrypted, and %s is not set", name, KeyVariable)
	}
	plain, fits := k.open(sealed)
	if !fits {
		return nil, fmt.Errorf("%s does not open %s: that has another key, or is damaged", KeyVariable, name)
	}
	return plain, nil
}

// Locate is the file that a path means: itself, or its encrypted twin. Where both exist, a key takes the newer.
func (k Key) Locate(path string) string {
	twin, err := os.Stat(path + Ending)
	if err != nil {
		return path
	}
	if plain, err := os.Stat(path); err == nil && (k == "" || plain.ModTime().After(twin.ModTime())) {
		return path
	}
	return path + Ending
}

// Read is the text of the file that a path means.
func (k Key) Read(path string) ([]byte, error) {
	path = k.Locate(path)
	data, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	return k.Open(path, data)
}

// Written is the name that Write gives a file.
func (k Key) Written(path string) string {
	if k == "" || strings.HasSuffix(path, Ending) {
		return path
	}
	return path + Ending
}

// Write saves a file that only its owner can read, and leaves no plain copy beside an encrypted one.
// It replaces no file that the key does not open.
func (k Key) Write(path string, plain []byte) error {
	if k == "" && strings.HasSuffix(path, Ending) {
		return fmt.Errorf("%s names an encrypted file, and %s is not set", path, KeyVariable)
	}
	target := k.Written(path)
	for _, old := range []string{k.Locate(path), target} {
		if info, err := os.Stat(old); err != nil || !info.Mode().IsRegular() { // Reading a pipe would wait for ever.
			continue
		}
		if data, _ := os.ReadFile(old); IsSealed(data) {
			if _, err := k.unlock(old, data); err != nil {
				return fmt.Errorf("%w; it stays as it is, until you remove it", err)
			}
		}
	}
	if err := textfile.Write(target, k.Seal(plain), 0o600); err != nil || target == path {
		return err
	}
	if err := os.Remove(path); !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	return nil
}
