// Package secret keeps known passwords out of text that is shown, stored or sent to a model.
package secret

import (
	"cmp"
	"encoding/json"
	"html"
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

// IsEmpty reports a set with no secret.
func (s *Set) IsEmpty() bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	return len(s.values) == 0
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

// Spellings lists secrets as they appear raw, in URLs, JSON and HTML and inside bash quotes, longest first.
func Spellings(values ...string) []string {
	var all []string
	for _, value := range values {
		escaped, _ := json.Marshal(value)
		query := url.QueryEscape(value)
		all = append(all, value, query, url.PathEscape(value),
			formEncoding.Replace(query), componentEncoding.Replace(query),
			addressEncoding.Replace(value), inJSON(value), inJSON(inJSON(value)), string(escaped[1:len(escaped)-1]),
			html.EscapeString(value), textEscaping.Replace(value), strings.ReplaceAll(textEscaping.Replace(value), `"`, "&quot;"),
			strings.ReplaceAll(value, "'", `'\''`), doubleQuoting.Replace(value))
	}
	slices.SortFunc(all, func(a, b string) int { return cmp.Or(len(b)-len(a), strings.Compare(a, b)) })
	return slices.Compact(all)
}

func inJSON(value string) string {
	var quoted strings.Builder
	encoder := json.NewEncoder(&quoted)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(value)
	return quoted.String()[1 : quoted.Len()-2]
}

// Browsers differ from net/url and html in a few characters: in forms, encodeURIComponent, typed addresses and markup.
var (
	formEncoding      = strings.NewReplacer("%2A", "*", "~", "%7E")
	componentEncoding = strings.NewReplacer("+", "%20", "%21", "!", "%27", "'", "%28", "(", "%29", ")", "%2A", "*")
	addressEncoding   = strings.NewReplacer(" ", "%20", `"`, "%22", "'", "%27", "<", "%3C", ">", "%3E")
	textEscaping      = strings.NewReplacer("&", "&amp;", "<", "&lt;", ">", "&gt;")
	doubleQuoting     = strings.NewReplacer(`\`, `\\`, `"`, `\"`, "$", `\$`, "`", "\\`")
)
