package recorder

import (
	"maps"
	"slices"
	"strconv"
	"strings"

	"reel/browser/live"
	"reel/scripts/quote"
)

// variables names the passwords of a recording, by their marks.
type variables map[string]string

// quote makes text one word of bash, with a required variable for each password in it.
func (v *variables) quote(text, field string) string {
	var word strings.Builder
	for i, part := range strings.Split(text, live.PasswordMark) {
		if i%2 == 1 {
			word.WriteString(`"${` + v.name(part, field) + `:?}"`)
		} else if part != "" || text == "" {
			word.WriteString(quote.Word(part))
		}
	}
	return word.String()
}

// name never comes from the page, which could otherwise have a script type out any variable of its caller.
func (v *variables) name(mark, field string) string {
	if name, known := (*v)[mark]; known {
		return name
	}
	if *v == nil {
		*v = variables{}
	}
	stem := "PASSWORD"
	if len(*v) > 0 && strings.Contains(strings.ToLower(field), "new") {
		stem = "NEW_PASSWORD"
	}
	name, taken := stem, slices.Collect(maps.Values(*v))
	for n := 2; slices.Contains(taken, name); n++ {
		name = stem + "_" + strconv.Itoa(n)
	}
	(*v)[mark] = name
	return name
}
