package runs

import (
	"cmp"
	"context"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"reel/browser/live"
	"reel/browser/secret"
	"reel/scripts/library"
	"reel/scripts/lint"
	"reel/scripts/passwords"
	"reel/scripts/shell"
)

// RunScript runs a script through run, such as a terminal's RunScript, and keeps its evidence.
// An error means that it did not start, or that its evidence could not be written.
func (s Store) RunScript(ctx context.Context, namespace string, script shell.Script,
	run func(context.Context, shell.Script) (shell.Result, error),
) (Summary, shell.Result, error) {
	source, err := library.ReadFile(script.Path)
	if err != nil {
		return Summary{}, shell.Result{}, err
	}
	path, err := filepath.Abs(script.Path)
	if err != nil {
		return Summary{}, shell.Result{}, err
	}
	script.Debugger = cmp.Or(script.Debugger, shell.NewDebugger(shell.Order{}))
	subject := Subject{
		Name: filepath.Base(path), Path: path, Digest: Digest(source.Text),
		Namespace: namespace, FirstLine: script.Debugger.FirstLine,
		Secrets: append(secret.InEnvironment(append(os.Environ(), script.Env...)), passwords.Credentials(source.Text)...),
	}
	for _, literal := range passwords.Literals(source.Text, "") {
		subject.Secrets = append(subject.Secrets, literal.Value)
	}
	good, _ := s.Read(s.firstPass(s.Of(subject.Start)))
	subject.Known = good.targets()
	keeper, err := s.Begin(ctx, subject)
	if err != nil {
		return Summary{}, shell.Result{}, err
	}
	script.Env = append(slices.Clone(script.Env), keeper.Env(), "REEL_SCRIPT="+path)
	result, unstarted := run(ctx, script)
	end := End{Outcome: Outcome(result.Outcome), Exit: result.Exit, Output: result.Tail}
	if unstarted != nil {
		end = End{Outcome: Failed, Exit: 1, Failure: &Failure{Message: unstarted.Error()}}
	} else if keeper.Gather(end.Outcome); result.Outcome != shell.Passed {
		this, _ := s.Read(keeper.ID)
		end.Failure = failureOf(result, script.Debugger)
		end.Failure.Mend = this.mend(source.Text, end.Failure.Line, good)
	}
	summary, err := keeper.End(end)
	return summary, result, errors.Join(unstarted, err)
}

func failureOf(result shell.Result, debugger *shell.Debugger) *Failure {
	failure := &Failure{Message: "The script " + result.String()}
	_, trace := debugger.Trace()
	for _, mark := range trace.Marks {
		if result.Outcome == shell.Failed && mark.Line == trace.Failed {
			failure.Line, failure.Message = mark.Line, cmp.Or(mark.Message, failure.Message)
		} else if mark.State == shell.LineStopped {
			failure.Line = mark.Line
		}
	}
	return failure
}

// targets tells what each selector meant.
func (run *Run) targets() map[string]live.Likeness {
	known := map[string]live.Likeness{}
	for _, step := range run.Steps {
		if step.Target != nil && step.Exit == 0 && known[step.Target.Selector] == nil {
			known[step.Target.Selector] = step.Target.Likeness
		}
	}
	return known
}

// mend turns the proposal of the step that failed on a line into a change of the script, where one line can hold it.
func (run *Run) mend(script string, line int, good *Run) *Mend {
	for _, step := range slices.Backward(run.Steps) {
		if step.Proposal == nil || step.Line != line || strings.Contains(step.Proposal.New, secret.Hidden) {
			continue
		}
		swap, found := lint.SwapSelector(script, line, step.Proposal.Old, step.Proposal.New)
		// A selector that is written elsewhere, as in a variable, may serve an expectation too.
		if !found || swap.Line != line && good.checksWith(step.Proposal.Old, line) {
			return nil
		}
		if slices.Contains(step.Args, secret.Hidden) && strings.TrimSpace(swap.Rest) != "" { // It never learned whether that was a password.
			swap.Rest = " " + secret.Hidden
		}
		return &Mend{Line: swap.Line, Old: swap.Old, New: swap.New, Before: swap.Lead + swap.Old + swap.Rest, After: swap.Lead + swap.New + swap.Rest}
	}
	return nil
}

func (run *Run) checksWith(selector string, besideLine int) bool {
	return slices.ContainsFunc(run.Steps, func(step Step) bool {
		checks := slices.ContainsFunc(step.Args, func(word string) bool { return slices.Contains([]string{"expect", "wait", "is", "get"}, word) })
		return checks && step.Line != besideLine && slices.Contains(step.Args, selector)
	})
}
