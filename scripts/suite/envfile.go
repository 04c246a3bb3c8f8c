package suite

import (
	"fmt"
	"regexp"
	"strings"

	"reel/browser/textfile"
	"reel/scripts/library"
)

// godotenv would drop the $1 of a password, and backslashes, without a word.
var (
	envEntry = regexp.MustCompile(`^[ \t]*(?:(?:export[ \t]+)?([A-Za-z_]\w*)[ \t]*=` +
		`(?:[ \t]*"((?:[^"\\]|\\.)*)"[ \t]*|[ \t]*'([^']*)'[ \t]*|([ \t]*[^"'#\s].*|[ \t]*#.*|[ \t]*)))?(?:#.*)?\n`)
	envComment = regexp.MustCompile(`[ \t]#.*`)
	envEscape  = regexp.MustCompile(`\\.`)
	envEscapes = map[string]string{`\n`: "\n", `\r`: "\r", `\\`: `\`, `\"`: `"`, `\$`: "$"}
)

// readEnvFile returns a file's NAME=VALUE pairs. Its errors quote none of the file, which holds passwords.
func readEnvFile(path string) (env []string, err error) {
	text, err := textfile.Read(path)
	if err != nil {
		return nil, fmt.Errorf("cannot read the env file: %w", err)
	}
	for rest, line := library.Clean(text)+"\n", 1; rest != ""; {
		entry := envEntry.FindStringSubmatch(rest)
		if entry == nil {
			return nil, fmt.Errorf("%s:%d: expected NAME=VALUE, with any quote closed", path, line)
		}
		name, doubleQuoted, singleQuoted, bare := entry[1], entry[2], entry[3], entry[4]
		known := true
		doubleQuoted = envEscape.ReplaceAllStringFunc(doubleQuoted, func(escape string) string {
			known = known && envEscapes[escape] != ""
			return envEscapes[escape]
		})
		if !known {
			return nil, fmt.Errorf("%s:%d: a backslash in double quotes starts an escape; put the value in single quotes", path, line)
		}
		if name != "" {
			env = append(env, name+"="+doubleQuoted+singleQuoted+strings.TrimSpace(envComment.ReplaceAllString(bare, "")))
		}
		rest, line = rest[len(entry[0]):], line+strings.Count(entry[0], "\n")
	}
	return env, nil
}
