package agent

import (
	"cmp"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"
	"sync"

	"reel/browser/environ"
	"reel/browser/secret"
	"reel/scripts/passwords"
)

var (
	variablePattern    = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`\$\{[A-Za-z_]\w*\}|\$[A-Za-z_]\w*`) })
	placeholderPattern = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`\{\{[A-Za-z_]\w*\}\}`) })
)

func placeholder(name string) string { return "{{" + name + "}}" }

// variables are the values that the model knows only by name. Only the user's own words name one of the environment's.
type variables struct {
	env     []string
	foreign bool

	mu     sync.Mutex
	values map[string]string // empty for one that an earlier run had
}

func newVariables(env, inherited []string, foreign bool) *variables {
	v := &variables{env: env, values: map[string]string{}, foreign: foreign}
	for _, name := range inherited {
		v.values[name] = environ.Get(v.env, name)
	}
	return v
}

// takeFrom replaces each $NAME that is set, and each password that the text gives away.
func (v *variables) takeFrom(text string) string {
	text = v.undoExpansion(text)
	for _, password := range passwords.InProse(text) {
		text = strings.ReplaceAll(text, password, v.addPassword(password))
	}
	v.mu.Lock()
	defer v.mu.Unlock()
	return variablePattern().ReplaceAllStringFunc(text, func(match string) string {
		name := strings.Trim(match, "${}")
		if environ.Get(v.env, name) == "" {
			return match
		}
		if v.values[name] == "" {
			v.values[name] = environ.Get(v.env, name)
		}
		return placeholder(name)
	})
}

// undoExpansion finds the secret variables whose values a shell has put into a task in double quotes.
func (v *variables) undoExpansion(text string) string {
	v.mu.Lock()
	defer v.mu.Unlock()
	for _, entry := range v.env {
		name, _, _ := strings.Cut(entry, "=")
		value := environ.Get(v.env, name)
		if len(value) < secret.Shortest || secret.InEnvironment([]string{name + "=" + value}) == nil || !placeholderPattern().MatchString(placeholder(name)) {
			continue
		}
		// Only a whole word, since a weak password may also be a part of an address.
		if word, err := regexp.Compile(`(^|[\s"'(])` + regexp.QuoteMeta(value) + `([.,;"')]*(?:\s|$))`); err == nil && word.MatchString(text) {
			text, v.values[name] = word.ReplaceAllString(text, "${1}"+placeholder(name)+"${2}"), value
		}
	}
	return text
}

func (v *variables) addPassword(password string) string {
	v.mu.Lock()
	defer v.mu.Unlock()
	name := "PASSWORD"
	for n := 2; v.values[name] != password && v.values[name]+environ.Get(v.env, name) != ""; n++ {
		name = fmt.Sprint("PASSWORD_", n)
	}
	v.values[name] = password
	return placeholder(name)
}

func (v *variables) all() map[string]string {
	v.mu.Lock()
	defer v.mu.Unlock()
	return maps.Clone(v.values)
}

func (v *variables) names() []string { return slices.Sorted(maps.Keys(v.all())) }

func (v *variables) secrets() (values []string) {
	for name, value := range v.all() {
		if secret.IsVariable(name) {
			values = append(values, value)
		}
	}
	return values
}

// usedIn lists the variables whose placeholders are in the text.
func (v *variables) usedIn(text string) []string {
	return slices.DeleteFunc(v.names(), func(name string) bool { return !strings.Contains(text, placeholder(name)) })
}

func (v *variables) expand(text string) string {
	var pairs []string
	for name, value := range v.all() {
		pairs = append(pairs, placeholder(name), value)
	}
	return strings.NewReplacer(pairs...).Replace(text)
}

// expandPlain puts in only the values that may be shown and stored.
func (v *variables) expandPlain(text string) string {
	return placeholderPattern().ReplaceAllStringFunc(text, func(match string) string {
		if v.foreign || secret.IsVariable(strings.Trim(match, "{}")) {
			return match
		}
		return cmp.Or(v.expand(match), match)
	})
}

func (v *variables) hide(text string) string {
	placeholders := map[string]string{}
	for name, value := range v.all() {
		if len(value) < secret.Shortest {
			continue
		}
		if placeholders[value] = placeholder(name); secret.IsVariable(name) {
			for _, spelling := range secret.Spellings(value) {
				placeholders[spelling] = placeholder(name)
			}
		}
	}
	var pairs []string
	for _, spelling := range slices.SortedFunc(maps.Keys(placeholders), func(a, b string) int { return len(b) - len(a) }) {
		pairs = append(pairs, spelling, placeholders[spelling])
	}
	return strings.NewReplacer(pairs...).Replace(text)
}

// addresses tells the model which variables are web addresses, since it plans by their sites.
func (v *variables) addresses() (lines []string) {
	for _, name := range v.names() {
		if sites := sitesIn(v.expandPlain(placeholder(name))); len(sites) == 1 {
			lines = append(lines, placeholder(name)+" is an address on "+sites[0])
		}
	}
	return lines
}
