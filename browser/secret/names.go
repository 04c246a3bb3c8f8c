package secret

import (
	"regexp"
	"strings"
	"sync"
)

var (
	passwordName = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`(?i)pass(word|wort|wd|phrase|code)|secret|(^|[^a-z])(pass|pwd?|pin|token|api.?key)([^a-z]|$)|(?-i:[a-z](Pass|Pwd|Token)\b)`)
	})
	// These words mean a secret in a variable's name, but not in a field's.
	keyName = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`(?i)(^|_)(auth|authorization|credentials?|t?otp|cookie)$|_key$`)
	})
	// A variable such as PASSWORD_FIELD only tells where a password goes.
	placeName = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`(?i)(field|selector|input|label|file|path|url|dir)$`)
	})
)

// IsMentioned reports text, such as a field's name, that speaks of a password.
func IsMentioned(text string) bool { return passwordName().MatchString(text) }

// IsVariable reports a name such as PASSWORD or API_KEY.
func IsVariable(name string) bool {
	return name != "PWD" && (passwordName().MatchString(name) || keyName().MatchString(name)) && !placeName().MatchString(name)
}

// InEnvironment lists the values of the variables that have such names.
func InEnvironment(env []string) (values []string) {
	for _, entry := range env {
		// Masking the value of a switch would garble all else.
		if name, value, _ := strings.Cut(entry, "="); IsVariable(name) && value != "true" && value != "false" {
			values = append(values, value)
		}
	}
	return values
}
