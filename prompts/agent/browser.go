package agent

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"reel/browser/client"
	"reel/browser/command"
	"reel/browser/live"
	"reel/browser/temp"
	"reel/browser/vault"
	"reel/browser/wire"
)

// browser is a session, as one more client of the daemon.
type browser struct {
	daemon  client.Client
	session string
	fence   *client.Fence
}

func newBrowser(namespace, session string, env []string) *browser {
	return &browser{session: session, daemon: client.Client{Namespace: namespace, Env: append(slices.Clone(env),
		"AGENT_BROWSER_SESSION="+session, "AGENT_BROWSER_JSON=false", live.QuietVariable+"=",
		command.ScopeVariable+"=", live.LineVariable+"=", wire.TerminalVariable+"=")}}
}

func (r *run) openBrowser(ctx context.Context) (*browser, error) {
	state, _ := r.State()
	folder := r.options.Store.Workspace(state.ID)
	if err := os.MkdirAll(folder, 0o700); err != nil {
		return nil, err
	}
	b := newBrowser(r.options.Namespace, state.Session, append(slices.Clone(r.options.Env),
		r.keeper.Env(), live.FencedVariable+"=1", "REEL_SOURCE="+live.Agent, live.ConfirmedVariable+"=", "AGENT_BROWSER_IDLE_TIMEOUT_MS=0",
		"AGENT_BROWSER_SCREENSHOT_DIR="+folder, "AGENT_BROWSER_DOWNLOAD_PATH="+filepath.Join(folder, downloadsFolder)))
	b.daemon.Dir = folder
	var err error
	// The fence outlasts a stop, until the session is closed.
	if b.fence, err = b.daemon.Fence(context.WithoutCancel(ctx), live.Fence{Session: b.session, Sites: state.Plan.Sites}); err != nil {
		return nil, err
	}
	if _, err = b.look(ctx, "open"); err == nil && r.options.Login != nil {
		err = withPrivateFile(func(path string) error {
			err := os.WriteFile(path, r.options.Login, 0o600)
			if err == nil {
				_, err = b.look(ctx, "state", "load", path)
			}
			return err
		})
	}
	return b, err
}

// run gives a command that is part of the evidence. Its output ends with its warnings.
func (b *browser) run(ctx context.Context, words ...string) (string, error) {
	result, err := b.daemon.Run(ctx, words...)
	return strings.TrimSpace(result.Stdout + result.Stderr), cmp.Or(err, failureOf(result))
}

// look gives a command that is not.
func (b *browser) look(ctx context.Context, words ...string) (string, error) {
	result, err := b.daemon.Quiet().Run(ctx, words...)
	return strings.TrimSpace(result.Stdout), cmp.Or(err, failureOf(result))
}

// confirmed is the same session, for a command that the user has just allowed.
func (b browser) confirmed() *browser {
	b.daemon = b.daemon.With(live.ConfirmedVariable + "=1")
	return &b
}

// failureOf takes the output for a part of the reason, since a check that fails reports there.
func failureOf(result client.Result) error {
	result.Stderr = result.Stdout + result.Stderr
	return result.Err()
}

// outline tells whether a page is still as it was.
func (b *browser) outline(ctx context.Context) string {
	text, _ := b.look(ctx, "snapshot", "-i", "--peek")
	return text
}

// path is where a name of the agent's leads.
func (b *browser) path(name string) string {
	return (&command.Call{Dir: b.daemon.Dir, Env: os.Environ()}).Path(name)
}

func (b *browser) refuseAll(ctx context.Context) {
	holds, _ := b.fence.Held(ctx)
	for _, hold := range holds {
		_ = b.fence.Decide(ctx, hold.ID, false)
	}
}

func (b *browser) close(ctx context.Context) {
	b.refuseAll(ctx)
	_, _ = b.look(ctx, "close") // Dropping the fence closes it too, but does not wait.
	_ = b.fence.Close()
}

func (b *browser) saveLogin(ctx context.Context) (login []byte, err error) {
	err = withPrivateFile(func(path string) error {
		if _, err = b.look(ctx, "state", "save", path); err == nil {
			login, err = os.ReadFile(vault.KeyIn(append(os.Environ(), b.daemon.Env...)).Written(path))
		}
		return err
	})
	return login, err
}

func withPrivateFile(use func(path string) error) error {
	dir, err := temp.New(os.TempDir())
	if err != nil {
		return err
	}
	defer func() { _ = dir.Remove() }()
	return use(filepath.Join(dir.Path, "state.json"))
}

// BorrowLogin copies the login of a session, which env may give a profile. The session is left open or closed, as it was.
func BorrowLogin(ctx context.Context, namespace, session string, env []string) ([]byte, error) {
	b := newBrowser(namespace, session, env)
	if open, err := b.look(ctx, "session", "list"); err == nil && !slices.Contains(strings.Fields(open), session) {
		defer func() { _, _ = b.look(context.WithoutCancel(ctx), "close") }()
	}
	login, err := b.saveLogin(ctx)
	if err != nil {
		return nil, fmt.Errorf("cannot borrow the login of session %s: %w", session, err)
	}
	return login, nil
}
