package passwords

import (
	"cmp"
	"regexp"
	"slices"
	"strings"
	"sync"
	"unicode"
)

var (
	toldSecret = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`(?i)\b(pass(?:word|wd|phrase|code)|pwd|pin|token|secret|api.?key)\b(?: (?:field|box))?` +
			`(\s*[:=]\s*|\s+(?:is|to|as|with|of)\s+|\s+)(?:"([^"\n]+)"|'([^'\n]+)'|“([^”\n]+)”|` + "`([^`\n]+)`" + `|(\S+))`)
	})
	inAddress = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`://[^/\s:@]*:([^/\s]+)@`) })
)

// afterPassword are the words that follow "password" in a sentence that gives none away.
const afterPassword = `about after again also before blank both change changed check confirm confirmation correct does doesn't
	empty entered error field fields first form from given gives hidden incorrect input inputs into invalid label later left link
	login long manager message meter missing must needs only page policy provided recovery refused rejected required reset rule
	rules screen shown shows should sign something stays strength submit test that then there this twice using valid verify
	visible when which while will with without works wrong your button click press`

// InProse lists the secrets that a sentence gives away, as in "sign in with the password sesame".
func InProse(text string) (values []string) {
	for _, match := range inAddress().FindAllStringSubmatch(text, -1) {
		values = append(values, match[1])
	}
	for _, match := range toldSecret().FindAllStringSubmatch(text, -1) {
		quoted, word := cmp.Or(match[3:7]...), strings.TrimRight(match[7], ".,;)")
		isPlain := !strings.ContainsFunc(word, func(r rune) bool { return !unicode.IsLetter(r) && r != '\'' })
		isPassword := strings.HasPrefix(strings.ToLower(match[1]), "pass") || strings.ContainsAny(match[2], ":=")
		isUsual := len(word) < 4 || slices.Contains(strings.Fields(afterPassword), strings.ToLower(word))
		if quoted != "" || word != "" && (!isPlain || isPassword && !isUsual) {
			values = append(values, cmp.Or(quoted, word))
		}
	}
	return slices.DeleteFunc(values, isReference)
}

// isReference reports a word that only says where the secret is.
func isReference(value string) bool {
	name, isVariable := strings.CutPrefix(value, "$")
	isVariable = isVariable && name != "" && name == strings.ToUpper(name)
	return isVariable || strings.HasPrefix(value, "{{") || strings.HasPrefix(value, "http") && strings.Contains(value, "://")
}
