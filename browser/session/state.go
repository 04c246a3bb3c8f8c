package session

import (
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"slices"

	"reel/browser/live"
	"reel/browser/page"
	"reel/browser/textfile"
	"reel/browser/vault"
)

// State is a login as a file: the format that agent-browser and Playwright also read and write.
type State struct {
	Cookies []Cookie      `json:"cookies"`
	Origins []page.Stored `json:"origins"`
}

// ReadState reads a state file, encrypted or not.
func ReadState(path string, key vault.Key) (State, error) {
	var state State
	text, err := key.Read(path)
	if err != nil {
		return state, fmt.Errorf("cannot read the state file: %w", err)
	}
	if err := textfile.ParseJSON(string(text), &state); err != nil {
		return state, fmt.Errorf("cannot read the state file: %s is not the JSON expected: %w", key.Locate(path), err)
	}
	if state.Cookies == nil && state.Origins == nil {
		return state, fmt.Errorf("%s is not a state file: it has neither cookies nor origins", path)
	}
	for _, stored := range state.Origins {
		if page.OriginOf(stored.Origin) != stored.Origin {
			return state, fmt.Errorf("%s: %q is not an origin such as https://example.com", path, stored.Origin)
		}
	}
	return state, nil
}

// Write saves the state where only its owner can read it, encrypted if there is a key.
func (state State) Write(path string, key vault.Key) error {
	data, err := json.MarshalIndent(state, "", "  ")
	if err != nil {
		return err
	}
	return key.Write(path, append(data, '\n'))
}

// State gathers the cookies, and the storage of every origin that a tab has shown.
func (s *Session) State(ctx context.Context) (State, error) {
	ctx, cancel := page.Bound(ctx)
	defer cancel()
	_, current := s.Tabs()
	if current != nil {
		current.Page.AwaitCookies(ctx)
	}
	cookies, err := s.Cookies(ctx)
	if err != nil {
		return State{}, err
	}
	found := s.exportShown(ctx)
	err = s.exportRest(ctx, found)
	if current != nil && current.Page.Status() == live.Crashed { // Its session storage would be missing.
		err = page.ErrCrashed
	}
	if err != nil {
		return State{}, err
	}
	state := State{Cookies: cookies, Origins: []page.Stored{}}
	for _, origin := range slices.Sorted(maps.Keys(found)) {
		if stored := found[origin]; !stored.IsEmpty() {
			state.Origins = append(state.Origins, stored)
		}
	}
	return state, nil
}

// exportShown reads the origins that tabs show now. A tab that is stuck or asks a question is passed over.
func (s *Session) exportShown(ctx context.Context) map[string]page.Stored {
	found := map[string]page.Stored{}
	tabs, current := s.Tabs()
	for _, tab := range slices.Insert(tabs, 0, current) {
		if tab == nil {
			break
		}
		origin := page.OriginOf(tab.Page.URL())
		if _, known := found[origin]; origin == "" || known || !tab.Page.Answers(ctx) {
			continue
		}
		if stored, err := tab.Page.Export(ctx); err == nil {
			found[stored.Origin] = stored
		}
	}
	return found
}

// exportRest adds the origins that tabs have left.
func (s *Session) exportRest(ctx context.Context, found map[string]page.Stored) error {
	rest := locked(s, func() map[string][]page.Item { return maps.Clone(s.logins.origins) })
	maps.DeleteFunc(rest, func(origin string, _ []page.Item) bool { _, known := found[origin]; return known })
	if len(rest) == 0 {
		return nil
	}
	return s.withTwin(ctx, func(helper *page.Page) error {
		for origin, perTab := range rest {
			if err := helper.VisitBlank(ctx, origin); err != nil {
				return err
			}
			stored, err := helper.Export(ctx)
			if err != nil {
				return fmt.Errorf("cannot read the storage of %s: %w", origin, err)
			}
			if len(perTab) > 0 { // still waiting to be seeded
				stored.PerTab = perTab
			}
			found[origin] = stored
		}
		return nil
	})
}

// LoadFile is Load for a file.
func (s *Session) LoadFile(ctx context.Context, path string, key vault.Key) error {
	state, err := ReadState(path, key)
	if err != nil {
		return err
	}
	return s.Load(ctx, state)
}

// Load adds a state's cookies and storage. It asks no server, and leaves the tab where it is.
func (s *Session) Load(ctx context.Context, state State) error {
	ctx, cancel := page.Bound(ctx)
	defer cancel()
	tab, err := s.Page(ctx)
	if err == nil {
		err = s.SetCookies(ctx, state.Cookies)
	}
	var elsewhere []page.Stored
	for _, stored := range state.Origins {
		if err != nil {
			return err
		}
		if page.OriginOf(tab.URL()) == stored.Origin {
			err = tab.Import(ctx, stored)
			continue
		}
		s.noteOrigin(stored.Origin, stored.PerTab)
		if len(stored.PerTab) > 0 {
			err = tab.Seed(ctx, stored.Origin, stored.PerTab)
		}
		if stored.PerTab = nil; !stored.IsEmpty() {
			elsewhere = append(elsewhere, stored)
		}
	}
	if err != nil || len(elsewhere) == 0 {
		return err
	}
	return s.withHelper(ctx, func(helper *page.Page) error {
		for _, stored := range elsewhere {
			if err := helper.VisitBlank(ctx, stored.Origin); err != nil {
				return err
			}
			if err := helper.Import(ctx, stored); err != nil {
				return fmt.Errorf("cannot write the storage of %s: %w", stored.Origin, err)
			}
		}
		return nil
	})
}
