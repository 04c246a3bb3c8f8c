package report

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"reel/scripts/runs"
)

// detail is one labelled part of a step or a run. Every format shows the same ones, and takes their text as text.
type detail struct{ label, text string }

func filled(details ...detail) []detail {
	return slices.DeleteFunc(details, func(d detail) bool { return strings.TrimSpace(d.text) == "" })
}

// headline says how a run went.
func (e evidence) headline() string {
	took := duration(float64(e.Millis))
	if e.Task != "" {
		took += " · " + e.cost()
	}
	return fmt.Sprintf("%s · %s · %s · run %s", e.Outcome, took, moment(e.Started), e.ID)
}

// conclusion is what a reader wants to know first.
func (e evidence) conclusion() []detail {
	if e.Task != "" {
		return e.agentConclusion()
	}
	f := e.finding()
	details := []detail{{"Address", f.address}, {"Expected", f.expected}, {"Found", f.found}}
	if e.Failure != nil && e.Failure.Mend != nil {
		mend := e.Failure.Mend
		details = append(details, detail{fmt.Sprintf("Proposed change to line %d", mend.Line), "- " + mend.Before + "\n+ " + mend.After})
	}
	return filled(details...)
}

// facts says how a step went.
func (e evidence) facts(step runs.Step) string {
	facts := status(step)
	if step.Line != 0 {
		facts += " · line " + strconv.Itoa(step.Line)
	}
	facts += " · at " + duration(float64(step.Time-e.Started))
	if step.Done && (step.Remark == nil || step.Millis > 0) {
		facts += " · took " + duration(step.Millis)
	}
	if step.Remark != nil && step.Remark.Prompt != "" {
		facts += " · tokens: " + step.Remark.Tokens.String()
	}
	return facts
}

func (e evidence) details(step runs.Step) []detail {
	var review, session, target string
	if step.Review != nil {
		review = reviewText(*step.Review)
	}
	if e.severalSessions {
		session = step.Session
	}
	if step.Target != nil {
		target = step.Target.Selector
	}
	return append(said(step), filled(
		detail{"Review", review}, detail{"Error", step.Error}, detail{"Output", step.Output},
		detail{"Warnings", strings.Join(step.Warnings, "\n")}, detail{"Address", step.URL},
		detail{"Session", session}, detail{"Target", target}, detail{"Page changes", changes(step)}, detail{"Console", console(step)},
		detail{"Requests", requests(step)}, detail{"Downloads", files(step.Downloads)}, detail{"Files", files(step.Kept)},
	)...)
}

func reviewText(review runs.Review) string {
	if review.Verdict == "" || review.Note == "" {
		return string(review.Verdict) + review.Note
	}
	return string(review.Verdict) + ": " + review.Note
}

func changes(step runs.Step) string {
	var lines []string
	for _, change := range step.Changes {
		for _, text := range change.Removed {
			lines = append(lines, "- "+text)
		}
		for _, text := range change.Added {
			lines = append(lines, "+ "+text)
		}
		if change.More > 0 {
			lines = append(lines, fmt.Sprintf("and %d more", change.More))
		}
	}
	return strings.Join(lines, "\n")
}

func console(step runs.Step) string {
	var lines []string
	for _, line := range step.Console {
		lines = append(lines, strings.TrimSpace(fmt.Sprintf("[%s] %s  %s", line.Level, line.Text, line.Source)))
	}
	return strings.Join(lines, "\n")
}

func requests(step runs.Step) string {
	var lines []string
	for _, request := range step.Requests {
		answer := cmp.Or(request.Failure, "no answer")
		if request.Status != 0 {
			answer = strings.TrimSpace(strconv.Itoa(request.Status) + " " + request.Failure)
		}
		lines = append(lines, fmt.Sprintf("%s %s %s (%s, %d bytes)", answer, request.Method, request.URL, duration(float64(request.Millis)), request.Bytes))
	}
	return strings.Join(lines, "\n")
}

func files(all []runs.Kept) string {
	var lines []string
	for _, file := range all {
		lines = append(lines, fmt.Sprintf("%s (%s)", file.Name, cmp.Or(file.Problem, fmt.Sprintf("%d bytes", file.Bytes))))
	}
	return strings.Join(lines, "\n")
}
