package suite

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"reel/scripts/runs"
)

// Status is the word on a script after all its attempts.
type Status string

// The statuses of a script.
const (
	Passed  Status = "passed"
	Flaky   Status = "flaky" // it passed on a retry
	Failed  Status = "failed"
	Stopped Status = "stopped"
	Skipped Status = "skipped" // the suite was stopped before its turn
	Running Status = "running"
)

var endings = []Status{Passed, Flaky, Failed, Stopped, Skipped}

// Attempt is one run of a script.
type Attempt struct {
	Run      string        `json:"run,omitempty"` // its id in runs.Home; none if it could not start
	Outcome  runs.Outcome  `json:"outcome"`
	Exit     int           `json:"exit"`
	Millis   int64         `json:"ms"`
	Failure  *runs.Failure `json:"failure,omitempty"`
	Output   string        `json:"output"`             // the end of what it printed
	Warnings []string      `json:"warnings,omitempty"` // of its commands, each once
}

// Result is how a script fared.
type Result struct {
	Script
	Status   Status    `json:"status"`
	Millis   int64     `json:"ms"`
	Attempts []Attempt `json:"attempts"`
}

func (r *Result) add(attempt Attempt) {
	r.Attempts, r.Millis = append(r.Attempts, attempt), r.Millis+attempt.Millis
	switch {
	case attempt.Outcome == runs.Passed && len(r.Attempts) == 1:
		r.Status = Passed
	case attempt.Outcome == runs.Passed:
		r.Status = Flaky
	case attempt.Outcome == runs.Stopped:
		r.Status = Stopped
	default:
		r.Status = Failed
	}
}

// Report is a whole suite, with its scripts in the order given.
type Report struct {
	Started time.Time
	Millis  int64
	Scripts []Result
}

// Count counts the scripts with any of the statuses.
func (r Report) Count(statuses ...Status) (count int) {
	for _, script := range r.Scripts {
		if slices.Contains(statuses, script.Status) {
			count++
		}
	}
	return count
}

// Passed reports whether every script passed in the end.
func (r Report) Passed() bool { return r.Count(Passed, Flaky) == len(r.Scripts) }

// String is a summary such as "3 passed, 1 failed in 2.4 s".
func (r Report) String() string {
	var counts []string
	for _, status := range endings {
		if count := r.Count(status); count > 0 || status == Passed {
			counts = append(counts, fmt.Sprint(count, " ", status))
		}
	}
	return strings.Join(counts, ", ") + " in " + seconds(r.Millis)
}

func seconds(millis int64) string { return fmt.Sprintf("%.1f s", float64(millis)/1000) }

// reason says where and why an attempt did not pass, in the form that editors and CI logs link.
func (a Attempt) reason(script string) string {
	message := fmt.Sprint("failed with exit status ", a.Exit)
	switch {
	case a.Outcome == runs.TimedOut:
		message = "reached the time limit, which --timeout sets"
	case a.Outcome == runs.Stopped:
		message = "was stopped"
	case a.Failure != nil && a.Failure.Message != "":
		message = strings.TrimSpace(a.Failure.Message)
	}
	if a.Failure != nil && a.Failure.Line > 0 {
		script = fmt.Sprint(script, ":", a.Failure.Line)
	}
	return script + ": " + message
}

// advice is what to do about a failure: the proposed change, if any, and where the evidence is.
func (a Attempt) advice() (text string) {
	if a.Failure != nil && a.Failure.Mend != nil {
		mend := a.Failure.Mend
		text = fmt.Sprintf("This change to line %d may mend it:\n- %s\n+ %s\n", mend.Line, mend.Before, mend.After)
	}
	if a.Run != "" {
		text += "Evidence: reel runs show " + a.Run + "\n"
	}
	return text
}
