package shell

import (
	"bytes"
	"context"
	_ "embed"
	"errors"
	"slices"
	"sync/atomic"
	"time"

	"github.com/creack/pty"
)

const (
	keyInterrupt  = "\x03"
	keysClearLine = "\x05\x15" // to the end of the line, and delete back to its start
	keysRedraw    = "\x18\x0c" // bound in lasting.bash
)

//go:embed lasting.bash
var lastingSetUp string

//go:embed adopt.bash
var adoptState string

// lastingShell is the interactive bash. lasting.bash is its other half.
type lastingShell struct {
	*process
	started  atomic.Bool // it has shown its first prompt
	atPrompt atomic.Bool // no line was entered since the last prompt
	// listener hears of the running selection, in step with the output.
	listener atomic.Pointer[func(message string)]
	debugger atomic.Pointer[Debugger] // of the last selection
}

func startLastingShell(space *workspace, dir string, size pty.Winsize, screen *screen) (*lastingShell, error) {
	if err := errors.Join(space.write("lasting.bash", lastingSetUp), space.write("adopt.bash", adoptState)); err != nil {
		return nil, err
	}
	shell := &lastingShell{}
	var err error
	shell.process, err = launch{
		args: []string{"--noprofile", "--rcfile", space.path("lasting.bash"), "-i"},
		env:  slices.Concat(space.env, []string{"__reel__dir=" + space.dir, "__reel__start=" + dir}),
		dir:  space.dir, size: size, report: shell.hear,
		show: func(output []byte) {
			if shell.listener.Load() == nil {
				screen.showAside(output)
			} else {
				screen.show(output)
				shell.debugger.Load().see(output)
			}
		},
	}.start(space.watchdog)
	if err != nil {
		return nil, err
	}
	go func() {
		<-shell.exited
		shell.close()
	}()
	return shell, nil
}

func (s *lastingShell) hear(message string) {
	if message == "prompt" {
		s.atPrompt.Store(true)
		s.started.Store(true)
	} else if listener := s.listener.Load(); listener != nil {
		(*listener)(message)
	}
}

func (s *lastingShell) typeKeys(keys []byte) (int, error) {
	if bytes.ContainsAny(keys, "\r\n") {
		s.atPrompt.Store(false)
	}
	return s.Write(keys)
}

// awaitPrompt gives a typed command a moment to finish, and a new shell all the time it needs.
func (s *lastingShell) awaitPrompt(ctx context.Context) error {
	for deadline := time.Now().Add(grace); !s.atPrompt.Load(); time.Sleep(2 * time.Millisecond) {
		switch {
		case ctx.Err() != nil || s.started.Load() && time.Now().After(deadline):
			return ErrBusy
		case s.hasEnded():
			return errors.New("the shell ended before its prompt")
		}
	}
	return nil
}
