package command

import (
	"slices"
	"strings"

	"reel/browser/live"
	"reel/browser/secret"
	"reel/browser/selector"
)

// Transcripts gives what the callers of a session have done in it.
type Transcripts interface {
	Read(session string) (live.Transcript, error)
	Clear(session string)
}

// Word is one word of a command line that a script is to give again.
type Word struct {
	Text    string
	Given   bool // the caller's own text, not the name of a command or a flag
	Element bool
	Secret  bool
}

// placing lists the settings that say where a command runs and prints, which is up to whoever runs a script.
var placing = []string{"--session", "--namespace", "--json", "--headed", "--cdp", "--cdp-headers", "--auto-connect", "--grid"}

// Again is a line that has run, as it would run in any session and folder. Refs with a meaning are replaced by it.
func (c *Call) Again(line *Line) (words []Word) {
	shown, slots := c.Shown(line), line.Command.positionals()
	lastArgument := 0
	for at, text := range line.Words {
		word := Word{Text: text, Given: true, Element: slices.Contains(line.elements, at), Secret: shown[at] == secret.Hidden}
		slot := slices.Index(line.positionals, at)
		f, inFlag := line.flags[at]
		switch {
		case inFlag && slices.Contains(placing, f.label()):
			continue
		case slot >= len(slots) && slots[len(slots)-1].words: // A password with spaces is still one.
			words[lastArgument].Text += " " + text
			continue
		case slot >= 0:
			f, lastArgument = slots[min(slot, len(slots)-1)], len(words)
		case !inFlag || slices.Contains(f.flags, text):
			word = Word{Text: text}
		case word.Secret && slices.Contains(f.flags, strings.SplitN(text, "=", 2)[0]):
			flag, value, _ := strings.Cut(text, "=")
			words, word.Text = append(words, Word{Text: flag}), value
		}
		switch {
		case word.Element:
			word.Text = c.withMeaning(text)
		case word.Given && !looksLikeFlag(text) && (f.name == "file" || line.Command.Name == "state load" && slot >= 0 || f.isPath()):
			word.Text = c.Path(text)
		}
		words = append(words, word)
	}
	return words
}

func (c *Call) withMeaning(text string) string {
	parsed, err := selector.Parse(text)
	if err != nil || parsed.Steps[0].Kind != selector.Ref || c.Meanings[parsed.Steps[0].Value] == "" {
		return text
	}
	parts := []string{c.Meanings[parsed.Steps[0].Value]}
	for _, step := range parsed.Steps[1:] {
		parts = append(parts, step.String())
	}
	return strings.Join(parts, " >> ")
}
