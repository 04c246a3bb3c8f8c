package session

import (
	"os"
	"path/filepath"
	"time"
)

// marks is a folder with an empty file for each open session. One that a daemon finds there was lost with the last.
type marks string

func (m marks) path(name string) string { return filepath.Join(string(m), name) }

// add does without on a full disk, where only the warning is lost.
func (m marks) add(name string) {
	_ = os.Mkdir(string(m), 0o700)
	_ = os.WriteFile(m.path(name), nil, 0o600)
}

func (m marks) remove(name string) { _ = os.Remove(m.path(name)) }

func (m marks) touch(name string) { _ = os.Chtimes(m.path(name), time.Time{}, time.Now()) }

// dateLosses fills each mark that no daemon has found before, so that prune counts from the loss. A session may have
// been open for longer than prune allows.
func (m *Manager) dateLosses() {
	entries, _ := os.ReadDir(string(m.marks))
	for _, entry := range entries {
		if info, err := entry.Info(); err == nil && info.Size() == 0 {
			_ = os.WriteFile(m.marks.path(entry.Name()), []byte("lost"), 0o600)
			m.guards.touch(entry.Name())
		}
	}
}

// prune forgets the sessions that nobody has come back to.
func (m marks) prune() {
	const week = 7 * 24 * time.Hour
	entries, _ := os.ReadDir(string(m))
	for _, entry := range entries {
		if info, err := entry.Info(); err == nil && time.Since(info.ModTime()) > week {
			m.remove(entry.Name())
		}
	}
}

// Loss says how the session with a name was lost, or is empty if it was not.
func (m *Manager) Loss(name string) string {
	m.mu.Lock()
	defer m.mu.Unlock()
	if s := m.sessions[name]; s != nil {
		if s.IsLost() {
			return "the browser of session " + name + " has ended"
		}
	} else if _, err := os.Stat(m.marks.path(name)); err == nil {
		return "the daemon of session " + name + " was killed, or replaced by a newer build"
	}
	return ""
}

// Abandon closes every session for a daemon that is told to end, and leaves word of them for the next.
func (m *Manager) Abandon() error {
	names := m.Names()
	err := m.end(names)
	for _, name := range names {
		m.marks.add(name)
	}
	return err
}
