package session

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"
	"time"

	"github.com/go-rod/rod/lib/proto"

	"reel/browser/devtools"
	"reel/browser/page"
	"reel/browser/signal"
	"reel/browser/vault"
)

// ErrClosed ends the commands of a session that closes under them.
var ErrClosed = errors.New("the session was closed")

// Session is one set of cookies and tabs.
type Session struct {
	Name    string
	Options Options
	Log     page.Log

	manager  *Manager
	browser  *browser
	context  proto.BrowserBrowserContextID // empty in a browser of its own
	life     context.Context
	end      context.CancelCauseFunc
	started  chan struct{}
	startErr error
	shutdown sync.Once
	gone     chan struct{}
	turn     chan struct{} // holds a token while an action runs
	changed  signal.Change // of the tabs
	kept     sync.Map
	judged   judged
	waiters  int // callers who wait for it to start; guarded by the manager

	mu          sync.Mutex
	tabs        []*Tab
	current     *Tab
	tabCount    int
	helpers     map[proto.TargetTargetID]*page.Page
	twinning    proto.TargetTargetID // the tab that is opening a helper
	overrides   []override
	device      string
	logins      logins
	scripts     []*initScript
	scriptCount int
	network     network
	downloads   downloads
	finishers   []*func()
	users       int
	idle        *time.Timer
}

func newSession(m *Manager, name string, options Options) *Session {
	options.Headed = options.Headed || options.WindowByDefault
	s := &Session{
		Name: name, Options: options, manager: m, helpers: map[proto.TargetTargetID]*page.Page{},
		started: make(chan struct{}), gone: make(chan struct{}), turn: make(chan struct{}, 1),
	}
	s.life, s.end = context.WithCancelCause(context.Background())
	return s
}

func (s *Session) start(ctx context.Context) (err error) {
	hadProfile := profileExists(s.Options.Profile)
	if user := s.manager.profileUser(s); user != "" {
		return fmt.Errorf("session %s is using the profile %s, and only one browser can", user, s.Options.Profile)
	}
	if s.browser, err = s.manager.pool.acquire(ctx, s.Options); err != nil {
		return err
	}
	if s.browser.key != "" {
		var created proto.TargetCreateBrowserContextResult
		if err := s.browser.root.Call(ctx, proto.TargetCreateBrowserContext{}, &created); err != nil {
			return err
		}
		s.context = created.BrowserContextID
	}
	if err := s.applyOptions(); err != nil {
		return err
	}
	if s.Options.Fence != nil {
		if err := s.raiseFence(ctx); err != nil {
			return err
		}
	}
	s.browser.sessions.Store(s.context, s)
	if err := s.browser.watchTabs(ctx); err != nil {
		return err
	}
	if s.Options.IsAttached() {
		s.showUsersTab(ctx)
	} else {
		s.TakeDownloads()
	}
	if _, err := s.Page(ctx); err != nil {
		return err
	}
	if s.Options.State != "" {
		if err := s.LoadFile(ctx, s.Options.State, vault.KeyIn(s.Options.Env)); err != nil {
			return err
		}
	}
	if err := s.restore(ctx, hadProfile); err != nil {
		return err
	}
	return s.manager.keepGuards(s)
}

// Browser is the target of the session's whole browser, and the context within it that is the session's.
func (s *Session) Browser() (*devtools.Target, proto.BrowserBrowserContextID) {
	return s.browser.root, s.context
}

// BrowserStarted is when the session's browser, which it may share, became ready.
func (s *Session) BrowserStarted() time.Time { return s.browser.ready }

// IsStarting reports a session that takes no commands yet.
func (s *Session) IsStarting() bool {
	select {
	case <-s.started:
		return false
	default:
		return true
	}
}

// IsLost reports a session whose browser ended without being asked to.
func (s *Session) IsLost() bool {
	return !s.IsStarting() && s.life.Err() == nil && s.browser.root.Err() != nil
}

// Use ties ctx to the session's life, and keeps the session from idling out until done is called.
func (s *Session) Use(ctx context.Context) (tied context.Context, done func()) {
	tied, cancel := context.WithCancelCause(ctx)
	untie := context.AfterFunc(s.life, func() { cancel(context.Cause(s.life)) })
	s.countUser(1)
	return tied, func() {
		untie()
		cancel(nil)
		s.countUser(-1)
	}
}

func (s *Session) countUser(delta int) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.idle != nil {
		s.idle.Stop()
	}
	if s.users += delta; s.users == 0 && s.Options.IdleTimeout > 0 && s.life.Err() == nil {
		s.idle = time.AfterFunc(s.Options.IdleTimeout, func() { _ = s.manager.Close([]string{s.Name}) })
	}
}

// TakeTurn waits until the actions before this one are over.
func (s *Session) TakeTurn(ctx context.Context) (done func(), err error) {
	select {
	case s.turn <- struct{}{}:
		return func() { <-s.turn }, nil
	case <-ctx.Done():
		return nil, context.Cause(ctx)
	}
}

// Close saves what the session keeps, and ends it whatever its pages are doing.
func (s *Session) Close() (err error) {
	s.end(ErrClosed)
	<-s.started
	s.shutdown.Do(func() {
		s.countUser(0)
		if _, tab := s.Tabs(); tab != nil {
			tab.Page.FinishSending(context.Background())
		}
		for _, finish := range locked(s, func() []*func() { return slices.Clone(s.finishers) }) {
			(*finish)()
		}
		if s.Options.saves() && s.browser.root.Err() == nil {
			if err = s.saveForNextTime(); err != nil {
				err = fmt.Errorf("the browser is closed, but its login was not saved: %w", err)
			}
		}
		s.leaveBrowser()
		s.manager.marks.remove(s.Name)
		s.manager.guards.touch(s.Name) // They stay for a restart, even one that fails.
		s.manager.remove(s)
	})
	return err
}

func (s *Session) leaveBrowser() {
	if s.browser == nil {
		return
	}
	s.finishFetching()
	defer s.dropUnfinished()
	s.browser.sessions.Delete(s.context)
	defer s.browser.clipboard.forget(s) // Its pages can copy until they are gone.
	if !s.manager.pool.release(s.browser) && s.context != "" {
		ctx, cancel := context.WithTimeout(context.Background(), 5*time.Second)
		defer cancel()
		_ = s.browser.root.Call(ctx, proto.TargetDisposeBrowserContext{BrowserContextID: s.context}, nil)
	}
}

func locked[T any](s *Session, read func() T) T {
	s.mu.Lock()
	defer s.mu.Unlock()
	return read()
}

// update changes the session's state and wakes all who wait on it.
func (s *Session) update(change func()) {
	s.mu.Lock()
	change()
	s.mu.Unlock()
	s.changed.Notify()
	s.manager.Changed.Notify()
}

// until waits for a condition, which is read under the lock.
func (s *Session) until(ctx context.Context, condition func() bool) error {
	for changed := s.changed.Next(); !locked(s, condition); changed = s.changed.Next() {
		select {
		case <-changed:
		case <-s.browser.root.Done():
			return s.browser.root.Err()
		case <-ctx.Done():
			return context.Cause(ctx)
		}
	}
	return nil
}
