package shell

import (
	"context"
	"fmt"
	"io"
	"maps"
	"os/exec"
	"slices"
	"strconv"
	"strings"
	"sync"
	"syscall"

	"reel/browser/command"
	"reel/browser/temp"
)

const cleanUpCommand = "clean-up"

// watchdog ends the shells of an owner that is killed. Hanging up on them is not enough: a job under nohup or
// timeout would go on. It is a bash that reads the list of sessions until its input breaks, and only then becomes Reel.
type watchdog struct {
	cmd      *exec.Cmd
	input    io.Writer
	mu       sync.Mutex
	sessions map[string]bool
}

func startWatchdog(binary string) (w *watchdog, err error) {
	const code = `while read -r line; do sessions=$line; done; exec "$0" ` + cleanUpCommand + ` $sessions`
	w = &watchdog{cmd: exec.Command("bash", "--norc", "-p", "-c", code, binary), sessions: map[string]bool{}}
	w.cmd.Dir, w.cmd.SysProcAttr = "/", &syscall.SysProcAttr{Setsid: true}
	if w.input, err = w.cmd.StdinPipe(); err == nil {
		err = w.cmd.Start()
	}
	if err != nil {
		return nil, fmt.Errorf("cannot start bash: %w", err)
	}
	return w, nil
}

// watch adds a shell's session, until forget is called.
func (w *watchdog) watch(session int) (forget func()) {
	id := strconv.Itoa(session)
	w.change(func() { w.sessions[id] = true })
	return func() { w.change(func() { delete(w.sessions, id) }) }
}

func (w *watchdog) change(apply func()) {
	w.mu.Lock()
	defer w.mu.Unlock()
	apply()
	_, _ = io.WriteString(w.input, strings.Join(slices.Collect(maps.Keys(w.sessions)), " ")+"\n")
}

func (w *watchdog) stop() {
	_ = w.cmd.Process.Kill()
	_ = w.cmd.Wait()
}

type cleanUpArgs struct {
	Sessions []string `arg:"session,optional"`
}

// CleanUpCommand is what a watchdog runs.
func CleanUpCommand() *command.Command {
	spec := command.Spec{Name: cleanUpCommand, Summary: "End the shells of a killed workbench or run", Needs: command.Nothing, AnySettings: true, Hidden: true}
	return command.Define(spec, func(_ context.Context, _ *command.Call, args cleanUpArgs) (command.Result, error) {
		crowd(func() (members []int) {
			for _, word := range args.Sessions {
				if session, _ := strconv.Atoi(word); session > 1 {
					members = append(members, sessionMembers(session)...)
				}
			}
			return members
		}).end()
		temp.Sweep()
		return command.Result{Silent: true}, nil
	})
}
