package lint

import (
	"fmt"
	"slices"
	"strings"

	"reel/browser/command"
	"reel/browser/secret"
	"reel/browser/selector"
	"reel/scripts/quote"
)

// Use is a command of a run that named elements by refs.
type Use struct {
	Args     []string          // with secrets masked
	Meanings map[string]string // the lasting selector of each ref
}

// Replaced is a script with lasting selectors in place of refs.
type Replaced struct {
	Text  string   `json:"text"`
	Count int      `json:"count"`
	Left  []string `json:"left"` // why each other ref stays
}

// ReplaceRefs puts in the place of each ref what it meant in a run, where that is certain.
func ReplaceRefs(table *command.Table, text string, uses []Use) Replaced {
	calls := Calls(text)
	replaced, done := Replaced{Left: []string{}}, 0
	var edited strings.Builder
	for i, call := range calls {
		line, _ := call.Parse(table)
		for _, at := range slices.Sorted(slices.Values(line.ElementWords())) {
			word := call.Words[at]
			parsed, err := selector.Parse(word.Text)
			if err != nil || parsed.Steps[0].Kind != selector.Ref || int(word.Node.Pos().Offset()) < done {
				continue
			}
			ref := parsed.Steps[0].Value
			meaning, problem := meaningOf(ref, usesOf(calls, i, uses))
			if _, inside, chained := strings.Cut(word.Text, ">>"); chained {
				meaning += " >>" + inside
			}
			if problem != "" {
				replaced.Left = append(replaced.Left, fmt.Sprintf("Line %d: %s %s.", word.Node.Pos().Line(), ref, problem))
				continue
			}
			edited.WriteString(text[done:word.Node.Pos().Offset()] + quote.Word(meaning))
			done = int(word.Node.End().Offset())
			replaced.Count++
		}
	}
	replaced.Text = edited.String() + text[done:]
	return replaced
}

func (c Call) couldBe(use Use) bool {
	return slices.EqualFunc(c.Words, use.Args, func(word Word, arg string) bool {
		return !word.Known || word.Text == arg || strings.Contains(arg, secret.Hidden)
	})
}

// usesOf finds the runs of one call. Calls that look alike are paired in order with as many uses, unless one may have run twice.
func usesOf(calls []Call, index int, all []Use) []Use {
	uses := slices.DeleteFunc(slices.Clone(all), func(use Use) bool { return !calls[index].couldBe(use) })
	var alike []int
	for i, call := range calls {
		if slices.ContainsFunc(uses, call.couldBe) {
			alike = append(alike, i)
		}
	}
	if len(uses) == 0 || len(alike) != len(uses) || slices.ContainsFunc(alike, func(i int) bool { return calls[i].Nested }) {
		return uses
	}
	position := slices.Index(alike, index)
	return uses[position : position+1]
}

func meaningOf(ref string, uses []Use) (meaning, problem string) {
	for _, use := range uses {
		switch found := use.Meanings[ref]; {
		case found == "" || strings.Contains(found, secret.Hidden):
			return "", "named nothing that a selector can"
		case meaning != "" && found != meaning:
			return "", "named more than one element in the last run"
		default:
			meaning = found
		}
	}
	if meaning == "" {
		return "", "was not used in the last run"
	}
	return meaning, ""
}
