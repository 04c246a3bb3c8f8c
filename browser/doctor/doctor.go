// Package doctor checks an installation, and names each problem's cure.
package doctor

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"reel/browser/command"
)

// Status is how a check came out. Only Fail makes the exit status 1.
type Status string

// The statuses, spelled as agent-browser's JSON does.
const (
	Pass Status = "pass"
	Info Status = "info"
	Warn Status = "warn"
	Fail Status = "fail"
)

// Finding is one line of the report.
type Finding struct {
	Category string `json:"category"`
	Status   Status `json:"status"`
	Message  string `json:"message"`
	Fix      string `json:"fix,omitempty"`

	repair func() error // what --fix does, if it can
}

// Visit is one run of the doctor.
type Visit struct {
	*command.Call
	Options
}

// Options are the command's flags.
type Options struct {
	Quick   bool `flag:"--quick" help:"Do not start the browser"`
	Offline bool `flag:"--offline" help:"Do not call the model's endpoint"`
	Fix     bool `flag:"--fix" help:"Also get a missing browser, make REEL_HOME private, and end a daemon that cannot be used"`
}

// Check looks at one thing.
type Check struct {
	Category string
	Run      func(context.Context, Visit) []Finding
}

// Found is the answer of a check that has one thing to say.
func Found(status Status, message, fix string) []Finding {
	return []Finding{{Status: status, Message: message, Fix: fix}}
}

func repairable(status Status, message, fix string, repair func() error) []Finding {
	return []Finding{{Status: status, Message: message, Fix: fix + ", or run `reel doctor --fix`", repair: repair}}
}

// Command is `reel doctor`, with the checks that upper floors add.
func Command(version string, more ...Check) *command.Command {
	checks := slices.Concat([]Check{
		{"settings", checkSettings}, {"home", checkHome}, {"space", checkSpace}, {"daemon", checkDaemons}, {"browser", checkBrowser},
		{"bash", checkBash}, {"ffmpeg", checkFFmpeg}, {"path", checkPath}, {"link", checkLink},
	}, more)
	return command.Define(command.Spec{
		Name: "doctor", Summary: "Check the installation, and name each problem's cure", Needs: command.Nothing, AnySettings: true,
	}, func(ctx context.Context, c *command.Call, options Options) (command.Result, error) {
		r := report{Version: version, Summary: map[Status]int{Pass: 0, Warn: 0, Fail: 0}, Fixed: []string{}}
		for _, check := range checks {
			r.examine(ctx, check, Visit{c, options})
		}
		r.Success = r.Summary[Fail] == 0
		return command.Result{Text: r.text(), Data: r, Bare: true, Failed: !r.Success}, context.Cause(ctx)
	})
}

type report struct {
	Success bool           `json:"success"`
	Version string         `json:"version"`
	Summary map[Status]int `json:"summary"`
	Checks  []Finding      `json:"checks"`
	Fixed   []string       `json:"fixed"`
}

// examine looks again after a repair, so that the report tells what is true now.
func (r *report) examine(ctx context.Context, check Check, v Visit) {
	findings := check.Run(ctx, v)
	if v.Fix && slices.ContainsFunc(findings, func(f Finding) bool { return f.repair != nil }) {
		for _, f := range findings {
			if f.repair == nil {
				continue
			}
			if err := f.repair(); err != nil {
				v.Warn("could not fix this: %s: %v", f.Message, err)
			} else {
				r.Fixed = append(r.Fixed, f.Message)
			}
		}
		findings = check.Run(ctx, v)
	}
	for _, f := range findings {
		f.Category = check.Category
		if r.Checks = append(r.Checks, f); f.Status != Info {
			r.Summary[f.Status]++
		}
	}
}

func (r *report) text() string {
	const indent = "\n            "
	signs := map[Status]string{Pass: "✓", Info: "-", Warn: "⚠", Fail: "✗"}
	lines := []string{"reel " + r.Version, ""}
	for _, f := range r.Checks {
		text := f.Message
		if f.Fix != "" {
			text += "\n→ " + f.Fix
		}
		lines = append(lines, fmt.Sprintf("%s %-9s %s", signs[f.Status], f.Category, strings.ReplaceAll(text, "\n", indent)))
	}
	lines = append(lines, "")
	for _, fixed := range r.Fixed {
		lines = append(lines, "Fixed: "+fixed)
	}
	return strings.Join(append(lines, fmt.Sprintf("Problems: %d. Warnings: %d.", r.Summary[Fail], r.Summary[Warn])), "\n")
}
