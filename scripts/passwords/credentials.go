package passwords

import (
	"cmp"
	"regexp"
	"slices"
	"strings"
	"sync"

	"reel/browser/secret"
)

var (
	inHeader = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`([\w-]+)\\?["']?\s*:\s*\\?["']?(?:(?i:bearer|basic|token) +)?([\w.~+/=%-]{8,})`)
	})
	inFlag   = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`--password=(?:"([^"]+)"|'([^']+)'|(\S+))`) })
	inCookie = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`cookies +set +[^\s-]\S* +["']?([^\s"']{8,})`) })
)

// Credentials lists those that a script spells out in addresses, headers, cookies and --password=.
func Credentials(script string) []string {
	values := secret.InAddresses(script)
	for _, match := range inHeader().FindAllStringSubmatch(script, -1) {
		if secret.IsCredential(match[1]) {
			values = append(values, match[2])
		}
	}
	for _, match := range inCookie().FindAllStringSubmatch(script, -1) {
		values = append(values, match[1])
	}
	for _, match := range inFlag().FindAllStringSubmatch(script, -1) {
		values = append(values, cmp.Or(match[1:]...))
	}
	return slices.DeleteFunc(values, func(value string) bool { return strings.Contains(value, "$") })
}
