// Package runs keeps the evidence of each run: a folder with one append-only log, and the pictures that it names.
package runs

import (
	"fmt"

	"reel/browser/live"
	"reel/scripts/shell"
)

// Outcome is how a run ended, or that it has not.
type Outcome string

// The outcomes of a run.
const (
	Passed           = Outcome(shell.Passed)
	Failed           = Outcome(shell.Failed)
	Stopped          = Outcome(shell.Stopped)
	TimedOut         = Outcome(shell.TimedOut)
	Running  Outcome = "running"
	Killed   Outcome = "killed" // its keeper ended before it did
	// Only the agent's runs end in these ways.
	Unchecked Outcome = "unchecked" // it finished, but no expectation passed after its last action
	HandedOff Outcome = "handoff"
	// Unreadable is what a list says of a run that a newer Reel wrote.
	Unreadable Outcome = "unreadable"
)

// Summary is a run without its steps. Times are Unix milliseconds.
type Summary struct {
	ID string `json:"id"`
	Start
	Started   int64    `json:"started"`
	Millis    int64    `json:"ms"`
	Outcome   Outcome  `json:"outcome"`
	Exit      int      `json:"exit"`
	Failure   *Failure `json:"failure,omitempty"`
	Annotated bool     `json:"annotated"`
}

// Start says what ran. The script's text is not kept, since a line that never ran may hold a password.
type Start struct {
	Version int    `json:"version"`
	Name    string `json:"name"`
	Path    string `json:"path"`             // absolute
	Digest  string `json:"digest,omitempty"` // of the script's text; see Digest
	// A run of the agent has these in place of Path and Digest, and is named after its task.
	Task  string `json:"task,omitempty"`
	Model string `json:"model,omitempty"`
	From  string `json:"from,omitempty"` // the id of the run that this one goes on from
	// Foreign marks a run that came in a handoff, or goes on from one that did.
	Foreign bool `json:"foreign,omitempty"`
}

// Failure is why a run failed.
type Failure struct {
	Line    int    `json:"line,omitempty"`
	Message string `json:"message"`
	Mend    *Mend  `json:"mend,omitempty"`
}

// Mend is a proposed change to one line of the script. Nothing applies it but the user.
type Mend struct {
	Line   int    `json:"line"`
	Before string `json:"before"` // the whole line, with secrets masked
	After  string `json:"after"`
	// Old and New are the two bash words, so that an editor can swap them in the line as it really is.
	Old string `json:"old"`
	New string `json:"new"`
}

// Run is a log as people read it: by steps.
type Run struct {
	Summary
	Steps    []Step    `json:"steps"`
	Pictures []Picture `json:"pictures"` // in the order of time
	Output   string    `json:"output"`   // the end of what the script printed
}

// Step finds a step by its number.
func (run *Run) Step(number int) (Step, error) {
	if number < 1 || number > len(run.Steps) {
		return Step{}, fmt.Errorf("the run has no step %d; it has %d", number, len(run.Steps))
	}
	return run.Steps[number-1], nil
}

// Step is one command, and all that happened from its start until the next.
type Step struct {
	Number int `json:"number"` // from 1
	// Event.Done is false for a step that was under way when the log ends. Its Sighting has the line, URL and target.
	live.Event
	// Before and After name the pictures of the page as the step found it, and as it left it. Quick steps share them.
	Before    string         `json:"before,omitempty"`
	After     string         `json:"after,omitempty"`
	Changes   []live.Change  `json:"changes"`
	Console   []live.Line    `json:"console"`
	Requests  []live.Request `json:"requests"`
	Downloads []Kept         `json:"downloads"`
	Kept      []Kept         `json:"kept"` // copies of Sighting.Files
	Review    *Review        `json:"review,omitempty"`
	// Remark makes it a step of the agent's own. Its Event then has a time, a session, and the kind as Args.
	Remark *Remark `json:"remark,omitempty"`
}

// Picture is a frame of a session's current tab. Width and Height are in the pixels of a target's box.
type Picture struct {
	Time      int64   `json:"time"`
	File      string  `json:"file"` // see Store.File
	Session   string  `json:"session"`
	Width     float64 `json:"width"`
	Height    float64 `json:"height"`
	live.View `json:"view,omitzero"`
}

// Kept is a file that a step downloaded, wrote or compared with.
type Kept struct {
	Step    uint64        `json:"step,omitempty"` // the id of its command
	ID      string        `json:"id,omitempty"`   // of a download
	Role    live.FileRole `json:"role"`           // or Downloaded
	Name    string        `json:"name"`
	Origin  string        `json:"origin"`         // where it was at the time
	File    string        `json:"file,omitempty"` // the run's copy, see Store.File; empty if it has none
	Bytes   int64         `json:"bytes"`
	Problem string        `json:"problem,omitempty"`
}

// Downloaded is the role of a file that the page saved.
const Downloaded live.FileRole = "download"

// Verdict is a reviewer's word on a step.
type Verdict string

// The verdicts. An empty one, with no note, takes a review back.
const (
	Approved  Verdict = "approved"
	Flagged   Verdict = "flagged"
	Incorrect Verdict = "incorrect"
)

// Review is a person's mark on a step. The latest counts.
type Review struct {
	Step    int     `json:"step"` // its Number
	Verdict Verdict `json:"verdict"`
	Note    string  `json:"note"`
	Foreign bool    `json:"foreign,omitempty"` // it came in a handoff
}
