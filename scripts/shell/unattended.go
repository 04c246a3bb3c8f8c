package shell

import (
	"context"
	"io"

	"github.com/creack/pty"
)

// Unattended runs scripts that nobody watches or types into, any number at once.
type Unattended struct{ workspace *workspace }

// OpenUnattended prepares for scripts. env is as Options.Env.
func OpenUnattended(env []string) (*Unattended, error) {
	space, err := newWorkspace("", append([]string{"PAGER=cat", "GIT_PAGER=cat"}, env...))
	return &Unattended{space}, err
}

// RunScript is Terminal.RunScript with an empty standard input and no prompt.
func (u *Unattended) RunScript(ctx context.Context, script Script) (Result, error) {
	t := &Terminal{workspace: u.workspace, screen: &screen{out: io.Discard}, size: pty.Winsize{Cols: 100, Rows: 24}, unattended: true}
	return t.RunScript(ctx, script)
}

// Close cleans up once the scripts have ended.
func (u *Unattended) Close() error { return u.workspace.close() }
