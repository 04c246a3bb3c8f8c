package command

import (
	"slices"
	"strings"
)

// isPath reports an argument or setting that names a file or a folder.
func (f field) isPath() bool {
	kind := f.tag.Get("value")
	return kind == "file" || kind == "folder"
}

// isOwnStream reports a path such as /dev/stdout, which means something else in each process.
func isOwnStream(path string) bool {
	return slices.Contains([]string{"/dev/stdin", "/dev/stdout", "/dev/stderr"}, path) ||
		strings.HasPrefix(path, "/dev/fd/") || strings.HasPrefix(path, "/proc/self/")
}

// checkPath refuses a caller's stream as a file for the daemon, which would read or write a stream of its own.
func (p *parser) checkPath(f field, text string) error {
	if !isOwnStream(text) || p.Command != nil && p.Command.Needs == Nothing {
		return nil
	}
	// A screenshot's selector may be its path.
	if f.isPath() || f.tag.Get("value") == "path" || slices.Contains([]string{"path", "file", "selector"}, f.name) {
		return p.usage("invalid_value", "%s is out of reach of the daemon, which runs this command; name a file", text)
	}
	return nil
}
