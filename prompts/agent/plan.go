package agent

import (
	"context"
	_ "embed"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"sync"

	"reel/browser/fence"
	"reel/browser/phrase"
	"reel/prompts/model"
	"reel/scripts/runs"
)

//go:embed plan.txt
var planSystem string

const planSchema = `{"type": "object", "required": ["sites", "steps"], "additionalProperties": false, "properties": {
	"sites": {"type": "array", "maxItems": 10, "items": {"type": "string"}},
	"steps": {"type": "array", "minItems": 1, "maxItems": 20, "items": {
		"type": "object", "required": ["action", "target", "expect", "submits"], "additionalProperties": false, "properties": {
			"action": {"type": "string"}, "target": {"type": "string"}, "expect": {"type": "string"}, "submits": {"type": "boolean"}}}}}}`

const mostSteps = 50

// agree proposes plans until the user approves one.
func (r *run) agree(ctx context.Context) error {
	for needsPlan := r.options.From == nil; ; needsPlan = true {
		for needsPlan {
			thinking, done := r.interruptible(ctx)
			err := r.propose(thinking)
			if needsPlan = thinking.Err() != nil; ctx.Err() != nil || err != nil && !needsPlan {
				done()
				return err
			}
			done()
		}
		r.update(func(s *State) { s.Phase = InReview })
		reply, err := r.await(ctx)
		if err != nil {
			return err
		}
		if reply.plan != nil {
			r.update(func(s *State) { s.Plan = *reply.plan })
			r.approvedSites = slices.Clone(reply.plan.Sites)
			remark := r.newRemark(runs.Planned, reply.plan.String())
			remark.Answer = "Approved"
			r.milestone(remark)
			return nil
		}
		if err := r.Interject(reply.Text); err != nil {
			return err
		}
	}
}

func (r *run) propose(ctx context.Context) error {
	heard := r.unanswered()
	progress := r.progress()
	message := r.briefing(progress)
	if progress.URL != "" {
		message += "The browser is already at " + progress.URL + "\n\n"
	}
	if len(progress.Plan.Steps) > 0 {
		message += "The user wants this plan changed. Plan only what has not been done.\n" + progress.Plan.String() + "\n\n"
	}
	plan, err := consult(ctx, r, runs.Planned, model.Prompt{System: planSystem, User: message + "Reply with the plan.", Schema: []byte(planSchema)},
		func(plan *Plan) (text string, err error) {
			// What a model calls a site may be none, such as "the shop", or be copied from the prompt's examples.
			plan.Sites = slices.DeleteFunc(plan.Sites, func(given string) bool {
				site := readSite(r.variables.expandPlain(given))
				return site == "" || strings.HasSuffix(site, ".example") && !strings.Contains(message, site)
			})
			plan.Sites = append(sitesIn(r.variables.expandPlain(progress.Task+" "+progress.URL)), plan.Sites...)
			for i, step := range plan.Steps {
				plan.Steps[i] = Step{Action: step.Action, Target: step.Target, Expect: step.Expect, Submits: step.Submits}
			}
			*plan, err = r.tidy(*plan, progress.Plan)
			return plan.String(), err
		})
	if err != nil {
		return err
	}
	r.update(func(s *State) { s.Plan = plan })
	r.answer(heard, "Here is a new plan.")
	return nil
}

// tidy checks a plan, and puts the steps that have ended in an earlier one before the rest of it.
func (a *Agent) tidy(plan, earlier Plan) (Plan, error) {
	tidy := Plan{Sites: []string{}, Steps: slices.DeleteFunc(slices.Clone(earlier.Steps), func(step Step) bool { return step.Status == "" })}
	for _, given := range plan.Sites {
		switch site := readSite(a.variables.expandPlain(given)); {
		case site == "" && strings.TrimSpace(given) != "":
			return tidy, notASite(given)
		case site != "" && !slices.Contains(tidy.Sites, site):
			tidy.Sites = append(tidy.Sites, site)
		}
	}
	for i, step := range plan.mapText(phrase.OneLine).Steps {
		if step.Action == "" {
			return tidy, fmt.Errorf("step %d has no action", i+1)
		}
		if step.Status == "" {
			step.Check, step.Finding = "", ""
			tidy.Steps = append(tidy.Steps, step)
		}
	}
	if tidy.Current() < 0 || len(tidy.Steps)-tidy.Current() > mostSteps {
		return tidy, fmt.Errorf("a plan has from 1 to %d steps to do", mostSteps)
	}
	return tidy, nil
}

func (p Plan) mapText(change func(string) string) Plan {
	p.Steps = slices.Clone(p.Steps)
	for i := range p.Steps {
		step := &p.Steps[i]
		step.Action, step.Target, step.Expect, step.Constraint = change(step.Action), change(step.Target), change(step.Expect), change(step.Constraint)
	}
	return p
}

var (
	sitePattern    = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^((\*\.)?[\w.-]+|\[[\da-f:.]+\])(:\d+)?$`) })
	addressPattern = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`(?i)https?://[^\s"'<>),;]*[^\s"'<>),;.:]`) })
)

// readSite takes an address, or a host as people and models write it. It is empty for anything else.
func readSite(text string) string {
	if text = strings.TrimSpace(text); !strings.Contains(text, "://") {
		text = "http://" + text
	}
	if site := fence.SiteOf(text); sitePattern().MatchString(site) {
		return site
	}
	return ""
}

func notASite(text string) error {
	return fmt.Errorf("%q is not a site, such as example.com, *.example.com or localhost:3000", text)
}

func sitesIn(text string) (sites []string) {
	for _, address := range addressPattern().FindAllString(text, -1) {
		if site := readSite(address); site != "" {
			sites = append(sites, site)
		}
	}
	return sites
}
