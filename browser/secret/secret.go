// Package secret keeps known passwords out of text that is shown, stored or sent to a model.
package secret

import (
	"cmp"
	"encoding/json"
	"maps"
	"net/url"
	"slices"
	"strings"
	"sync"
)

// Hidden stands in for a secret.
const Hidden = "••••••"

// Shortest is the length below which masking a secret wherever it appears would garble all text and
// give the secret away by its gaps. Shorter ones are still withheld where they are typed.
const Shortest = 4

// Set is a growing set of secrets. The zero value is ready for use by any goroutine.
type Set struct {
	mu       sync.Mutex
	values   map[string]bool
	replacer *strings.Replacer
}

// Add remembers secrets, and reports whether any was new.
func (s *Set) Add(values ...string) (added bool) {
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, value := range values {
		if len(value) < Shortest || s.values[value] {
			continue
		}
		if s.values == nil {
			s.values = map[string]bool{}
		}
		s.values[value], s.replacer, added = true, nil, true
	}
	return added
}

// Values lists the secrets.
func (s *Set) Values() []string {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.Sorted(maps.Keys(s.values))
}

// Mask replaces every secret in text, however it is spelled, with Hidden.
func (s *Set) Mask(text string) string {
	s.mu.Lock()
	if s.replacer == nil {
		var pairs []string
		for _, spelling := range Spellings(slices.Collect(maps.Keys(s.values))...) {
			pairs = append(pairs, spelling, Hidden)
		}
		s.replacer = strings.NewReplacer(pairs...)
	}
	replacer := s.replacer
	s.mu.Unlock()
	return replacer.Replace(text)
}

// Spellings lists secrets as they appear raw, in URLs, in JSON and inside bash quotes, longest first.
func Spellings(values ...string) []string {
	var all []string
	for _, value := range values {
		var plain strings.Builder
		encoder := json.NewEncoder(&plain)
		encoder.SetEscapeHTML(false)
		_ = encoder.Encode(value)
		escaped, _ := json.Marshal(value)
		query := url.QueryEscape(value)
		all = append(all, value, query, url.PathEscape(value),
			formEncoding.Replace(query), componentEncoding.Replace(query),
			plain.String()[1:plain.Len()-2], string(escaped[1:len(escaped)-1]),
			strings.ReplaceAll(value, "'", `'\''`), doubleQuoting.Replace(value))
	}
	slices.SortFunc(all, func(a, b string) int { return cmp.Or(len(b)-len(a), strings.Compare(a, b)) })
	return slices.Compact(all)
}

// Browsers differ from net/url in a few characters: in forms, and in encodeURIComponent.
var (
	formEncoding      = strings.NewReplacer("%2A", "*", "~", "%7E")
	componentEncoding = strings.NewReplacer("+", "%20", "%21", "!", "%27", "'", "%28", "(", "%29", ")", "%2A", "*")
	doubleQuoting     = strings.NewReplacer(`\`, `\\`, `"`, `\"`, "$", `\$`, "`", "\\`")
)
