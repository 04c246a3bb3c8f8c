package ui

import (
	"cmp"
	"context"
	"errors"
	"sync/atomic"
	"time"

	"reel/browser/client"
	"reel/browser/command"
	"reel/browser/home"
	"reel/browser/live"
	"reel/browser/secret"
	"reel/scripts/library"
	"reel/scripts/shell"
	"reel/ui/debuglog"
	"reel/ui/demo"
)

const snapshotTime = 10 * time.Second

// workbench is what all pages of one server share.
type workbench struct {
	engine     engine
	library    *library.Library
	log        *debuglog.Log
	terminal   *shell.Terminal
	runner     runner
	suite      suiteRunner
	agent      agentSeat
	shop       *demo.Shop
	table      *command.Table
	secrets    secret.Set
	refUses    refUses
	failures   failures
	session    latest[live.State]
	firstStart atomic.Bool // until a page has shown the demo shop
}

func openWorkbench(ctx context.Context, options Options) (w *workbench, err error) {
	w = &workbench{engine: engine{namespace: options.Namespace}, table: options.Table}
	w.log = debuglog.New(&w.secrets)
	if _, err := home.Make(""); err != nil {
		return nil, err
	}
	if err := w.openLibrary(options.ScriptsDir); err != nil {
		return nil, err
	}
	if w.shop, err = demo.Start(); err != nil {
		return nil, err
	}
	w.terminal, err = shell.Open(shell.Options{Output: w.log, Dir: w.library.Dir(), Env: []string{
		"AGENT_BROWSER_SESSION=" + home.Workbench, "AGENT_BROWSER_NAMESPACE=" + options.Namespace,
		"REEL_SOURCE=" + debuglog.Source, w.shop.Env(),
	}})
	if err != nil {
		return nil, errors.Join(err, w.shop.Close())
	}
	w.followEvents(ctx)
	return w, nil
}

// openLibrary opens a project's folder as it is, or else Reel's own, with the examples on the first start.
func (w *workbench) openLibrary(project string) (err error) {
	if w.library, err = library.Open(cmp.Or(project, home.Path("scripts"))); err != nil || project != "" {
		return err
	}
	before, _ := w.library.List()
	err = demo.Seed(w.library)
	after, _ := w.library.List()
	w.firstStart.Store(len(after) > len(before))
	return err
}

func (w *workbench) close() {
	w.suite.stop()
	w.agent.stop(agentStopTime)
	_ = w.terminal.Close()
	_ = w.shop.Close()
}

// assignRefs takes a snapshot without a line in the log. It opens no browser, and waits only so long for a busy one.
func (w *workbench) assignRefs(ctx context.Context) {
	if state, _ := w.session.get(); state.Status == live.Ready || state.Status == live.Loading {
		ctx, cancel := context.WithTimeout(ctx, snapshotTime)
		defer cancel()
		_, _ = w.engine.lookUp(ctx, "snapshot", "-i")
	}
}

// learnSecrets catches up with the daemon, since a script's output can overtake the news of a password that it typed.
func (w *workbench) learnSecrets(ctx context.Context) {
	known, _ := w.engine.client().Secrets(ctx) // A daemon that has ended told what it knew.
	w.log.Learn(known)
}

// followEvents feeds the log whether or not a page is open. It returns once no event can be missed.
func (w *workbench) followEvents(ctx context.Context) {
	_, heard := w.session.get()
	go w.engine.follow(ctx, follower{
		attached: func(*client.Watcher) {},
		update:   w.takeIn,
		detached: func() {
			w.log.Abandon()
			w.session.set(live.State{Status: live.Closed})
		},
		failed: func(error) { w.session.set(live.State{Status: live.Closed}) }, // Each page's own watch shows why.
	})
	select {
	case <-heard:
	case <-ctx.Done():
	}
}

func (w *workbench) takeIn(update live.Update) {
	switch {
	case update.State != nil:
		w.session.set(*update.State)
	case update.Event != nil:
		w.log.Event(*update.Event)
		w.failures.noteCommand(*update.Event)
		w.refUses.note(*update.Event)
	default:
		w.log.Learn(update.Secrets)
	}
}
