// Package session keeps named browser sessions: their browsers, tabs, settings and saved logins.
package session

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"sync"
	"time"

	"reel/browser/grid"
	"reel/browser/secret"
	"reel/browser/signal"
)

// Manager holds the sessions of one daemon.
type Manager struct {
	Changed signal.Change // notified when any session changes in a way that a viewer shows
	Secrets secret.Set

	pool     pool
	marks    marks
	guards   marks // see keptGuards
	mu       sync.Mutex
	sessions map[string]*Session
}

// NewManager keeps temporary files under scratch, a mark for each open session under open, and their guards under guards.
func NewManager(scratch, open, guards string) *Manager {
	m := &Manager{marks: marks(open), guards: marks(guards), sessions: map[string]*Session{}}
	m.pool = pool{scratch: scratch, ended: m.Changed.Notify, shared: map[string]*browser{}}
	m.dateLosses()
	m.marks.prune()
	m.guards.prune()
	return m
}

// Find returns the session with a name, in whatever state, or nil.
func (m *Manager) Find(name string) *Session {
	m.mu.Lock()
	defer m.mu.Unlock()
	return m.sessions[name]
}

// profileUser names another session that has opened the same profile.
func (m *Manager) profileUser(s *Session) string {
	m.mu.Lock()
	defer m.mu.Unlock()
	for name, other := range m.sessions {
		if s.Options.Profile != "" && other.Options.Profile == s.Options.Profile && !other.IsStarting() && !other.IsLost() {
			return name
		}
	}
	return ""
}

// Names lists the sessions.
func (m *Manager) Names() []string {
	m.mu.Lock()
	defer m.mu.Unlock()
	return append([]string{}, slices.Sorted(maps.Keys(m.sessions))...)
}

const startTimeout = time.Minute

// Open returns the session with a name, starting it with options if there is none.
func (m *Manager) Open(ctx context.Context, name string, options Options) (*Session, error) {
	m.Secrets.Add(options.Grid.Secrets()...)
	for {
		m.mu.Lock()
		s := m.sessions[name]
		isNew := s == nil
		if isNew {
			s = newSession(m, name, options)
			m.sessions[name] = s
			go m.start(s) // Others may be waiting for it when this caller leaves.
		}
		s.waiters++
		m.mu.Unlock()
		wait := s.started
		if !isNew && s.life.Err() != nil {
			wait = s.gone // Its profile is not free until then.
		}
		select {
		case <-wait:
			m.stopWaiting(s, false)
		case <-ctx.Done():
			m.stopWaiting(s, true)
			return nil, context.Cause(ctx)
		}
		if wait == s.started {
			return s, s.startErr
		}
	}
}

func (m *Manager) start(s *Session) {
	m.Changed.Notify()
	limit, problem := startTimeout, errors.New("the browser did not start within a minute")
	if s.Options.Grid.IsSet() {
		limit, problem = grid.QueueLimit, fmt.Errorf("the Grid gave no browser within %.0f minutes", grid.QueueLimit.Minutes())
	}
	ctx, cancel := context.WithTimeoutCause(s.life, limit, problem)
	defer cancel()
	if s.startErr = s.start(ctx); s.startErr != nil {
		s.end(s.startErr)
		s.leaveBrowser()
		s.shutdown.Do(func() { m.remove(s) })
	} else {
		m.marks.add(s.Name)
	}
	if close(s.started); s.startErr == nil && s.Options.saves() {
		go s.keepCookiesSaved()
	}
	m.Changed.Notify()
}

func (m *Manager) remove(s *Session) {
	m.mu.Lock()
	delete(m.sessions, s.Name)
	m.mu.Unlock()
	close(s.gone)
	m.Changed.Notify()
}

// Close closes the sessions with these names, which lifts their guards.
func (m *Manager) Close(names []string) error {
	defer func() {
		for _, name := range names {
			if m.Find(name) == nil {
				m.guards.remove(name)
			}
		}
	}()
	return m.end(names)
}

// end leaves their guards for the next sessions of those names.
func (m *Manager) end(names []string) error {
	problems := make([]error, len(names))
	var closing sync.WaitGroup
	for i, name := range names {
		if s := m.Find(name); s != nil {
			closing.Go(func() { problems[i] = s.Close() })
		} else {
			m.marks.remove(name)
		}
	}
	closing.Wait()
	return errors.Join(problems...)
}
