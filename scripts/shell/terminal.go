// Package shell runs bash in pseudo-terminals: a fresh one for a whole script, and a lasting one
// with a prompt, in which selections run.
package shell

import (
	"context"
	"errors"
	"fmt"
	"io"
	"sync"

	"github.com/creack/pty"
)

// ErrBusy means that a run cannot start because something else is using the terminal.
var ErrBusy = errors.New("something is still running in the terminal; stop it first")

// ErrClosed means that the terminal was closed.
var ErrClosed = errors.New("the terminal is closed")

// Options configure a Terminal.
type Options struct {
	// Output gets all that the terminal shows, one Write at a time: the prompt, what bash prints, and a
	// line before and after each run. The bytes are raw, with secrets unmasked, and a Write may end in the
	// middle of a character. While a Write blocks, bash waits. It must not call the Terminal.
	Output io.Writer
	// Dir is where the prompt starts.
	Dir string
	// Env is added to this process's environment, such as AGENT_BROWSER_SESSION=workbench.
	// AGENT_BROWSER_TIMEOUT in either sets the time limit of a run.
	Env []string
	// Binary is what `reel` and `agent-browser` mean. Empty is the running program.
	Binary string
}

// Terminal is one screen and one keyboard, shared by the lasting shell and at most one run.
// Any goroutine may use it.
type Terminal struct {
	dir       string
	workspace *workspace
	screen    *screen
	// unattended is a terminal for one script, with no keyboard and no lasting shell.
	unattended bool

	mu       sync.Mutex
	size     pty.Winsize
	lasting  *lastingShell
	script   *process           // in front of the lasting shell while a whole script runs
	stop     context.CancelFunc // of the current run
	debugger *Debugger          // the same
	closed   bool
	runs     sync.WaitGroup
}

// Open starts the lasting shell, whose prompt appears in Output.
func Open(options Options) (*Terminal, error) {
	space, err := newWorkspace(options.Binary, options.Env)
	if err != nil {
		return nil, err
	}
	t := &Terminal{
		dir: options.Dir, workspace: space,
		screen: &screen{out: options.Output}, size: pty.Winsize{Cols: 100, Rows: 24},
	}
	if _, err := t.shell(); err != nil {
		_ = space.close()
		return nil, err
	}
	return t, nil
}

// Write types into the running script if there is one and it is not paused, else into the lasting shell.
func (t *Terminal) Write(keys []byte) (int, error) {
	t.mu.Lock()
	script, debugger := t.script, t.debugger
	t.mu.Unlock()
	if script != nil && !debugger.isPaused() {
		return script.Write(keys)
	}
	shell, err := t.shell()
	if err != nil {
		return 0, err
	}
	return shell.typeKeys(keys)
}

// Resize sets the screen's size in characters. A size that no screen has is ignored.
func (t *Terminal) Resize(cols, rows int) {
	const largest = 10000
	if cols < 1 || rows < 1 || cols > largest || rows > largest {
		return
	}
	t.mu.Lock()
	defer t.mu.Unlock()
	t.size = pty.Winsize{Cols: uint16(cols), Rows: uint16(rows)}
	t.lasting.resize(t.size)
	if t.script != nil {
		t.script.resize(t.size)
	}
}

// Stop ends the current run and all that it started; its Run method then returns. With no run, it
// interrupts a command typed at the prompt. It does not wait.
func (t *Terminal) Stop() {
	t.mu.Lock()
	stop, shell := t.stop, t.lasting
	t.mu.Unlock()
	if stop != nil {
		stop()
	} else if !shell.atPrompt.Load() {
		_, _ = shell.Write([]byte(keyInterrupt))
	}
}

// Close ends the current run, the lasting shell and all that they started, and waits for that.
func (t *Terminal) Close() error {
	t.mu.Lock()
	t.closed = true
	stop, shell := t.stop, t.lasting
	t.mu.Unlock()
	if stop != nil {
		stop()
	}
	t.runs.Wait()
	shell.close()
	return t.workspace.close()
}

// shell returns the lasting shell, starting one if the last has ended.
func (t *Terminal) shell() (*lastingShell, error) {
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.closed {
		return nil, ErrClosed
	}
	if t.lasting == nil || t.lasting.hasEnded() {
		shell, err := startLastingShell(t.workspace, t.dir, t.size, t.screen)
		if err != nil {
			return nil, fmt.Errorf("cannot start bash: %w", err)
		}
		t.lasting = shell
	}
	return t.lasting, nil
}

// begin takes the terminal for one run, until end is called. Stop and the time limit end the context.
func (t *Terminal) begin(parent context.Context, debugger *Debugger) (ctx context.Context, end func(), err error) {
	t.mu.Lock()
	defer t.mu.Unlock()
	switch {
	case t.closed:
		return nil, nil, ErrClosed
	case t.stop != nil:
		return nil, nil, ErrBusy
	}
	ctx, cancel := context.WithCancelCause(parent)
	stop := func() { cancel(nil) }
	debugger.start(t.workspace.limit, func() { cancel(errTimeLimit) }, t.lendPrompt)
	t.stop, t.debugger = stop, debugger
	t.runs.Add(1)
	return ctx, func() {
		stop()
		debugger.finish(Result{}) // If the run never began, its clock still goes.
		t.mu.Lock()
		t.stop, t.script = nil, nil
		t.mu.Unlock()
		t.runs.Done()
	}, nil
}
