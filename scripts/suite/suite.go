// Package suite runs many scripts as tests: each in sessions of its own, several at once, with its evidence kept.
package suite

import (
	"cmp"
	"context"
	"errors"
	"runtime"
	"slices"
	"sync"
	"time"

	"reel/browser/session"
	"reel/scripts/runs"
	"reel/scripts/shell"
)

// Options configure Run.
type Options struct {
	Namespace string
	// Env is added to the scripts' environment. AGENT_BROWSER_TIMEOUT in it sets the time limit of each attempt.
	Env     []string
	Jobs    int // how many run at once; 0 suits the machine
	Retries int
	// Progress hears of a script as each attempt begins and when it has ended, one call at a time.
	Progress func(Result)
}

// Run runs scripts until all have ended or ctx does. The report is complete even then. An error is none of a script's.
func Run(ctx context.Context, scripts []Script, options Options) (Report, error) {
	report := Report{Started: time.Now()}
	for _, script := range scripts {
		report.Scripts = append(report.Scripts, Result{Script: script, Status: Skipped, Attempts: []Attempt{}})
	}
	bash, err := shell.OpenUnattended(options.Env)
	if err != nil {
		return report, err
	}
	defer bash.Close()
	s := &suite{Options: options, bash: bash, store: runs.Home(), scope: newScope(options.Namespace)}
	release, err := s.scope.hold(ctx)
	if err != nil {
		return report, err
	}
	queue := make(chan *Result, len(scripts))
	for i := range report.Scripts {
		queue <- &report.Scripts[i]
	}
	close(queue)
	var workers sync.WaitGroup
	const mostJobs = 4 // More than that tends to swamp the application under test.
	for range min(len(scripts), cmp.Or(options.Jobs, min(runtime.GOMAXPROCS(0), mostJobs))) {
		workers.Go(func() {
			for result := range queue {
				s.settle(ctx, result)
			}
		})
	}
	workers.Wait()
	release()
	report.Millis = time.Since(report.Started).Milliseconds()
	return report, s.store.Prune()
}

type suite struct {
	Options
	bash    *shell.Unattended
	store   runs.Store
	scope   *scope
	telling sync.Mutex
	profile sync.Mutex // held by a script that names a profile, which only one browser can open
}

// settle runs a script until it passes or has no retry left.
func (s *suite) settle(ctx context.Context, result *Result) {
	if result.mentions("--profile", profileVariable) {
		s.profile.Lock()
		defer s.profile.Unlock()
	}
	if ctx.Err() != nil {
		return
	}
	for again := true; again; {
		result.Status = Running
		s.tell(*result)
		attempt := s.attempt(ctx, result.Script)
		result.add(attempt)
		again = result.Status == Failed && len(result.Attempts) <= s.Retries && ctx.Err() == nil
	}
	s.tell(*result)
}

func (s *suite) tell(result Result) {
	s.telling.Lock()
	defer s.telling.Unlock()
	if s.Progress != nil {
		s.Progress(result)
	}
}

// attempt runs a script once, in fresh sessions. All the text that it returns is masked.
func (s *suite) attempt(ctx context.Context, file Script) Attempt {
	variable, began := s.scope.next(), time.Now()
	script := shell.Script{Path: file.Path, Env: slices.Concat(s.Env, []string{"AGENT_BROWSER_NAMESPACE=" + s.Namespace, variable})}
	if file.usesClipboard() { // A browser has one clipboard, and does not say which page copied.
		script.Env = append(script.Env, session.OwnBrowserVariable+"=1")
	}
	summary, _, err := s.store.RunScript(ctx, s.Namespace, script, s.bash.RunScript)
	err = errors.Join(err, closeSessions(context.WithoutCancel(ctx), variable))
	attempt := Attempt{
		Run: summary.ID, Outcome: summary.Outcome, Exit: summary.Exit, Failure: summary.Failure, Millis: time.Since(began).Milliseconds(),
	}
	if run, err := s.store.Read(summary.ID); err == nil {
		attempt.Output, attempt.Warnings = run.Output, warningsOf(run)
	}
	switch {
	case err == nil || attempt.Failure != nil:
	case ctx.Err() != nil:
		attempt.Outcome = runs.Stopped
	default:
		attempt.Outcome, attempt.Exit, attempt.Failure = runs.Failed, cmp.Or(attempt.Exit, 1), &runs.Failure{Message: err.Error()}
	}
	return attempt
}

func warningsOf(run *runs.Run) (warnings []string) {
	for _, step := range run.Steps {
		for _, warning := range step.Warnings {
			if !slices.Contains(warnings, warning) {
				warnings = append(warnings, warning)
			}
		}
	}
	return warnings
}
