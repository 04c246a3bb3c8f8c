package live

import (
	"maps"
	"slices"
)

// Masked is a copy in which all text that came from a page or a script has passed through mask.
func (e Evidence) Masked(mask func(string) string) Evidence {
	each := func(texts ...*string) {
		for _, text := range texts {
			*text = mask(*text)
		}
	}
	list := func(texts *[]string) {
		*texts = slices.Clone(*texts)
		for i := range *texts {
			each(&(*texts)[i])
		}
	}
	if command := detach(&e.Command); command != nil {
		command.Meanings = nil
		list(&command.Args)
		list(&command.Warnings)
		each(&command.Output, &command.Error, &command.URL)
		if target := detach(&command.Target); target != nil {
			each(&target.Selector)
			target.Likeness = maps.Clone(target.Likeness)
			for trait, value := range target.Likeness {
				target.Likeness[trait] = mask(value)
			}
		}
		if proposal := detach(&command.Proposal); proposal != nil {
			each(&proposal.Old, &proposal.New, &proposal.Was)
		}
	}
	if change := detach(&e.Change); change != nil {
		list(&change.Added)
		list(&change.Removed)
	}
	if line := detach(&e.Console); line != nil {
		each(&line.Text, &line.Source)
	}
	if request := detach(&e.Request); request != nil {
		each(&request.URL)
	}
	if download := detach(&e.Download); download != nil {
		each(&download.Name, &download.Problem)
	}
	return e
}

// detach gives a field a copy of its own of what it points to.
func detach[T any](field **T) *T {
	if *field != nil {
		*field = new(**field)
	}
	return *field
}
