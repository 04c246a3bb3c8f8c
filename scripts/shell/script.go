package shell

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"time"

	"reel/scripts/library"
)

// supervisor runs the script in a bash of its own, reports its exit status and stays, because the end
// of a session's leader would hang up on a `tee` that is still writing the script's last lines.
// Its own stderr is closed to the "Terminated" that it would print.
const supervisor = `trap : INT QUIT; trap '' TSTP; export -n __reel__report; exec 3>&2 2>/dev/null
"$BASH" "$1" 2>&3 3>&-
printf '%s%d\a' "$__reel__report" $?
read -r`

// lastWords is how long the processes that a finished script leaves behind get to end by themselves.
const lastWords = 500 * time.Millisecond

// RunScript runs the file at path in a fresh bash, in the file's folder, and returns when it and all
// that it started have ended. A script that fails, is stopped or runs out of time is a Result; an error
// means that it did not start. Cancelling ctx is Stop.
func (t *Terminal) RunScript(ctx context.Context, path string) (Result, error) {
	ctx, end, err := t.begin(ctx)
	if err != nil {
		return Result{}, err
	}
	defer end()
	copyDir, err := t.copyScript(path)
	if err != nil {
		return Result{}, err
	}
	defer os.RemoveAll(copyDir)

	name, started := filepath.Base(path), time.Now()
	t.screen.say(bold, "▶ "+name)
	defer t.showPrompt()
	bash, status, err := t.startScript(copyDir, name)
	if err != nil {
		return Result{}, fmt.Errorf("cannot start bash: %w", err)
	}
	exit := 1
	select {
	case exit = <-status:
	case <-bash.exited:
	case <-ctx.Done():
	}
	result := judge(ctx, exit, started)
	if ctx.Err() == nil {
		crowd(bash.children).leaveWithin(lastWords)
	}
	bash.close()
	return t.screen.closeRun(name, result), nil
}

// copyScript writes a clean copy under the script's own name, which saving the script cannot disturb.
// bash opens it as ./NAME and moves to the real folder before the first command, so $0, BASH_SOURCE,
// line numbers and error messages are those of `bash ./NAME` there.
func (t *Terminal) copyScript(path string) (dir string, err error) {
	script, err := library.ReadFile(path)
	if err != nil {
		return "", err
	}
	folder, err := filepath.Abs(filepath.Dir(path))
	if err != nil {
		return "", err
	}
	if dir, err = os.MkdirTemp(t.workspace.dir, "run-"); err != nil {
		return "", err
	}
	text := enter(folder) + shebangOptions(script.Text) + script.Text
	return dir, os.WriteFile(filepath.Join(dir, script.Name), []byte(text), 0o600)
}

// enter is bash that moves to a folder, written to share a line with what follows.
func enter(folder string) string { return "cd -- " + quote(folder) + " || exit; unset OLDPWD; " }

// shebangOptions keeps the effect of `#!/bin/bash -eu`, which bash takes for a comment.
func shebangOptions(text string) string {
	line, _, _ := strings.Cut(text, "\n")
	words := strings.Fields(line)
	if !strings.HasPrefix(line, "#!") || len(words) < 2 {
		return ""
	}
	if letters, ok := strings.CutPrefix(words[len(words)-1], "-"); ok && letters != "" && strings.Trim(letters, "eEuxvf") == "" {
		return "set -" + letters + "; "
	}
	return ""
}

func (t *Terminal) startScript(dir, name string) (*process, <-chan int, error) {
	t.mu.Lock()
	defer t.mu.Unlock()
	status := make(chan int, 1)
	bash, err := launch{
		args: []string{"-c", supervisor, "reel", "./" + name},
		env:  t.workspace.env, dir: dir, size: t.size, show: t.screen.show,
		report: func(message string) {
			exit, _ := strconv.Atoi(message)
			status <- exit
		},
	}.start()
	t.script = bash
	return bash, status, err
}

// showPrompt has the lasting shell draw its prompt again, below a script's output.
func (t *Terminal) showPrompt() {
	t.mu.Lock()
	shell := t.lasting
	t.mu.Unlock()
	if shell.atPrompt.Load() {
		_, _ = shell.typeKeys([]byte(keysClearLine + "\r"))
	}
}
