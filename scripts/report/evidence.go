// Package report turns a run into something to hand on: a page that opens offline, or a Markdown bug report.
package report

import (
	"bytes"
	"cmp"
	"fmt"
	"image"
	"os"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"

	"reel/browser/command"
	"reel/browser/commands"
	"reel/browser/live"
	"reel/scripts/quote"
	"reel/scripts/runs"
)

// evidence is a run with the way to its files.
type evidence struct {
	*runs.Run
	store           runs.Store
	severalSessions bool
}

func load(store runs.Store, id string) (evidence, error) {
	run, err := store.Read(id)
	several := slices.ContainsFunc(run.Steps, func(step runs.Step) bool { return step.Session != run.Steps[0].Session })
	return evidence{run, store, several}, err
}

// shot is a picture of a step.
type shot struct {
	file    string
	caption string
	suffix  string    // tells the files of one step apart
	target  []float64 // x, y, width and height as shares of the picture; nil for none
}

var table = sync.OnceValue(func() *command.Table { return commands.Table() })

// shots lists a step's pictures.
func (e evidence) shots(step runs.Step) (shots []shot) {
	if r := step.Remark; r != nil && r.Kind != runs.Checkpoint && r.Kind != runs.Ended { // The commands around it show the page.
		return nil
	}
	after := shot{file: step.After, caption: "After the step"}
	if marked := e.targetShot(step); marked.file == after.file {
		after.target = marked.target
	} else if marked.file != "" {
		shots = append(shots, marked)
	}
	// A visual check that failed has its own, sharper picture of that moment.
	if after.file != "" && !slices.ContainsFunc(step.Kept, func(kept runs.Kept) bool { return kept.Role == live.Actual && kept.File != "" }) {
		shots = append(shots, after)
	}
	for i, kept := range step.Kept {
		if kept.File != "" {
			suffix := "_" + slug(string(kept.Role))
			if slices.ContainsFunc(step.Kept[:i], func(other runs.Kept) bool { return other.Role == kept.Role }) {
				suffix += "_" + strconv.Itoa(i+1)
			}
			shots = append(shots, shot{file: kept.File, caption: string(kept.Role) + ": " + kept.Name, suffix: suffix})
		}
	}
	return shots
}

func (e evidence) targetShot(step runs.Step) shot {
	a := e.Action(step)
	if a == nil {
		return shot{}
	}
	return shot{a.File, "The target", "_target", []float64{a.Box[0] / a.Width, a.Box[1] / a.Height, a.Box[2] / a.Width, a.Box[3] / a.Height}}
}

// bitmap is a file that has been seen to be a picture.
type bitmap struct {
	data   []byte
	format string
	image.Config
}

func (e evidence) bitmap(file string) (b bitmap, err error) {
	path, err := e.store.File(e.ID, file)
	if err == nil {
		b.data, err = os.ReadFile(path)
	}
	if err == nil {
		b.Config, b.format, err = image.DecodeConfig(bytes.NewReader(b.data))
	}
	return b, err
}

// commandOf names a step's command, whatever options precede it.
func commandOf(step runs.Step) string {
	if step.Remark != nil {
		return string(step.Remark.Kind)
	}
	line, _ := table().Parse(step.Args)
	return line.Topic
}

func slug(text string) string {
	words := strings.FieldsFunc(text, func(r rune) bool { return (r < 'a' || r > 'z') && (r < '0' || r > '9') })
	return cmp.Or(strings.Join(words, "_"), "command")
}

// finding is what a bug report is about.
type finding struct {
	step                     int // 0 if no step is at fault
	address, expected, found string
}

// finding is the run's failure, or else the first step that a person objected to.
func (e evidence) finding() finding {
	f := finding{expected: "The script passes.", found: e.ending()}
	if e.Task != "" {
		f.expected = "The agent finishes the task."
	}
	step := e.stepAtFault()
	for _, passed := range e.Steps {
		if step == nil || passed.Number <= step.Number {
			f.address = cmp.Or(passed.URL, f.address)
		}
	}
	if step == nil {
		return f
	}
	if f.step = step.Number; step.Remark == nil {
		f.expected = "This succeeds: " + commandLine(*step)
	}
	_, comparison, _ := strings.Cut(step.Error, "\n  expected: ")
	expected, found, compared := strings.Cut(comparison, "\n  found:")
	switch {
	case !e.wentWrong():
		f.expected, f.found = "This does what it should: "+commandLine(*step), reviewText(*step.Review)
	case compared:
		f.expected, f.found = expected, strings.TrimSpace(found)
	case e.Outcome == runs.Failed:
		f.found = cmp.Or(step.Error, step.Output, f.found)
	}
	return f
}

// wentWrong is false for the agent's runs that a person ended, or that a person must go on with.
func (e evidence) wentWrong() bool {
	return e.Outcome != runs.Passed && (e.Task == "" || e.Outcome == runs.Failed)
}

func (e evidence) stepAtFault() *runs.Step {
	if e.wentWrong() && e.Task != "" {
		return e.agentFault()
	}
	if !e.wentWrong() {
		for _, step := range e.Steps {
			if step.Review != nil && (step.Review.Verdict == runs.Flagged || step.Review.Verdict == runs.Incorrect) {
				return &step
			}
		}
		return nil
	}
	for _, step := range slices.Backward(e.Steps) {
		// A script may have expected an earlier step to fail, and may clean up after the one that ended it.
		blamed := step.Number == len(e.Steps)
		if e.Failure != nil && e.Failure.Line != 0 && step.Line != 0 {
			blamed = step.Line == e.Failure.Line
		}
		if blamed && (step.Exit != 0 || !step.Done) {
			return &step
		}
	}
	return nil
}

func (e evidence) ending() string {
	if e.Failure != nil {
		return e.Failure.Message
	}
	return cmp.Or(map[runs.Outcome]string{
		runs.Passed: "It passed.", runs.Running: "It is still running.", runs.Stopped: "It was stopped.",
		runs.TimedOut: "It ran out of time.", runs.Killed: "It was killed.",
		runs.Unchecked: "It finished, but no expectation passed after its last action.", runs.HandedOff: "Somebody else is to go on with it.",
	}[e.Outcome], fmt.Sprintf("It ended with exit status %d.", e.Exit))
}

func commandLine(step runs.Step) string {
	if step.Remark != nil {
		return remarkLine(*step.Remark)
	}
	return quote.Line(step.Args)
}

func status(step runs.Step) string {
	switch {
	case step.Remark != nil:
		return remarkStatus(*step.Remark)
	case !step.Done:
		return "unfinished"
	case step.Exit != 0:
		return "failed"
	}
	return "passed"
}

func duration(millis float64) string {
	if millis < 1000 {
		return fmt.Sprintf("%.0f ms", millis)
	}
	return fmt.Sprintf("%.1f s", millis/1000)
}

func moment(millis int64) string { return time.UnixMilli(millis).Format("2006-01-02 15:04:05 MST") }
