package runs

import (
	"os"
	"slices"
	"time"
)

const (
	// A folder's time may be this coarse, and so hide a second change.
	timeGrain = 2 * time.Second
	// This catches what does not announce itself, such as a run that is copied in.
	rescan = time.Minute
)

// announce tells a Lister of a change inside a run's folder.
func (s Store) announce() { _ = os.Chtimes(s.Dir, time.Time{}, time.Now()) }

// Lister lists a store again and again, at the cost of one look at its folder while nothing happens.
type Lister struct {
	Store Store

	list   []Summary
	listed time.Time
}

// Next returns the runs, newest first, unless they must be as they last were.
func (l *Lister) Next() (list []Summary, fresh bool) {
	info, err := os.Stat(l.Store.Dir)
	touched := err == nil && info.ModTime().Add(timeGrain).After(l.listed) || err != nil && len(l.list) > 0
	// Nothing tells of a keeper that was killed.
	going := slices.ContainsFunc(l.list, func(run Summary) bool { return run.Outcome == Running })
	if !touched && !going && time.Since(l.listed) < rescan {
		return nil, false
	}
	l.listed = time.Now()
	l.list, _ = l.Store.List() // The next look may fare better.
	return l.list, true
}
