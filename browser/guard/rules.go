// Package guard holds the limits that a user sets on what a session may reach, do and print. They add up, and never replace each other.
package guard

import (
	"fmt"
	"slices"
)

// Rules are the guards of a call or of a session. The zero value has none.
type Rules struct {
	Domains    Domains  `json:",omitempty"`
	Policies   []Policy // an action must pass each
	Boundaries bool
	MaxOutput  Limit
}

// Restrict reports rules about more than output.
func (r Rules) Restrict() bool { return r.Domains != "" || len(r.Policies) > 0 }

// IsZero reports that there is no guard at all.
func (r Rules) IsZero() bool { return !r.Restrict() && !r.Boundaries && r.MaxOutput == 0 }

// Tightened adds a call's rules to a session's. The session's files are read again, so an edit can tighten them too.
func (r Rules) Tightened(by Rules) (Rules, error) {
	domains, err := r.Domains.Within(by.Domains)
	if err != nil {
		return r, fmt.Errorf("until the session is closed, --allowed-domains %w", err)
	}
	both := Rules{domains, slices.Concat(r.Policies, by.Policies), r.Boundaries || by.Boundaries, r.MaxOutput.within(by.MaxOutput)}
	for _, old := range r.Policies {
		if old.IsFile && !slices.ContainsFunc(both.Policies[len(r.Policies):], func(p Policy) bool { return p.Source == old.Source }) {
			fresh, err := ReadPolicy(old.Source)
			if err != nil {
				return r, err
			}
			both.Policies = append(both.Policies, fresh)
		}
	}
	return both, nil
}

// Judge refuses an action, or names what in it must be confirmed first, if anything.
func (r Rules) Judge(a Action) (toConfirm string, err error) {
	if len(a.Categories) == 0 {
		return "", nil
	}
	for _, p := range r.Policies {
		if name, refused := p.refusal(a); refused {
			return "", fmt.Errorf("Action '%s' denied by policy (%s)", name, p.Source)
		}
		if name, asks := a.among(p.Confirm); asks {
			toConfirm = name
		}
	}
	return toConfirm, nil
}

// Denies reports a category that may not be used at all.
func (r Rules) Denies(category string) bool {
	_, err := r.Judge(Action{Categories: []string{category}})
	return err != nil
}
