package shell

import (
	"cmp"
	"context"
	"errors"
	"path/filepath"
	"strconv"
	"strings"
	"time"

	"reel/scripts/library"
	"reel/scripts/quote"
)

const selectionTitle = "selection"

// Selection is a part of the text in the editor, saved or not.
type Selection struct {
	Dir                 string    // the script's folder
	Before, Text, After string    // the whole script, cut where the selection starts and ends
	Env                 []string  // for this selection alone
	Debugger            *Debugger // marks the lines, and must not pause: the prompt is in use
}

// RunSelection runs the selected text in the lasting shell, in the script's folder. It knows the
// functions and plain assignments above it, and the variables and functions that earlier selections and
// typed commands left, whose values win. Results and errors are as for RunScript, but the background
// jobs of a selection that ends by itself go on.
func (t *Terminal) RunSelection(ctx context.Context, selection Selection) (Result, error) {
	debugger := cmp.Or(selection.Debugger, NewDebugger(Order{}))
	ctx, end, err := t.begin(ctx, debugger)
	if err != nil {
		return Result{}, err
	}
	defer end()
	shell, err := t.shell()
	if err != nil {
		return Result{}, err
	}
	if err := shell.awaitPrompt(ctx); err != nil {
		return Result{}, err
	}
	takeEnv, withdraw, err := t.workspace.lend(selection.Env)
	if err != nil {
		return Result{}, err
	}
	defer withdraw()
	warning, err := t.stage(selection, takeEnv, debugger)
	if err != nil {
		return Result{}, err
	}

	itsProcesses := shell.newcomers()
	judged := func(exit int) Result {
		result := judge(ctx, exit, debugger.elapsed())
		debugger.finish(result)
		return result
	}
	began, finished := make(chan struct{}, 1), make(chan Result, 1)
	listener := func(message string) {
		if debugger.hear(message) {
			return
		}
		if exit, err := strconv.Atoi(message); err == nil {
			shell.listener.Store(nil)
			finished <- t.screen.closeRun(selectionTitle, judged(exit))
			return
		}
		if warning != "" {
			t.screen.say(grey, warning)
		}
		t.screen.takeTail()
		debugger.marker.output.takeTail()
		began <- struct{}{}
	}
	shell.debugger.Store(debugger)
	shell.listener.Store(&listener)
	defer shell.listener.Store(nil)
	if _, err := shell.typeKeys([]byte(keysClearLine + " run-selection\r")); err != nil {
		return Result{}, err
	}

	select {
	case result := <-finished:
		if result.Outcome == Stopped || result.Outcome == TimedOut {
			itsProcesses.end()
		}
		return result, nil
	case <-shell.exited:
	case <-ctx.Done():
		judged(1)
		if result, ok := stopSelection(itsProcesses, began, finished); ok {
			return result, nil
		}
	}
	shell.close() // It has ended, or something has taken its place and does not answer.
	return t.screen.closeRun(selectionTitle, judged(1)), nil
}

// stopSelection waits for the selection to begin, since there is nothing to end before that.
func stopSelection(itsProcesses crowd, began <-chan struct{}, finished <-chan Result) (Result, bool) {
	const patience = 5 * grace
	select {
	case <-began:
	case <-time.After(patience):
	}
	itsProcesses.end()
	select {
	case result := <-finished:
		return result, true
	case <-time.After(patience):
		return Result{}, false
	}
}

// stage writes the files that run-selection reads. The selection keeps its line numbers.
func (t *Terminal) stage(selection Selection, takeEnv string, debugger *Debugger) (warning string, err error) {
	folder, err := filepath.Abs(selection.Dir)
	if err != nil {
		return "", err
	}
	before, text := library.Clean(selection.Before), library.Clean(selection.Text)
	above, warning := definitionsAbove(before+text+library.Clean(selection.After), len(before))
	padding := strings.Repeat("\n", strings.Count(before, "\n"))
	tracer, err := debugger.attach(t.workspace, "./selection.bash", padding+text, "", 0)
	return warning, errors.Join(err,
		t.workspace.write("above.bash", takeEnv+enter(folder)+above),
		t.workspace.write("selection.bash", ". ./above.bash; . "+quote.Word(tracer)+"; "+padding+text+"\n"))
}
