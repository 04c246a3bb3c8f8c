package daemon

import (
	"cmp"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"reel/browser/live"
	"reel/browser/secret"
)

// passwordMarks takes the passwords out of a recording's steps before they leave the daemon.
type passwordMarks struct {
	typed  []typedPassword
	fields map[string]bool
}

const addressWithLogin = `^(\s*https?://[^/:@]*:)([^/]+)(@.*)$`

// typedPassword is what one gesture has typed so far.
type typedPassword struct{ gesture, text string }

// markOf notes a password, and returns the mark of the first one that equals it.
func (m *passwordMarks) markOf(gesture, text string) string {
	if own := slices.IndexFunc(m.typed, func(p typedPassword) bool { return p.gesture == gesture }); own >= 0 {
		m.typed[own].text = text
	} else {
		m.typed = append(m.typed, typedPassword{gesture, text})
	}
	first := slices.IndexFunc(m.typed, func(p typedPassword) bool { return p.text == text })
	return live.PasswordMark + strconv.Itoa(first) + live.PasswordMark
}

// mark replaces the step's last value if that is a password, and any known password wherever else it appears.
func (m *passwordMarks) mark(step live.Step, isPassword bool, known []string) live.Step {
	step.Values = slices.Clone(step.Values)
	for i, value := range step.Values {
		login := regexp.MustCompile(addressWithLogin).FindStringSubmatch(value)
		switch {
		case isPassword && i == len(step.Values)-1 && value != "":
			step.Values[i] = m.markOf(step.ID, value)
		case login != nil:
			step.Values[i] = m.hide(login[1], known) + m.markOf("login "+login[2], login[2]) + m.hide(login[3], known)
		case step.Kind != live.Press && step.Kind != live.Leave:
			step.Values[i] = m.hide(value, known)
		}
	}
	if m.fields == nil {
		m.fields = map[string]bool{}
	}
	// A field's own name was there before its password, even if that is the word "password".
	if m.fields[step.Element] = m.fields[step.Element] || isPassword; !m.fields[step.Element] || step.Element == "" {
		step.Target = m.hide(step.Target, known)
	}
	for i := range step.Hovers {
		step.Hovers[i] = m.hide(step.Hovers[i], known)
	}
	for i := range step.Scrolls {
		step.Scrolls[i].Within = m.hide(step.Scrolls[i].Within, known)
	}
	return step
}

func (m *passwordMarks) hide(text string, known []string) string {
	text = strings.ReplaceAll(text, live.PasswordMark, "")
	passwords := slices.Clone(known)
	for _, typed := range m.typed {
		if len(typed.text) >= secret.Shortest {
			passwords = append(passwords, typed.text)
		}
	}
	slices.SortFunc(passwords, func(a, b string) int { return cmp.Compare(len(b), len(a)) })
	var pairs []string
	for _, password := range passwords {
		for _, spelling := range secret.Spellings(password) {
			if strings.Contains(text, spelling) {
				pairs = append(pairs, spelling, m.markOf("known "+password, password))
			}
		}
	}
	return strings.NewReplacer(pairs...).Replace(text)
}
