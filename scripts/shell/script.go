package shell

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"

	"reel/browser/environ"
	"reel/scripts/library"
	"reel/scripts/quote"
)

// supervisor runs the script in a bash of its own, reports its exit status and stays, because the end
// of a session's leader would hang up on a `tee` that is still writing the script's last lines.
// Its own stderr is closed to the "Terminated" that it would print.
const supervisor = `trap : INT QUIT; trap '' TSTP; export -n __reel__report; exec 3>&2 2>/dev/null
__reel__report=$__reel__report BASH_ENV=$2 "$BASH" "$1" 2>&3 3>&-
printf '%s%d\a' "$__reel__report" $?
read -r`

// lastWords is how long the processes that a finished script leaves behind get to end by themselves.
const lastWords = 500 * time.Millisecond

// Script is a file to run.
type Script struct {
	Path     string
	Env      []string  // added to the terminal's
	Debugger *Debugger // marks the lines, and can pause the run
}

// RunScript runs a file in a fresh bash, in the file's folder, and returns when it and all
// that it started have ended. A script that fails, is stopped or runs out of time is a Result; an error
// means that it did not start. Cancelling ctx is Stop.
func (t *Terminal) RunScript(ctx context.Context, script Script) (Result, error) {
	debugger := cmp.Or(script.Debugger, NewDebugger(Order{}))
	ctx, end, err := t.begin(ctx, debugger)
	if err != nil {
		return Result{}, err
	}
	defer end()
	copyDir, tracer, err := t.copyScript(script.Path, debugger)
	if err != nil {
		return Result{}, err
	}
	defer os.RemoveAll(copyDir)

	name := filepath.Base(script.Path)
	t.screen.say(bold, "▶ "+name)
	if !t.unattended {
		defer t.showPrompt()
	}
	bash, status, err := t.startScript(copyDir, []string{"./" + name, tracer}, script.Env, debugger)
	if err != nil {
		return Result{}, fmt.Errorf("cannot start bash: %w", err)
	}
	exit := 1
	select {
	case exit = <-status:
	case <-bash.exited:
	case <-ctx.Done():
	}
	result := judge(ctx, exit, debugger.elapsed())
	debugger.finish(result)
	if ctx.Err() == nil {
		crowd(bash.children).leaveWithin(lastWords)
	}
	bash.close()
	return t.screen.closeRun(name, result), nil
}

// copyScript writes a clean copy under the script's own name, which saving the script cannot disturb.
// bash opens it as ./NAME and moves to the real folder before the first command, so $0, BASH_SOURCE,
// line numbers and error messages are those of `bash ./NAME` there. tracer is its BASH_ENV.
func (t *Terminal) copyScript(path string, debugger *Debugger) (dir, tracer string, err error) {
	script, err := library.ReadFile(path)
	if err != nil {
		return "", "", err
	}
	folder, err := filepath.Abs(filepath.Dir(path))
	if err != nil {
		return "", "", err
	}
	if dir, err = os.MkdirTemp(t.workspace.dir, "run-"); err != nil {
		return "", "", err
	}
	options := shebangOptions(script.Text)
	lead := commandsInEnter + strings.Count(options, ";")
	if tracer, err = debugger.attach(t.workspace, "./"+script.Name, script.Text, usersBashEnv(t.workspace.env), lead); err != nil {
		return "", "", err
	}
	return dir, tracer, os.WriteFile(filepath.Join(dir, script.Name), []byte(enter(folder)+options+script.Text), 0o600)
}

// usersBashEnv is bash that gives BASH_ENV back to the user, so that child scripts are not traced.
func usersBashEnv(env []string) string {
	file := environ.Get(env, "BASH_ENV")
	if file == "" {
		return "unset BASH_ENV\n"
	}
	return "BASH_ENV=" + quote.Word(file) + `; eval "__reel__file=\"$BASH_ENV\""; [ ! -r "$__reel__file" ] || . "$__reel__file"` + "\n"
}

const commandsInEnter = 2

// enter is bash that moves to a folder, written to share a line with what follows.
func enter(folder string) string { return "cd -- " + quote.Word(folder) + " || exit; unset OLDPWD; " }

// shebangOptions keeps the effect of `#!/bin/bash -eu` and `#!/usr/bin/env -S bash -eo pipefail`, which bash takes for a comment.
func shebangOptions(text string) string {
	line, _, _ := strings.Cut(text, "\n")
	_, arguments, _ := strings.Cut(line, "sh ")
	options := shellOption().FindAllString(" "+arguments, -1)
	if !strings.HasPrefix(line, "#!") || options == nil {
		return ""
	}
	return "set" + strings.Join(options, "") + "; "
}

var shellOption = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`\s-(?:[aCeEuxvf]*o\s+[a-z]+|[aCeEuxvf]+)\b`)
})

func (t *Terminal) startScript(dir string, args, env []string, debugger *Debugger) (*process, <-chan int, error) {
	t.mu.Lock()
	defer t.mu.Unlock()
	status, code := make(chan int, 1), supervisor
	if t.unattended {
		code = strings.Replace(code, `"$1"`, `"$1" </dev/null`, 1)
	}
	bash, err := launch{
		args: append([]string{"-c", code, "reel"}, args...),
		env:  slices.Concat(t.workspace.env, env), dir: dir, size: t.size,
		show: func(output []byte) {
			t.screen.show(output)
			debugger.see(output)
		},
		report: func(message string) {
			if !debugger.hear(message) {
				exit, _ := strconv.Atoi(message)
				status <- exit
			}
		},
	}.start(t.workspace.watchdog)
	t.script = bash
	return bash, status, err
}

// lendPrompt shows the lasting shell's prompt while a script is paused, and wipes it afterwards.
func (t *Terminal) lendPrompt(paused bool) {
	t.mu.Lock()
	shell := t.lasting
	t.mu.Unlock()
	switch {
	case !shell.atPrompt.Load():
	case paused:
		t.screen.endLine()
		_, _ = shell.typeKeys([]byte(keysRedraw))
	default:
		t.screen.showAside([]byte("\r\x1b[K\r"))
	}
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
