package agent

import (
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"

	"reel/browser/phrase"
	"reel/scripts/runs"
)

// Progress is how far a task has come, and all that another run needs to go on with it. It holds no approval.
type Progress struct {
	Task string `json:"task"` // with a {{NAME}} in place of each variable and password
	Plan Plan   `json:"plan"`
	// Variables are the names that placeholders may have.
	Variables []string `json:"variables,omitempty"`
	// Said is what the user has added since, with the questions that it answers.
	Said []string `json:"said,omitempty"`
	// Lines are the commands that succeeded, with lasting selectors.
	Lines []Line `json:"lines,omitempty"`
	Data  Table  `json:"data,omitzero"`
	URL   string `json:"url,omitempty"`
}

// Line is a command, or with no words a comment.
type Line struct {
	Words   []string `json:"words,omitempty"`
	Dir     string   `json:"dir,omitempty"` // where shell or serve ran
	Comment string   `json:"comment,omitempty"`
}

// ProgressAt is how far a stored run had come at one of its steps, or with 0 at its last.
func ProgressAt(run *runs.Run, number int) (progress Progress, err error) {
	if run.Task == "" {
		return progress, fmt.Errorf("%s is a run of a script, not of the agent", run.ID)
	}
	if number < 0 || number > len(run.Steps) {
		return progress, fmt.Errorf("the run has no step %d; it has %d", number, len(run.Steps))
	}
	for _, step := range slices.Backward(run.Steps) {
		if (number == 0 || step.Number <= number) && step.Remark != nil && step.Remark.Progress != nil {
			return progress, json.Unmarshal(step.Remark.Progress, &progress)
		}
	}
	return progress, errors.New("the run had no plan by then")
}

// Current is the index of the first step that has not ended, or -1.
func (p Plan) Current() int {
	return slices.IndexFunc(p.Steps, func(step Step) bool { return step.Status == "" })
}

// Label numbers a step as people see it: 2, or 2.1 for a sub-step of that.
func (p Plan) Label(index int) string {
	number, sub := 1, 1
	for _, step := range p.Steps[:index] {
		if sub++; !step.Added {
			number, sub = number+1, 1
		}
	}
	if p.Steps[index].Added {
		return fmt.Sprintf("%d.%d", number, sub)
	}
	return fmt.Sprint(number)
}

// Title is a step's number, action and target.
func (p Plan) Title(index int) string {
	return strings.TrimSpace(p.Label(index) + ". " + p.Steps[index].Action + " " + p.Steps[index].Target)
}

// String lists the sites and the steps.
func (p Plan) String() string {
	lines := []string{"Sites: " + strings.Join(p.Sites, ", ")}
	for i, step := range p.Steps {
		line := p.Title(i)
		for _, part := range [][2]string{{" -> ", step.Expect}, {"; constraint: ", step.Constraint}} {
			if part[1] != "" {
				line += part[0] + part[1]
			}
		}
		if step.Submits {
			line += " [submits]"
		}
		if step.Status != "" {
			line += " (" + string(step.Status) + ")"
		}
		lines = append(lines, line)
	}
	return strings.Join(lines, "\n")
}

// Answer is the last thing that the model reported.
func (p Progress) Answer() string {
	for _, step := range slices.Backward(p.Plan.Steps) {
		if step.Finding != "" {
			return step.Finding
		}
	}
	return ""
}

// Summary is one paragraph on what has been done and what is left.
func (p Progress) Summary() string {
	var counts []string
	for _, status := range []Status{Passed, Unchecked, Failed, Skipped, ""} {
		matching := slices.DeleteFunc(slices.Clone(p.Plan.Steps), func(step Step) bool { return step.Status != status })
		if status == "" {
			status = "to do"
		}
		if len(matching) > 0 {
			counts = append(counts, fmt.Sprintf("%d %s", len(matching), status))
		}
	}
	if counts == nil {
		return "There is no plan yet."
	}
	summary := "Steps: " + strings.Join(counts, ", ") + "."
	if rows := len(p.Data.Rows); rows > 0 {
		summary += fmt.Sprintf(" Rows of data: %d.", rows)
	}
	if next := p.Plan.Current(); next >= 0 {
		summary += " Next is step " + strings.TrimSuffix(p.Plan.Title(next), ".") + "."
	}
	return strings.TrimSpace(summary + " " + p.Answer())
}

func (p Progress) clone() Progress {
	p.Plan.Sites, p.Plan.Steps = append([]string{}, p.Plan.Sites...), append([]Step{}, p.Plan.Steps...)
	// These only grow, so a reader may share them.
	p.Said, p.Lines, p.Data = slices.Clip(p.Said), slices.Clip(p.Lines), Table{slices.Clip(p.Data.Columns), slices.Clip(p.Data.Rows)}
	return p
}

// maskedProse hides a password that stood in the task before any page had shown it to be one.
func (p Progress) maskedProse(mask func(string) string) Progress {
	p.Task, p.Plan, p.Said, p.Lines = mask(p.Task), p.Plan.mapText(mask), mapped(p.Said, mask), slices.Clone(p.Lines)
	for i, line := range p.Lines {
		p.Lines[i].Comment = mask(line.Comment)
	}
	return p
}

// reopened has a step that failed to do again.
func (p Progress) reopened() Progress {
	p = p.clone()
	p.Plan = p.Plan.mapText(phrase.OneLine)
	// A handoff could name a variable as a site, to have its value put in.
	p.Plan.Sites = slices.DeleteFunc(mapped(p.Plan.Sites, readSite), func(site string) bool { return site == "" })
	for i, step := range p.Plan.Steps {
		if step.Status == Failed {
			p.Plan.Steps[i].Status, p.Plan.Steps[i].Check, p.Plan.Steps[i].Finding = "", "", ""
		}
	}
	return p
}
