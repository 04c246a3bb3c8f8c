package writer

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"reel/browser/secret"
	"reel/scripts/passwords"
	"reel/scripts/quote"
)

// vault swaps secrets for placeholders on the way to a model, and back on the way from it.
type vault struct {
	prefix    string
	spellings []string          // longest first
	meaning   map[string]string // the secret that a spelling inside bash quotes stands for
	values    []string          // by placeholder number, from 1
	originals map[string]string // the script's lines, by their masked text
}

// newVault takes placeholders that do not occur in the user's own text.
func newVault(secrets []string, usersText string) *vault {
	v := &vault{prefix: "__SECRET_", spellings: secret.Spellings(secrets...), meaning: map[string]string{}, originals: map[string]string{}}
	for strings.Contains(usersText, v.prefix) {
		v.prefix += "X"
	}
	for _, value := range secrets {
		v.meaning[inSingleQuotes(value)], v.meaning[inDoubleQuotes(value)] = value, value
	}
	return v
}

func (v *vault) placeholder(value string) string {
	if !slices.Contains(v.values, value) {
		v.values = append(v.values, value)
	}
	return fmt.Sprintf("%s%d__", v.prefix, slices.Index(v.values, value)+1)
}

func (v *vault) hide(text string) string {
	var pairs []string
	for _, spelling := range v.spellings {
		if !strings.Contains(text, spelling) {
			continue
		}
		value, quoted := v.meaning[spelling]
		if !quoted {
			value = spelling
		}
		pairs = append(pairs, spelling, v.placeholder(value))
	}
	return strings.NewReplacer(pairs...).Replace(text)
}

// hideProse also hides those of a sentence's own secrets that are too short to be hidden everywhere.
func (v *vault) hideProse(text string, told []string) string {
	text = v.hide(text)
	for _, value := range told {
		if len(value) < secret.Shortest {
			text = regexp.MustCompile(`(^|\W)`+regexp.QuoteMeta(value)+`($|\W)`).ReplaceAllString(text, "${1}"+v.placeholder(value)+"${2}")
		}
	}
	return text
}

// hideScript masks script[from:to], which splits none of the literals.
func (v *vault) hideScript(script string, from, to int, literals []passwords.Literal) string {
	var masked strings.Builder
	at := from
	for _, l := range literals {
		if l.From >= at && l.To <= to {
			masked.WriteString(v.hide(script[at:l.From]) + v.placeholder(l.Value))
			at = l.To
		}
	}
	masked.WriteString(v.hide(script[at:to]))

	originals, lines := strings.Split(script[from:to], "\n"), strings.Split(masked.String(), "\n")
	for i, line := range lines {
		if len(lines) == len(originals) && line != originals[i] {
			v.originals[line] = originals[i]
		}
	}
	return masked.String()
}

// restore gives a line that the model left alone its exact text back. Elsewhere it quotes each secret to
// suit its place, so that bash takes it as text wherever the model has put it.
func (v *vault) restore(script string) string {
	if len(v.values) == 0 {
		return script
	}
	pattern := regexp.MustCompile(v.prefix + `\d+__`)
	values := map[string]string{}
	for _, value := range v.values {
		values[v.placeholder(value)] = value
	}
	file, _ := parseBash(script)
	var restored strings.Builder
	offset := 0
	for line := range strings.Lines(script) {
		at := 0
		if original, ok := v.originals[strings.TrimSuffix(line, "\n")]; ok {
			restored.WriteString(original)
			at = len(strings.TrimSuffix(line, "\n"))
		}
		for _, match := range pattern.FindAllStringIndex(line, -1) {
			if value, ok := values[line[match[0]:match[1]]]; ok && match[0] >= at {
				restored.WriteString(line[at:match[0]] + quotingAt(file, uint(offset+match[0]))(value))
				at = match[1]
			}
		}
		restored.WriteString(line[at:])
		offset += len(line)
	}
	return restored.String()
}

// quotingAt tells how text must be written at an offset of a script.
func quotingAt(file *syntax.File, offset uint) func(string) string {
	quoting := quote.Word
	if file == nil {
		return quoting
	}
	holds := func(node syntax.Node) bool { return node.Pos().Offset() <= offset && offset < node.End().Offset() }
	// Inner nodes come later, and win.
	for node := range syntax.Preorder(file) {
		if redirect, ok := node.(*syntax.Redirect); ok && redirect.Hdoc != nil && holds(redirect.Hdoc) {
			quoting = inHereDocument(redirect.Word)
		}
		if !holds(node) {
			continue
		}
		switch node := node.(type) {
		case *syntax.SglQuoted:
			quoting = inSingleQuotes
			if node.Dollar {
				quoting = escaping(`\'`)
			}
		case *syntax.DblQuoted:
			quoting = inDoubleQuotes
		case *syntax.ParamExp:
			quoting = func(value string) string { return `"` + inDoubleQuotes(value) + `"` }
		case *syntax.CmdSubst:
			quoting = quote.Word
		}
	}
	return quoting
}

func inSingleQuotes(value string) string { return strings.ReplaceAll(value, "'", `'\''`) }

func inDoubleQuotes(value string) string { return escaping("\\\"$`")(value) }

func inHereDocument(delimiter *syntax.Word) func(string) string {
	if bare := delimiter.Lit(); bare == "" || strings.Contains(bare, `\`) {
		return escaping("")
	}
	return escaping("\\$`")
}

func escaping(special string) func(string) string {
	var pairs []string
	for _, r := range special {
		pairs = append(pairs, string(r), `\`+string(r))
	}
	return strings.NewReplacer(pairs...).Replace
}
