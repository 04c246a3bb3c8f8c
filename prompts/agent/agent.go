// Package agent carries out a task in a browser: it plans, asks, acts, and leaves evidence and a script.
package agent

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"
	"sync"

	"reel/browser/command"
	"reel/browser/phrase"
	"reel/browser/secret"
	"reel/browser/signal"
	"reel/browser/vault"
	"reel/prompts/model"
	"reel/scripts/runs"
)

// Options describe a run.
type Options struct {
	Task string // ignored with From
	URL  string // a page to start on
	From *Origin

	Model     model.Model
	Table     *command.Table
	Store     runs.Store
	Limits    Limits
	Namespace string
	Env       []string // added to this process's variables, for browser settings and for the task's $NAMEs
	Dir       string   // the user's folder, in which shell commands run

	// Trusted are the sites whose pages may submit at any step.
	Trusted []string
	// Login is the contents of a state file to start with, encrypted or not; see BorrowLogin.
	Login []byte
	// Unattended ends the run as handed off where it would ask. Its plan still waits for Approve.
	Unattended bool
	// KeepLogin makes such an end keep the session's login for Agent.Login.
	KeepLogin bool
}

// Origin is an earlier run to go on from. The rest of its plan needs approval again.
type Origin struct {
	Run      string
	Progress Progress
	// Replay repeats its commands, under the same guards, where otherwise only its last address is opened.
	Replay bool
	// Foreign is for a run of somebody else's, which gets none of the user's variables without asking.
	Foreign bool
}

// Agent is one run. Any goroutine may call its methods, whose errors are fit to show.
type Agent struct {
	options   Options
	variables *variables
	keeper    *runs.Keeper
	stop      context.CancelCauseFunc
	done      chan struct{}
	changed   signal.Change
	replies   chan reply // holds the one that ended the phase InReview or Waiting

	mu            sync.Mutex
	state         State
	remarks       int
	interjections []runs.Remark // not yet answered
	pausing       bool
	interrupt     context.CancelFunc // ends the turn under way
	login         []byte
}

// reply is a plan that is approved, or else an answer.
type reply struct {
	plan *Plan
	Answer
}

// handOffError is the cause that ends a run for somebody else to go on with.
type handOffError struct {
	question  string
	keepLogin bool
}

func (handOffError) Error() string { return "handed off" }

const longestTask = 20_000

// Start begins to plan. The run lasts until it ends by itself, is stopped, or ctx ends.
func Start(ctx context.Context, options Options) (*Agent, error) {
	options.Limits = Limits{
		cmp.Or(options.Limits.Turns, DefaultLimits.Turns), cmp.Or(options.Limits.Tokens, DefaultLimits.Tokens),
		cmp.Or(options.Limits.Pages, DefaultLimits.Pages),
	}
	progress, origin := Progress{Task: strings.TrimSpace(options.Task), URL: strings.TrimSpace(options.URL)}, Origin{}
	if options.From != nil {
		origin, progress = *options.From, options.From.Progress.reopened()
		earlier, _ := options.Store.Summarise(origin.Run)
		origin.Foreign = origin.Foreign || earlier.Foreign
	}
	switch {
	case progress.Task == "":
		return nil, errors.New("say what the agent should do")
	case len(progress.Task) > longestTask:
		return nil, fmt.Errorf("a task has at most %d bytes", longestTask)
	case options.From != nil && progress.Plan.Current() < 0:
		return nil, errors.New("no step of that plan is left to do; go on from an earlier one")
	}
	trusted := mapped(options.Trusted, readSite)
	if at := slices.Index(trusted, ""); at >= 0 {
		return nil, notASite(options.Trusted[at])
	}
	a := &Agent{options: options, done: make(chan struct{}), replies: make(chan reply, 1), interrupt: func() {}}
	env := append(os.Environ(), options.Env...)
	if _, err := vault.KeyIn(env).Open("the login to start with", options.Login); err != nil {
		return nil, err
	}
	a.variables = newVariables(env, progress.Variables, origin.Foreign)
	progress.Task, progress.URL = a.variables.takeFrom(progress.Task), a.variables.takeFrom(progress.URL)
	progress.Variables = a.variables.names()
	var err error
	a.keeper, err = options.Store.Begin(ctx, runs.Subject{
		Task: progress.Task, Model: options.Model.Name, From: origin.Run, Foreign: origin.Foreign,
		Namespace: options.Namespace, Secrets: slices.Concat(a.variables.secrets(), secret.InEnvironment(env), []string{options.Model.APIKey}),
	})
	if err != nil {
		return nil, err
	}
	session := "agent-" + strings.ReplaceAll(a.keeper.ID[len("20060102-"):len("20060102-150405.000")], ".", "")
	a.state = State{ID: a.keeper.ID, Session: session, Phase: Planning, Progress: progress, Outcome: runs.Running}
	ctx, a.stop = context.WithCancelCause(ctx)
	go func() {
		defer close(a.done)
		defer a.stop(nil)
		(&run{Agent: a, trusted: trusted}).toTheEnd(ctx)
	}()
	return a, nil
}

