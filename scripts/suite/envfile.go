package suite

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/joho/godotenv"
	"mvdan.cc/sh/v3/syntax"

	"reel/browser/textfile"
	"reel/scripts/library"
)

// readEnvFile returns a file's NAME=VALUE pairs. Its errors quote none of the file, which holds passwords.
func readEnvFile(path string) ([]string, error) {
	text, err := textfile.Read(path)
	if err != nil {
		return nil, fmt.Errorf("cannot read the env file: %w", err)
	}
	lines := strings.Split(library.Clean(text), "\n")
	env, valid := parseEnv(lines)
	if valid {
		return env, nil
	}
	for !valid { // The culprit follows the longest start that makes sense.
		lines = lines[:len(lines)-1]
		_, valid = parseEnv(lines)
	}
	return nil, fmt.Errorf("%s:%d: expected NAME=VALUE, with any quote closed", path, len(lines)+1)
}

func parseEnv(lines []string) (env []string, valid bool) {
	// godotenv would take the $1 of a password for a variable and drop it, so it sees no dollar sign.
	const dollar = "\x00"
	text := strings.Join(lines, "\n") + "\n"
	values, err := godotenv.Unmarshal(strings.ReplaceAll(text, "$", dollar))
	if err != nil {
		return nil, false
	}
	for _, name := range slices.Sorted(maps.Keys(values)) {
		if !syntax.ValidName(name) {
			return nil, false
		}
		env = append(env, name+"="+strings.ReplaceAll(values[name], dollar, "$"))
	}
	return env, true
}
