package agent

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"reel/scripts/runs"
)

// run is what only the goroutine of an Agent touches.
type run struct {
	*Agent
	browser *browser
	shells  shells
	memory  memory
	attempt attempt

	lastSystem string
	allowance  Limits
	trusted    []string        // sites
	lent       map[string]bool // variables that a foreign run may use
	captchas   map[string]bool // those that the user has seen to
	collected  map[string]bool // the data that pages have given
	downloads  map[string]bool // the files in downloadsFolder that the script accounts for

	approvedSites []string // without those that were allowed on the way
}

// tidyingTime bounds what is left to do after a run is stopped.
const tidyingTime = 15 * time.Second

func (r *run) toTheEnd(ctx context.Context) {
	r.allowance, r.lent, r.captchas, r.collected = r.options.Limits, map[string]bool{}, map[string]bool{}, map[string]bool{}
	r.downloads, r.memory.lessons = map[string]bool{}, r.lessons()
	err := r.agree(ctx)
	if err == nil {
		err = r.work(ctx)
	}
	if ctx.Err() != nil {
		err = context.Cause(ctx)
	}
	outcome, problem := r.judge(ctx, err)
	tidying, cancel := context.WithTimeout(context.WithoutCancel(ctx), tidyingTime)
	defer cancel()
	if r.browser != nil {
		if handoff, _ := errors.AsType[handOffError](err); handoff.keepLogin {
			problem = joinProblems(problem, r.keepLogin(tidying))
		}
		r.browser.close(tidying)
	}
	r.shells.close()
	r.update(func(s *State) { s.Outcome = outcome })
	r.answer(r.unanswered(), "The run ended before the agent could answer.")
	summary := r.progress().Summary()
	r.milestone(r.newRemark(runs.Ended, summary))
	end := runs.End{Outcome: outcome, Exit: ExitStatus(outcome), Output: summary}
	if problem != "" {
		end.Failure = &runs.Failure{Message: problem}
	}
	_, err = r.keeper.End(end)
	problem = r.keeper.Secrets.Mask(joinProblems(problem, errors.Join(err, r.options.Store.Prune())))
	r.update(func(s *State) {
		s.Phase, s.Problem, s.Progress = Finished, problem, s.maskedProse(r.keeper.Secrets.Mask)
	})
}

func joinProblems(problem string, err error) string {
	if err == nil {
		return problem
	} else if problem == "" {
		return err.Error()
	}
	return problem + "\n" + err.Error()
}

func (r *run) judge(ctx context.Context, err error) (outcome runs.Outcome, problem string) {
	handoff, isHandoff := errors.AsType[handOffError](err)
	steps := r.progress().Plan.Steps
	switch {
	case isHandoff:
		return runs.HandedOff, handoff.question
	case ctx.Err() != nil:
		return runs.Stopped, ""
	case err != nil:
		return runs.Failed, err.Error()
	case len(steps) > 0 && steps[len(steps)-1].Status == Passed:
		return runs.Passed, ""
	default:
		return runs.Unchecked, ""
	}
}

func (r *run) keepLogin(ctx context.Context) error {
	r.browser.refuseAll(ctx)
	login, err := r.browser.saveLogin(ctx)
	if err != nil {
		return fmt.Errorf("the login could not be kept: %w", err)
	}
	r.update(func(*State) { r.login = login })
	return nil
}

func (r *run) work(ctx context.Context) (err error) {
	if r.browser, err = r.openBrowser(ctx); err != nil {
		return err
	}
	r.noteDownloads()
	if err := r.arrive(ctx); err != nil {
		return err
	}
	for r.progress().Plan.Current() >= 0 {
		if err := r.turn(ctx); err != nil {
			return err
		}
	}
	return nil
}

// arrive brings the browser to where the work begins. The model hears of whatever goes wrong on the way.
func (r *run) arrive(ctx context.Context) error {
	progress, origin := r.progress(), cmp.Or(r.options.From, &Origin{})
	var way []Line
	if origin.Replay {
		way = progress.Lines
		r.update(func(s *State) { s.Lines = nil })
	} else if progress.URL != "" && progress.URL != blankPage {
		way = []Line{{Words: []string{"open", progress.URL}}}
	}
	for _, line := range way {
		if len(line.Words) == 0 {
			r.addLine(line)
		} else if done, err := r.perform(ctx, ctx, line); err != nil || !done {
			return err
		}
	}
	r.memory.results, r.memory.brief = nil, nil           // The page says as much, and a small model would do it again.
	if len(origin.Progress.Lines) > 0 && !origin.Replay { // A script gets here by those lines.
		r.update(func(s *State) { s.Lines = progress.Lines })
	}
	return nil
}

func (r *run) progress() Progress {
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.state.clone()
}

func (r *run) addLine(line Line) { r.update(func(s *State) { s.Lines = append(s.Lines, line) }) }

// interruptible gives a context that Interject and Pause end.
func (r *run) interruptible(ctx context.Context) (context.Context, context.CancelFunc) {
	ctx, cancel := context.WithCancel(ctx)
	r.mu.Lock()
	defer r.mu.Unlock()
	r.interrupt = cancel
	return ctx, cancel
}

func (r *run) await(ctx context.Context) (reply, error) {
	select {
	case reply := <-r.replies:
		return reply, nil
	case <-ctx.Done():
		r.update(func(s *State) { s.Phase, s.Checkpoint = Working, nil }) // An answer that comes while the run ends is refused.
		return reply{}, context.Cause(ctx)
	}
}

func (r *run) unanswered() []runs.Remark {
	r.mu.Lock()
	defer r.mu.Unlock()
	return slices.Clone(r.interjections)
}

// answer pairs the interjections that the model has heard with what it made of them.
func (r *run) answer(heard []runs.Remark, text string) {
	for _, remark := range heard {
		remark.Answer = text
		r.keeper.Remark(remark)
	}
	if len(heard) > 0 {
		r.update(func(*State) { r.interjections = r.interjections[len(heard):] })
		r.show(Entry{Kind: AgentSaid, Text: text})
	}
}
