package agent

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"reel/browser/live"
	"reel/browser/phrase"
	"reel/scripts/runs"
)

var consents = []Reason{Submitting, Leaving, Shell, Eval, File, Secret, Guard}

// ask stops at a checkpoint. With nobody to ask, its error hands the run off.
func (r *run) ask(ctx context.Context, checkpoint Checkpoint) (Answer, error) {
	plan := r.progress().Plan
	if last := plan.Current() - 1; last >= 0 {
		checkpoint.LastStep = plan.Title(last)
	}
	checkpoint.Decision, checkpoint.Question = r.hide(checkpoint.Decision), r.hide(checkpoint.Question)
	asked := checkpoint.Decision + "\n" + checkpoint.Question
	remark := r.newRemark(runs.Checkpoint, asked)
	checkpoint.ID, checkpoint.Consent = remark.ID, slices.Contains(consents, checkpoint.Reason)
	r.milestone(remark)
	r.show(Entry{Kind: AgentSaid, Text: checkpoint.Question, Detail: checkpoint.Decision})
	if r.options.Unattended {
		return Answer{}, handOffError{asked, r.options.KeepLogin}
	}
	r.update(func(s *State) { s.Phase, s.Checkpoint = Waiting, &checkpoint })
	reply, err := r.await(ctx)
	if err != nil {
		return Answer{}, err
	}
	answer := reply.Answer
	remark.Answer, remark.Millis = answer.words(checkpoint), since(remark)
	if checkpoint.Reason == Paused && answer.Text != "" {
		r.milestone(remark)
		return answer, r.Interject(answer.Text)
	}
	if answer.Text != "" {
		// The question stays out: its words may be a page's, and this is the part of a prompt that the model obeys.
		r.update(func(s *State) { s.Said = append(s.Said, answer.Text) })
	}
	r.memory.history = append(r.memory.history, "The user was asked: "+phrase.Shorten(phrase.OneLine(asked), 300), "The answer: "+remark.Answer)
	r.milestone(remark)
	r.show(Entry{Kind: UserSaid, Text: remark.Answer})
	return answer, nil
}

func (a Answer) words(to Checkpoint) string {
	switch {
	case !to.Consent:
		return cmp.Or(a.Text, "Go on.")
	case a.Allow && a.Trust && to.Reason == Submitting:
		return strings.TrimSpace("Allowed, and " + to.Hold.Site + " is trusted for this run. " + a.Text)
	case a.Allow:
		return strings.TrimSpace("Allowed. " + a.Text)
	default:
		return strings.TrimSpace("Refused. " + a.Text)
	}
}

// pause is a checkpoint at which the user may take over the page.
func (r *run) pause(ctx context.Context, reason Reason, decision, question string) error {
	before := r.browser.outline(ctx)
	_, err := r.ask(ctx, Checkpoint{Reason: reason, Decision: decision, Question: question})
	if err == nil && r.browser.outline(ctx) != before {
		r.attempt.passed = ""
		r.addLine(Line{Comment: "The page changed while the agent waited for a person, whose actions are not in this script."})
	}
	r.attempt.failures, r.attempt.repeats = 0, map[string]int{}
	return err
}

// mostHolds lets a turn go on beside a page that never stops trying.
const mostHolds = 200

// settleHolds asks about each request that the fence holds.
func (r *run) settleHolds(ctx context.Context) (held, refused bool, err error) {
	for range mostHolds {
		holds, err := r.browser.fence.Held(ctx)
		if err != nil || len(holds) == 0 {
			return held, refused, err
		}
		hold := holds[0]
		// After one refusal, a page that tries again must not wear the user down.
		answer := Answer{Allow: r.isAllowed(hold)}
		if !answer.Allow && !refused {
			r.learnSecrets(ctx)
			if answer, err = r.ask(ctx, r.checkpointFor(hold)); err != nil {
				return held, refused, err
			}
		}
		if answer.Allow && hold.Kind == live.Leaving && !r.isAllowed(hold) {
			r.update(func(s *State) { s.Plan.Sites = append(s.Plan.Sites, hold.Site) })
		} else if answer.Allow && answer.Trust {
			r.trusted = append(r.trusted, hold.Site)
		}
		if err := r.moveFence(ctx); err != nil {
			return held, refused, err
		}
		if err := r.browser.fence.Decide(ctx, hold.ID, answer.Allow); err != nil {
			return held, refused, err
		}
		held, refused = true, refused || !answer.Allow
	}
	return held, refused, nil
}

// isAllowed reports a request that was held before the answer to another one covered it.
func (r *run) isAllowed(hold live.Hold) bool {
	if hold.Kind == live.Leaving {
		return slices.Contains(r.progress().Plan.Sites, hold.Site)
	}
	return slices.Contains(r.trusted, hold.Site)
}

func (r *run) checkpointFor(hold live.Hold) Checkpoint {
	hold.URL, hold.Body = r.hide(hold.URL), r.hide(hold.Body)
	if hold.Kind == live.Leaving {
		return Checkpoint{
			Reason: Leaving, Hold: &hold, Decision: "The browser is about to go to " + hold.URL,
			Question: fmt.Sprintf("%s is not among the plan's sites. May the agent go there?", hold.Site),
		}
	}
	return Checkpoint{
		Reason: Submitting, Hold: &hold, Decision: strings.TrimSpace(fmt.Sprintf("The page is about to send %s %s\n%s", hold.Method, hold.URL, hold.Body)),
		Question: "This step was not approved to submit anything. May the request go out?",
	}
}

// moveFence tells the daemon what the user has allowed so far.
func (r *run) moveFence(ctx context.Context) error {
	plan := r.progress().Plan
	return r.browser.fence.Set(ctx, live.Fence{
		Session: r.browser.session, Sites: plan.Sites, Trusted: r.trusted, Submits: r.attempt.submits,
	})
}

func (r *run) mindLimits(ctx context.Context) error {
	state, _ := r.State()
	tokens := state.Tokens.In + state.Tokens.Out
	if state.Turns < r.allowance.Turns && tokens < r.allowance.Tokens {
		return nil
	}
	r.allowance.Turns, r.allowance.Tokens = state.Turns+r.options.Limits.Turns, tokens+r.options.Limits.Tokens
	return r.pause(ctx, Limit, fmt.Sprintf("The run is at its limit, with %d turns and %d tokens.", state.Turns, tokens), "May it use as much again?")
}
