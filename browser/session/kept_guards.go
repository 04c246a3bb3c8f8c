package session

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"

	"reel/browser/guard"
	"reel/browser/textfile"
)

// keptGuards is the file of a guarded session. It outlasts a crash of the browser or the daemon, and a restart that
// fails, so that none of them lifts a guard.
type keptGuards struct {
	Version int
	Guards  guard.Rules
	Proxy   Proxy // without its login
}

const keptGuardsVersion = 1

func (m *Manager) keepGuards(s *Session) error {
	kept := keptGuards{Version: keptGuardsVersion, Guards: s.Options.Guards}
	if s.Options.Proxy.Chosen {
		kept.Proxy, kept.Proxy.Login = s.Options.Proxy, Login{}
	} else if kept.Guards.IsZero() {
		return nil
	}
	data, _ := json.Marshal(kept)
	return textfile.Write(m.guards.path(s.Name), data, 0o600)
}

func (m *Manager) keptGuards(name string) (kept keptGuards, err error) {
	data, err := os.ReadFile(m.guards.path(name))
	if errors.Is(err, fs.ErrNotExist) {
		return kept, nil
	}
	if err == nil {
		err = json.Unmarshal(data, &kept)
	}
	if kept.Version > keptGuardsVersion {
		return kept, fmt.Errorf("the guards of session %s have format %d, which needs a newer Reel; `close` ends it", name, kept.Version)
	} else if err != nil || kept.Version != keptGuardsVersion {
		return kept, fmt.Errorf("the guards of session %s cannot be read; `close` ends it", name)
	}
	return kept, nil
}

// Guards are those that a session started with, unless it has been closed since.
func (m *Manager) Guards(name string) (guard.Rules, error) {
	if s := m.Find(name); s != nil {
		return s.Options.Guards, nil
	}
	kept, err := m.keptGuards(name)
	return kept.Guards, err
}

// Bind gives options the proxy that a session started with, and refuses those that would lead around its guards.
func (m *Manager) Bind(name string, wanted Options) (Options, error) {
	former := wanted
	if s := m.Find(name); s != nil {
		former = s.Options
	} else if kept, err := m.keptGuards(name); err != nil {
		return wanted, err
	} else if kept.Proxy.Chosen {
		former.Proxy = kept.Proxy
	}
	bound, err := former.bind(wanted)
	if err != nil {
		return wanted, err
	}
	return bound, bound.checkGuards()
}
