package shell

import (
	"context"
	"errors"
	"fmt"
	"time"
)

var errTimeLimit = errors.New("the time limit was reached")

// Outcome is how a run ended.
type Outcome string

// The outcomes of a run.
const (
	Passed   Outcome = "passed"
	Failed   Outcome = "failed"
	Stopped  Outcome = "stopped"
	TimedOut Outcome = "timeout"
)

// The exit statuses of runs that were ended from outside, as Ctrl-C and timeout(1) give them.
const (
	exitStopped  = 130
	exitTimedOut = 124
)

// Result describes a finished run.
type Result struct {
	Outcome  Outcome
	Exit     int // 0 only if it passed
	Duration time.Duration
	// Tail is the last few kilobytes that it printed, as plain text with secrets unmasked.
	Tail string
}

// String says how the run ended, such as "failed with exit status 1 after 0.4 s".
func (r Result) String() string {
	seconds := r.Duration.Seconds()
	switch r.Outcome {
	case Passed:
		return fmt.Sprintf("passed in %.1f s", seconds)
	case Stopped:
		return fmt.Sprintf("was stopped after %.1f s", seconds)
	case TimedOut:
		return fmt.Sprintf("reached the time limit after %.1f s (AGENT_BROWSER_TIMEOUT sets it)", seconds)
	default:
		return fmt.Sprintf("failed with exit status %d after %.1f s", r.Exit, seconds)
	}
}

// judge describes a run that has just ended with an exit status, or through ctx.
func judge(ctx context.Context, exit int, took time.Duration) Result {
	result := Result{Outcome: Failed, Exit: exit, Duration: took}
	switch {
	case errors.Is(context.Cause(ctx), errTimeLimit):
		result.Outcome, result.Exit = TimedOut, exitTimedOut
	case ctx.Err() != nil:
		result.Outcome, result.Exit = Stopped, exitStopped
	case exit == 0:
		result.Outcome = Passed
	}
	return result
}
