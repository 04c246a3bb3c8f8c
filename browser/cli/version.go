package cli

import (
	"runtime/debug"
	"strings"
)

// version is stamped in by `make dist`.
var version string

// Version is that of this binary: a release's number, else what Go knows of its tag or commit.
func Version() string {
	if version != "" {
		return version
	}
	if info, ok := debug.ReadBuildInfo(); ok && strings.HasPrefix(info.Main.Version, "v") {
		return info.Main.Version[1:]
	}
	return "(development build)"
}
