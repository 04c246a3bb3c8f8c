package command

import (
	"fmt"
	"slices"
	"strings"
)

// SessionNamed is the daemon's name for a session that the caller names.
func (c *Call) SessionNamed(text string) (string, error) {
	var name Name
	if err := name.UnmarshalText([]byte(text)); err != nil {
		return "", fmt.Errorf("a session's name %w", err)
	}
	return string(c.scoped(name)), nil
}

// ForgetLogins drops the settings that would bring a login along, or a browser that Reel did not start.
func (s *Settings) ForgetLogins() {
	s.Profile, s.State, s.Restore, s.SessionName, s.Headers, s.Extensions = "", "", nil, "", nil, nil
	s.Endpoint, s.EndpointHeaders, s.AutoConnect, s.Grid = "", nil, false, ""
	s.Args = strings.Join(slices.DeleteFunc(splitArgs(s.Args), func(arg string) bool {
		name, _, _ := strings.Cut(strings.TrimLeft(arg, "-"), "=")
		return slices.Contains([]string{"user-data-dir", "profile-directory", "load-extension"}, name)
	}), "\n")
}
