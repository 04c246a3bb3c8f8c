// Package textfile reads files as people save them, and writes files whole or not at all.
package textfile

import (
	"bytes"
	"fmt"
	"os"
	"unicode/utf8"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// Decode turns bytes into UTF-8, following and dropping a byte order mark. It refuses any other encoding,
// since a guess would give the wrong letters.
func Decode(name string, data []byte) (string, error) {
	text, _, err := transform.Bytes(unicode.BOMOverride(transform.Nop), data)
	if err != nil {
		return "", fmt.Errorf("cannot read %s as text: %w", name, err)
	}
	for i, line := range bytes.Split(text, []byte("\n")) {
		if !utf8.Valid(line) || bytes.IndexByte(line, 0) >= 0 {
			return "", fmt.Errorf("%s is not UTF-8 or UTF-16 text (line %d); save it as UTF-8", name, i+1)
		}
	}
	return string(text), nil
}

// Read returns the text of a file.
func Read(path string) (string, error) {
	data, err := os.ReadFile(path)
	if err != nil {
		return "", err
	}
	return Decode(path, data)
}

// ReadJSON decodes a JSON file into value.
func ReadJSON(path string, value any) error {
	text, err := Read(path)
	if err != nil {
		return err
	}
	if err := ParseJSON(text, value); err != nil {
		return fmt.Errorf("%s is not the JSON expected: %w", path, err)
	}
	return nil
}