// State returns the state, and a channel that is closed when that changes.
func (a *Agent) State() (State, <-chan struct{}) {
	a.mu.Lock()
	defer a.mu.Unlock()
	state := a.state
	state.Progress, state.Stream = state.clone(), append([]Entry{}, state.Stream...)
	return state, a.changed.Next()
}

func (a *Agent) update(change func(*State)) {
	a.mu.Lock()
	defer a.mu.Unlock()
	change(&a.state)
	a.changed.Notify()
}

// Approve starts the work on a plan: the one proposed, or the user's edit of it. Steps that have ended stay as they are.
func (a *Agent) Approve(plan Plan) error {
	state, _ := a.State()
	proposed := map[string]bool{} // A $NAME that the model wrote must not fetch that variable.
	for _, step := range state.Plan.Steps {
		proposed[step.Action], proposed[step.Target], proposed[step.Expect] = true, true, true
	}
	plan, err := a.tidy(plan.mapText(func(text string) string {
		if proposed[phrase.OneLine(text)] {
			return text
		}
		return a.takeIn(text)
	}), state.Plan)
	if err != nil {
		return err
	}
	return a.reply(InReview, reply{plan: &plan})
}

// Reject asks for another plan, with what the user has to add.
func (a *Agent) Reject(more string) error {
	if strings.TrimSpace(more) == "" {
		return errors.New("say what should be different")
	}
	return a.reply(InReview, reply{Text: a.takeIn(more)})
}

// Answer ends a checkpoint.
func (a *Agent) Answer(answer Answer) error {
	if answer.Secret && answer.Text != "" {
		answer.Text = a.variables.addPassword(answer.Text)
	}
	answer.Text = a.takeIn(answer.Text)
	return a.reply(Waiting, reply{Answer: answer})
}

func (a *Agent) reply(to Phase, r reply) (err error) {
	a.update(func(s *State) {
		if s.Phase != to || to == Waiting && s.Checkpoint.ID != r.Checkpoint {
			err = errors.New("the agent is not waiting for that any more")
			return
		}
		if s.Phase, s.Checkpoint = Working, nil; to == InReview && r.plan == nil {
			s.Phase = Planning
		}
		a.replies <- r
	})
	return err
}

// takeIn gives a user's text placeholders for its secrets.
func (a *Agent) takeIn(text string) string {
	text = a.variables.takeFrom(strings.TrimSpace(text))
	a.keeper.Secrets.Add(a.variables.secrets()...)
	a.update(func(s *State) { s.Variables = a.variables.names() })
	return text
}

// Interject gives the agent a correction at once. It rejects a plan in review, and answers a checkpoint with no consent.
func (a *Agent) Interject(text string) (err error) {
	if text = a.takeIn(text); text == "" {
		return errors.New("there is nothing to tell the agent")
	}
	state, _ := a.State()
	if state.Phase == InReview && a.Reject(text) == nil || state.Phase == Waiting && a.Answer(Answer{Checkpoint: state.Checkpoint.ID, Text: text}) == nil {
		return nil
	}
	remark := a.newRemark(runs.Interjection, text)
	a.update(func(s *State) {
		if s.Outcome != runs.Running {
			err = errors.New("the run has ended")
			return
		}
		a.keeper.Remark(remark)
		a.interjections, s.Said, s.Stream = append(a.interjections, remark), append(s.Said, text), append(s.Stream, Entry{Kind: UserSaid, Text: text})
		a.interrupt()
	})
	return err
}

// Pause brings on a checkpoint, at which the user may take over the browser.
func (a *Agent) Pause() {
	a.update(func(s *State) {
		if s.Phase == Working {
			a.pausing = true
			a.interrupt()
		}
	})
}

// Stop ends the run, and returns once its browser is closed and its evidence written.
func (a *Agent) Stop() State {
	a.stop(nil)
	return a.Wait()
}

// HandOff is Stop for a run that somebody else will go on with.
func (a *Agent) HandOff(keepLogin bool) State {
	a.stop(handOffError{keepLogin: keepLogin})
	return a.Wait()
}

// Wait returns the state at the end of the run.
func (a *Agent) Wait() State {
	<-a.done
	state, _ := a.State()
	return state
}

// Login is the contents of a state file with the session's login, after a handoff that kept it.
func (a *Agent) Login() []byte {
	a.mu.Lock()
	defer a.mu.Unlock()
	return slices.Clone(a.login)
}

// ExitStatus is that of a program whose run has ended in this way.
func ExitStatus(outcome runs.Outcome) int {
	return map[runs.Outcome]int{runs.Failed: 1, runs.Unchecked: 2, runs.HandedOff: 3, runs.Stopped: 130}[outcome]
}
