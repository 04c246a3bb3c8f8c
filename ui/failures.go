package ui

import (
	"fmt"
	"strings"
	"sync"

	"reel/browser/home"
	"reel/browser/live"
	"reel/scripts/shell"
)

// failures remembers, for the model, what has gone wrong since a run last passed.
type failures struct {
	mu           sync.Mutex
	command, run string
}

func (f *failures) noteCommand(event live.Event) {
	f.mu.Lock()
	defer f.mu.Unlock()
	if event.Done && event.Exit != 0 && event.Session == home.Workbench {
		f.command = fmt.Sprintf("reel %s\n%s\n", strings.Join(event.Args, " "), event.Error)
	}
}

func (f *failures) noteRun(name string, result shell.Result) {
	f.mu.Lock()
	defer f.mu.Unlock()
	if result.Outcome == shell.Passed {
		f.command, f.run = "", ""
	} else if result.Outcome != shell.Stopped {
		f.run = fmt.Sprintf("%s\n%s %s\n", strings.TrimSpace(result.Tail), name, result)
	}
}

func (f *failures) String() string {
	f.mu.Lock()
	defer f.mu.Unlock()
	return f.run + f.command
}
