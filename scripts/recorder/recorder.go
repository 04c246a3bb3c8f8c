// Package recorder turns what a person does in the browser into the lines that they would have written.
package recorder

import (
	"path/filepath"
	"slices"
	"strings"

	"reel/browser/live"
)

// Recorder keeps the steps of one recording. A later step may change the lines of those before it.
type Recorder struct {
	// Continues says that the script opens a page before the recorded lines.
	Continues bool

	entries []entry
	written []string
}

// entry is a step with what came of it.
type entry struct {
	live.Step
	dropOn    string
	addresses []string // the one that it led to, and the one before it
	download  string
	fetched   bool
	polled    bool
}

// Edit changes the end of what has been written. Both are whole lines.
type Edit struct {
	Remove string `json:"remove"`
	Insert string `json:"insert"`
}

// Add takes in a step.
func (r *Recorder) Add(step live.Step) Edit {
	r.takeIn(step)
	lines := write(r.entries)
	same := 0
	for same < min(len(lines), len(r.written)) && lines[same] == r.written[same] {
		same++
	}
	edit := Edit{strings.Join(r.written[same:], ""), strings.Join(lines[same:], "")}
	r.written = lines
	return edit
}

func (r *Recorder) takeIn(step live.Step) {
	own := slices.IndexFunc(r.entries, func(e entry) bool { return step.ID != "" && e.ID == step.ID })
	last := &entry{}
	if len(r.entries) > 0 {
		last = &r.entries[len(r.entries)-1]
	}
	switch step.Kind {
	case live.Began:
		if !r.Continues && len(r.entries) == 0 && step.Values[0] != "" {
			r.entries = append(r.entries, entry{Step: step})
		}
	case live.Void:
		if own >= 0 && r.entries[own].addresses == nil {
			r.entries = slices.Delete(r.entries, own, own+1)
		}
	case live.Stayed:
		r.entries = r.entries[:max(len(r.entries)-1, 0)]
	case live.Drop:
		if last.isPress() || last.Kind == live.Check || last.Kind == live.Uncheck {
			last.dropOn = step.Target
		}
	case live.Arrived:
		if last.addresses == nil {
			last.addresses = step.Values
		}
		last.addresses = []string{step.Values[0], last.addresses[1]}
	case live.Downloaded:
		last.download = step.Values[0]
	case live.Located:
		if own >= 0 {
			r.entries[own].Values = step.Values
		}
	case live.Fetched:
		last.fetched, last.Pause = true, max(last.Pause, step.Pause)
	case live.Polled:
		last.polled = true
	case live.Missed, live.Ended:
	default:
		if own >= 0 {
			r.entries[own].amend(step)
		} else {
			r.append(entry{Step: step})
		}
	}
}

// amend changes what is done, but not to what, nor how that was reached.
func (e *entry) amend(step live.Step) {
	e.Kind, e.ID, e.Values, e.Points, e.Pause = step.Kind, step.ID, step.Values, step.Points, 0
}

func (e *entry) isPress() bool { return e.Kind == live.Click && len(e.Modifiers) == 0 }

// isBare reports a step that led to nothing that the script must wait for.
func (e *entry) isBare() bool {
	return e.addresses == nil && e.download == "" && e.dropOn == "" && !e.fetched
}

func isNamed(path, name string) bool { return filepath.Base(path) == name }

// append adds a step, in place of the one before it if that only led up to it.
func (r *Recorder) append(next entry) {
	end := len(r.entries) - 1
	if end < 0 {
		r.entries = append(r.entries, next)
		return
	}
	last := r.entries[end]
	switch {
	case next.Kind == live.SignIn: // The browser must know the login before the request that needs it.
		r.entries = append(r.entries[:end], next, last)
	case next.Kind == live.Upload && last.Kind == live.Upload && slices.EqualFunc(last.Values, next.Values, isNamed):
		// The page also tells of the files that the workbench has given it.
	case next.Kind == live.Upload && (last.isPress() || last.Kind == live.Press) && last.Target != "",
		next.Kind == live.Fill && last.isPress() && last.Target == next.Target && last.isBare():
		r.entries[end].amend(next.Step)
	case next.Kind == live.Answer: // An open dialog blocks every other command, so the waiting comes after it.
		next.fetched, next.addresses, r.entries[end].fetched, r.entries[end].addresses = last.fetched, last.addresses, false, nil
		r.entries = append(r.entries, next)
	case last.Kind == live.Leave && last.isBare() && next.Target != "":
		r.entries = r.entries[:end]
		r.append(next)
	default:
		r.entries = append(r.entries, next)
	}
}
