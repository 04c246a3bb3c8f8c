package report

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"reel/browser/phrase"
	"reel/scripts/runs"
)

// remarkLine names a step of the agent's own.
func remarkLine(remark runs.Remark) string {
	text := phrase.Shorten(phrase.OneLine(cmp.Or(remark.Text, remark.Problem)), 100)
	if remark.Kind == runs.Planned && remark.Problem == "" {
		text = strings.ToLower(cmp.Or(remark.Answer, "proposed"))
	}
	return string(remark.Kind) + ": " + text
}

// remarkStatus has only a step of the plan pass, and only if an expectation says so.
func remarkStatus(remark runs.Remark) string {
	switch {
	case remark.Problem != "":
		return "failed"
	case remark.Kind == runs.Judged && strings.HasSuffix(remark.Text, ": passed"):
		return "passed"
	}
	return "agent"
}

// said is the rest of a remark, beside its line.
func said(step runs.Step) []detail {
	r := step.Remark
	if r == nil {
		return nil
	}
	var text string
	if line := remarkLine(*r); !strings.HasSuffix(line, phrase.OneLine(r.Text)) || r.Kind == runs.Tool && !strings.HasSuffix(line, r.Text) {
		text = r.Text
	}
	if r.Kind == runs.Planned {
		return filled(detail{"Plan", text})
	}
	label := cmp.Or(map[runs.RemarkKind]string{runs.Tool: "Output", runs.Judged: "Result"}[r.Kind], "Answer")
	return filled(detail{"In full", text}, detail{label, r.Answer})
}

// exchange is what the model was sent and replied, which is too long to show unasked.
func exchange(step runs.Step) []detail {
	r := cmp.Or(step.Remark, &runs.Remark{})
	return filled(detail{"System prompt", r.System}, detail{"Prompt", r.Prompt}, detail{"Reasoning", r.Reasoning}, detail{"Reply", r.Reply})
}

// cost says what a run of the agent used.
func (e evidence) cost() string {
	var sum runs.Tokens
	turns := 0
	for _, step := range e.Steps {
		if r := step.Remark; r != nil && r.Prompt != "" {
			turns++
			sum = sum.Plus(r.Tokens)
		}
	}
	return fmt.Sprintf("turns: %d · tokens: %s", turns, sum)
}

func (e evidence) agentConclusion() []detail {
	var origin, open string
	if e.Foreign {
		origin = "A handoff, whose sender may have written any of it."
	}
	if e.Outcome == runs.HandedOff || e.Outcome == runs.Unchecked {
		open = e.ending()
	}
	label := map[runs.Outcome]string{runs.HandedOff: "Handed off", runs.Unchecked: "Unchecked"}[e.Outcome]
	details := []detail{{"Task", e.Task}, {"Model", e.Model}, {"Goes on from", e.From}, {"Comes from", origin}, {"Summary", e.Output}, {label, open}}
	if f := e.finding(); f.step != 0 || open == "" && e.Outcome != runs.Passed {
		details = append(details, detail{"Address", f.address}, detail{"Expected", f.expected}, detail{"Found", f.found})
	}
	return filled(details...)
}

// agentFault is the step that ended a failed run: the plan's step, or the expectation that failed just before it.
func (e evidence) agentFault() *runs.Step {
	var fault *runs.Step
	for _, step := range slices.Backward(e.Steps) {
		switch r := step.Remark; {
		case r == nil && fault != nil && step.Exit != 0 && strings.HasPrefix(commandOf(step), "expect"):
			return &step
		case r == nil || r.Kind == runs.Judged && r.Problem == "":
			return fault
		case fault == nil && r.Problem != "":
			fault = &step
		}
	}
	return fault
}

// outputDetail is what a script printed. The agent's summary is in the conclusion.
func (e evidence) outputDetail() []detail {
	if e.Task != "" {
		return nil
	}
	return filled(detail{"Script output", e.Output})
}
