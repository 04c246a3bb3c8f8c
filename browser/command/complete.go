package command

import (
	"slices"
	"strings"
)

// Candidate is a word that may come next on a command line.
type Candidate struct{ Word, Help string }

// Complete lists the words that start with begun and may follow before.
func (t *Table) Complete(before []string, begun string) []Candidate {
	line, _ := t.Parse(before) // An unfinished line is seldom valid.
	flags := documentedFlags(settingsType)
	if line.Command != nil {
		flags = append(documentedFlags(line.Command.arguments), flags...)
	}
	var all []Candidate
	name, _, inline := strings.Cut(begun, "=")
	switch f, pending := line.pendingFlag(); {
	case pending:
		all = f.candidates("")
	case strings.HasPrefix(begun, "-") && inline:
		if i := slices.IndexFunc(flags, func(f field) bool { return slices.Contains(f.flags, name) }); i >= 0 {
			all = flags[i].candidates(name + "=")
		}
	case strings.HasPrefix(begun, "-"):
		for _, f := range flags {
			for _, spelling := range f.flags {
				all = append(all, Candidate{spelling, f.tag.Get("help")})
			}
		}
		all = append(all, Candidate{"--help", "Explain the command"})
		if line.Topic == "" {
			all = append(all, Candidate{"--version", "Print Reel's version"})
		}
	default:
		all = append(t.nextWords(line), line.nextChoices()...)
	}
	seen := map[string]bool{}
	return slices.DeleteFunc(all, func(c Candidate) bool {
		repeated := seen[c.Word]
		seen[c.Word] = true
		return repeated || !strings.HasPrefix(c.Word, begun)
	})
}

// pendingFlag is the flag that ends the line and still needs its value.
func (l *Line) pendingFlag() (field, bool) {
	last := len(l.Words) - 1
	f, isFlag := l.flags[last]
	return f, isFlag && f.needsValue() && slices.Contains(f.flags, l.Words[last])
}

func (f field) candidates(prefix string) (all []Candidate) {
	for _, choice := range f.choices() {
		all = append(all, Candidate{Word: prefix + choice})
	}
	return all
}

// nextWords continues a command's name. A group that is no command itself is explained by its members.
func (t *Table) nextWords(line *Line) (all []Candidate) {
	if len(line.positionals) > 0 {
		return nil
	}
	prefix := strings.TrimPrefix(line.Topic+" ", " ")
	var groups []string
	members := map[string][]string{}
	for _, c := range t.All() {
		rest, under := strings.CutPrefix(c.Name, prefix)
		switch word, member, inGroup := strings.Cut(rest, " "); {
		case c.Hidden || !under:
		case inGroup:
			groups, members[word] = append(groups, word), append(members[word], member)
		default:
			all = append(all, Candidate{word, c.Summary})
		}
	}
	for _, word := range groups {
		all = append(all, Candidate{word, strings.Join(members[word], ", ")})
	}
	return all
}

func (l *Line) nextChoices() []Candidate {
	if l.Command == nil || len(l.positionals) >= len(l.Command.positionals()) {
		return nil
	}
	return l.Command.positionals()[len(l.positionals)].candidates("")
}
