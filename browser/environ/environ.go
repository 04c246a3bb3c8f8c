// Package environ reads lists of NAME=VALUE entries.
package environ

import (
	"slices"
	"strings"
)

// Get is the value of a variable, or empty. The last entry wins, as it does for a program that is started.
func Get(env []string, name string) string {
	for _, entry := range slices.Backward(env) {
		if given, value, _ := strings.Cut(entry, "="); given == name {
			return value
		}
	}
	return ""
}
