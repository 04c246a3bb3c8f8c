package ui

import (
	"cmp"
	"context"
	"errors"
	"time"

	"reel/browser/client"
	"reel/browser/home"
	"reel/browser/live"
	"reel/browser/wire"
)

const (
	reconnectPause = 10 * time.Millisecond
	retryPause     = time.Second
	heartbeatPause = 2 * time.Second
)

// engine is the workbench's line to the daemon.
type engine struct {
	namespace string
	session   string // empty for the workbench's own
}

func (e engine) on(session string) engine { return engine{e.namespace, session} }

func (e engine) sessionName() string { return cmp.Or(e.session, home.Workbench) }

func (e engine) watch(ctx context.Context) (*client.Watcher, error) {
	return e.client().Watch(ctx, e.sessionName())
}

// state looks at the session once.
func (e engine) state(ctx context.Context) (*live.State, error) {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	watcher, err := e.watch(ctx)
	var update live.Update
	for err == nil && update.State == nil {
		update, err = watcher.Next()
	}
	return update.State, err
}

func (e engine) client() client.Client {
	return client.Client{Namespace: e.namespace, Env: []string{"AGENT_BROWSER_SESSION=" + e.sessionName(), "REEL_SOURCE=workbench"}}
}

// run runs a command for the user, and returns what it printed.
func (e engine) run(ctx context.Context, args ...string) (string, error) {
	return e.client().Output(ctx, args...)
}

// lookUp runs a command that the user did not ask for, and so keeps it out of the log.
func (e engine) lookUp(ctx context.Context, args ...string) (string, error) {
	return e.client().Quiet().Output(ctx, args...)
}

// follower receives a session's updates from one daemon after another.
type follower struct {
	attached func(*client.Watcher)
	update   func(live.Update)
	detached func()
	failed   func(error) // no daemon could be reached
}

// follow watches the session until ctx ends, starting the next daemon when one ends.
func (e engine) follow(ctx context.Context, f follower) {
	for ctx.Err() == nil {
		pause := time.After(reconnectPause)
		if err := e.followOne(ctx, f); err != nil {
			f.failed(err)
			pause = time.After(retryPause)
		}
		select {
		case <-pause:
		case <-ctx.Done():
		}
	}
}

func (e engine) followOne(ctx context.Context, f follower) error {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	watcher, err := e.watch(ctx)
	if err != nil {
		return err
	}
	f.attached(watcher)
	defer f.detached()
	for update, err := watcher.Next(); err == nil; update, err = watcher.Next() {
		f.update(update)
	}
	return nil
}

// heartbeat keeps reporting whether the daemon hangs, which a quiet watch cannot tell from a quiet page.
func (e engine) heartbeat(ctx context.Context, report func(error)) {
	for {
		select {
		case <-time.After(heartbeatPause):
		case <-ctx.Done():
			return
		}
		conn, err := wire.Dial(home.Socket(e.namespace))
		if err == nil {
			_ = conn.Close()
			report(nil)
		} else if errors.Is(err, wire.ErrSilent) {
			report(errors.New("press Kill all to end it and start afresh"))
		}
	}
}
