package agent

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"

	"reel/browser/phrase"
	"reel/scripts/runs"
)

// decision is the model's reply in a turn.
type decision struct {
	Thought  string
	Commands []string
	Then     string
	Say      string
	Data     json.RawMessage
}

const decisionSchema = `{"type": "object", "required": ["thought", "commands", "then"], "additionalProperties": false, "properties": {
	"thought": {"type": "string"}, "commands": {"type": "array", "maxItems": 12, "items": {"type": "string"}},
	"then": {"enum": ["continue", "next", "skip", "ask", "fail"]}, "say": {"type": "string"},
	"data": {"type": "array", "items": {"type": "object", "additionalProperties": true}}}}`

const (
	mostCommands = 25 // in a turn
	retries      = 3  // of a step, after a command has failed
	mostRepeats  = 2  // of the same commands on the same page
)

// attempt is how the current step is going.
type attempt struct {
	begun, submits bool
	failures       int
	repeats        map[string]int
	pages          int    // that gave data
	passed, failed string // its last expectation; only a pass after the last action counts
	reminded       bool
}

// turn looks at the page, asks the model and does as it says. An error ends the run.
func (r *run) turn(ctx context.Context) error {
	turn, done := r.interruptible(ctx)
	defer done()
	if stopped, err := r.prepare(ctx); stopped || err != nil {
		return err
	}
	view := r.observe(turn)
	if key := view.url + view.captcha; view.captcha != "" && !r.captchas[key] {
		r.captchas[key] = true
		return r.pause(ctx, Captcha, "The page shows a CAPTCHA, which the agent never attempts: "+view.captcha, "Will you solve it in the preview, and then resume?")
	}
	heard := r.unanswered()
	d, err := consult(turn, r, runs.Thought, r.prompt(view, len(heard) > 0), (*decision).check)
	switch {
	case turn.Err() != nil:
		return context.Cause(ctx)
	case err != nil && r.options.Unattended:
		return err
	case err != nil:
		return r.pause(ctx, Stuck, err.Error(), "Shall the agent try again?")
	}
	r.memory.beginTurn(view, d.Thought)
	if d.Thought != "" {
		r.show(Entry{Kind: Reasoning, Text: d.Thought})
	}
	r.answer(heard, cmp.Or(d.Say, d.Thought, "Understood."))
	return r.follow(ctx, turn, d, view)
}

func (d *decision) check() (string, error) {
	isEnding := func(word string) bool {
		return slices.Contains([]string{"continue", "next", "skip", "ask", "fail"}, word)
	}
	d.Commands = slices.DeleteFunc(d.Commands, isEnding) // Small models repeat it there.
	switch d.Then = strings.ToLower(d.Then); {
	case !isEnding(d.Then):
		return "", errors.New(`"then" must be continue, next, skip, ask or fail`)
	case len(d.Commands) > mostCommands:
		return "", fmt.Errorf("a turn has at most %d commands", mostCommands)
	}
	return d.Thought, nil
}

// prepare sees to all that must come before a turn, and reports whether it stopped for a pause.
func (r *run) prepare(ctx context.Context) (paused bool, err error) {
	plan := r.progress().Plan
	if current := plan.Current(); !r.attempt.begun {
		r.attempt = attempt{begun: true, submits: plan.Steps[current].Submits, repeats: map[string]int{}}
		r.show(Entry{Kind: Heading, Text: plan.Title(current)})
		// A step that another run began has its heading.
		if !slices.ContainsFunc(r.progress().Lines, func(line Line) bool { return line.Comment == plan.Title(current) }) {
			r.addLine(Line{Comment: plan.Title(current)})
		}
		if err := r.moveFence(ctx); err != nil {
			return false, err
		}
	}
	if r.update(func(*State) { paused, r.pausing = r.pausing, false }); paused {
		return true, r.pause(ctx, Paused, "You have paused the agent.", "What should it do differently?")
	}
	if _, _, err := r.settleHolds(ctx); err != nil {
		return false, err
	}
	return false, r.mindLimits(ctx)
}

