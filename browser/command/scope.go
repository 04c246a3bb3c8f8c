package command

import "strings"

// ScopeVariable gives its callers sessions of their own: the same name means another session in each scope.
// A scope named A-B lies within A.
const ScopeVariable = "REEL_SCOPE"

// scoped is the daemon's name for a session that the caller names.
func (c *Call) scoped(name Name) Name {
	if scope := c.Getenv(ScopeVariable); scope != "" {
		return name + "_" + Name(scope)
	}
	return name
}

// OwnName is what the caller calls a session of the daemon.
func (c *Call) OwnName(session string) string {
	return strings.TrimSuffix(session, string(c.scoped("")))
}

// InScope reports whether a session of the daemon is the caller's to list and close. Without a scope, all are.
func (c *Call) InScope(session string) bool {
	return strings.Contains(session+"-", string(c.scoped(""))+"-")
}
