package writer

import (
	"fmt"
	"strings"

	"reel/browser/secret"
	"reel/scripts/runs"
)

// FixInstruction asks to mend the request's failure.
const FixInstruction = "The script failed. Change as little as makes it do what it was meant to. Do not remove or weaken a check."

// Failure is what last went wrong.
type Failure struct {
	Text string // of any length; its end matters most
	Line int    // of the request's script, if known
	URL  string // of the page that it happened on, if known
}

func (f Failure) isOn(page Page) bool {
	start, _, masked := strings.Cut(f.URL, secret.Hidden)
	return f.URL == "" || f.URL == page.URL || masked && strings.HasPrefix(page.URL, start)
}

// FailureOf tells how a kept run of a script failed. The script may have changed since.
func FailureOf(run *runs.Run, script string) Failure {
	failure := Failure{Text: strings.TrimSpace(run.Output) + "\n"}
	if run.Failure == nil {
		return failure
	}
	if run.Digest == runs.Digest(script) {
		failure.Line = run.Failure.Line
	}
	if len(run.Steps) > 0 {
		last := run.Steps[len(run.Steps)-1]
		failure.URL = last.URL
		for _, line := range last.Console {
			if line.Level == "error" {
				failure.Text += "Console: " + line.Text + "\n"
			}
		}
		failure.Text += fmt.Sprintf("Last command: reel %s\n", strings.Join(last.Args, " "))
	}
	failure.Text += run.Failure.Message
	return failure
}

// aroundFailure selects the line that failed, and those that led to it.
func (r Request) aroundFailure() Request {
	const above, below = 5, 2
	lines := splitAfterLines(r.original())
	to := min(len(lines), r.Failure.Line+below)
	from := min(to, max(0, r.Failure.Line-1-above))
	r.Before, r.Selected, r.After = strings.Join(lines[:from], ""), strings.Join(lines[from:to], ""), strings.Join(lines[to:], "")
	return r
}