func (r *run) follow(ctx, turn context.Context, d decision, view view) error {
	key := fingerprint(view.url, withoutRefs(view.page), d.Commands)
	if r.attempt.repeats[key]++; r.attempt.repeats[key] > mostRepeats {
		return r.pause(ctx, Stuck, "The agent keeps doing the same on the same page: "+cmp.Or(strings.Join(d.Commands, "; "), "nothing"), "What should it do instead?")
	}
	if err := r.collect(d.Data, view); err != nil {
		r.report("data", "", err)
		return r.stumble(ctx)
	}
	if limit := r.options.Limits.Pages; r.attempt.pages >= limit && d.Then == "continue" {
		r.conclude(Unchecked, "", fmt.Sprintf("Stopped at the limit of %d pages; there may be more.", limit))
		return nil
	}
	for _, text := range d.Commands {
		if turn.Err() != nil {
			break
		}
		if done, err := r.performText(ctx, turn, text); err != nil {
			return err
		} else if !done && turn.Err() == nil {
			return r.stumble(ctx)
		}
	}
	if turn.Err() != nil || !r.attempt.begun { // It was interrupted, or a sub-step comes first.
		return context.Cause(ctx)
	}
	switch d.Then {
	case "next":
		r.keepDownloads(turn)
		return r.judgeStep(ctx, d.Say)
	case "skip":
		r.conclude(Skipped, "", d.Say)
	case "ask":
		return r.pause(ctx, Unsure, cmp.Or(d.Thought, "The agent is unsure."), cmp.Or(d.Say, "What should it do?"))
	case "fail":
		return r.fail(cmp.Or(d.Say, d.Thought))
	}
	return nil
}

func (r *run) stumble(ctx context.Context) error {
	if r.attempt.failures++; r.attempt.failures <= retries {
		return nil
	}
	return r.pause(ctx, Stuck, fmt.Sprintf("The step has gone wrong %d times, last with: %s", r.attempt.failures, phrase.Shorten(r.memory.lastError, 500)), "How should the agent go on?")
}

// judgeStep ends a step that the model takes for done, as its expectations say.
func (r *run) judgeStep(ctx context.Context, finding string) error {
	plan := r.progress().Plan
	if check := plan.Steps[plan.Current()].Expect; r.isExpectation(check) {
		if done, err := r.performText(ctx, ctx, check); err != nil {
			return err
		} else if !done {
			return r.stumble(ctx)
		}
	}
	isLast := plan.Current() == len(plan.Steps)-1
	switch a := &r.attempt; {
	case a.passed != "":
		r.conclude(Passed, a.passed, finding)
	case !a.reminded && (a.failed != "" || isLast):
		a.reminded, r.memory.advice = true, `Nothing has proved this step. Add an expect command that does, and repeat "say"; or "fail".`
	case a.failed != "":
		return r.fail("Its expectation did not hold: " + a.failed)
	default:
		r.conclude(Unchecked, "", finding)
	}
	return nil
}

func (r *run) fail(reason string) error {
	plan := r.progress().Plan
	r.conclude(Failed, r.attempt.failed, reason)
	return fmt.Errorf("step %s failed: %s", plan.Label(plan.Current()), reason)
}

func (r *run) conclude(status Status, check, finding string) {
	var text string
	finding = r.variables.expandPlain(finding)
	r.update(func(s *State) {
		step := &s.Plan.Steps[s.Plan.Current()]
		text = fmt.Sprintf("Step %s: %s", s.Plan.Label(s.Plan.Current()), status)
		step.Status, step.Check, step.Finding = status, check, finding
	})
	r.attempt = attempt{}
	remark := r.newRemark(runs.Judged, text)
	if remark.Answer = strings.TrimSpace(check + "\n" + finding); status == Failed {
		remark.Problem = cmp.Or(finding, text)
	}
	r.milestone(remark)
	r.show(Entry{Kind: Verdict, Text: text, Detail: finding, Failed: status == Failed})
}
