package session

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"net/url"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"sync"
	"time"

	"reel/browser/page"
)

// logins is what a session tracks in order to save its state. The session's lock guards all but writing.
type logins struct {
	// origins are those that may hold storage, each with the tab storage that waits to be seeded there.
	origins map[string][]page.Item
	leftOut []string // of the save at the end
	writing sync.Mutex
}

func (s *Session) noteOrigin(origin string, perTab []page.Item) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.logins.origins == nil {
		s.logins.origins = map[string][]page.Item{}
	}
	s.logins.origins[origin] = perTab
}

func (s *Session) visited(p *page.Page, address string) {
	s.leaveRefused(p)
	if origin := page.OriginOf(address); origin != "" && domainOf(address) == domainOf(p.URL()) {
		s.noteOrigin(origin, nil) // The storage of a cross-site frame is partitioned, and out of reach.
	}
}

// domainOf is the last two labels of an address's host. Taking two sites for one only costs a needless look.
func domainOf(address string) string {
	parsed, err := url.Parse(address)
	if err != nil {
		return ""
	}
	labels := strings.Split(parsed.Hostname(), ".")
	return strings.Join(labels[max(0, len(labels)-2):], ".")
}

// keepCookiesSaved spares the login of a browser that is killed. No event tells of a new cookie.
func (s *Session) keepCookiesSaved() {
	var saved []Cookie
	for page.Sleep(s.life, 2*time.Second) == nil && s.browser.root.Err() == nil {
		cookies, err := s.Cookies(s.life)
		if err == nil && !reflect.DeepEqual(cookies, saved) && s.saveCookies(s.life) == nil { // Closing saves again, and reports.
			saved = cookies
		}
	}
}

func profileExists(dir string) bool {
	_, err := os.Stat(filepath.Join(dir, "Default"))
	return dir != "" && err == nil
}

func (s *Session) restore(ctx context.Context, hadProfile bool) error {
	if s.Options.Restore == "" {
		return nil
	}
	state, err := ReadState(s.Options.Restore, s.Options.RestoreKey)
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	if err != nil {
		return fmt.Errorf("%w; mend or remove it to start without its login", err)
	}
	if hadProfile { // Its storage is at least as new as the file's.
		for i := range state.Origins {
			state.Origins[i].Local, state.Origins[i].Databases = nil, nil
		}
	}
	return s.Load(ctx, state)
}

// saveCookies brings the cookies of the restore file up to date, and the storage of the given origins.
func (s *Session) saveCookies(ctx context.Context, fresh ...page.Stored) error {
	s.logins.writing.Lock()
	defer s.logins.writing.Unlock()
	state, err := ReadState(s.Options.Restore, s.Options.RestoreKey)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	if state.Cookies, err = s.Cookies(ctx); err != nil {
		return err
	}
	kept := slices.DeleteFunc(state.Origins, func(old page.Stored) bool {
		return slices.ContainsFunc(fresh, func(stored page.Stored) bool { return stored.Origin == old.Origin })
	})
	state.Origins = slices.DeleteFunc(append(append([]page.Stored{}, kept...), fresh...), page.Stored.IsEmpty)
	return state.Write(s.Options.Restore, s.Options.RestoreKey)
}

func (s *Session) saveForNextTime() error {
	ctx, cancel := context.WithTimeout(context.Background(), page.LongTimeout)
	defer cancel()
	found := s.exportShown(ctx)
	var incomplete error
	if s.Options.Profile == "" { // A profile keeps the rest by itself.
		incomplete = s.exportRest(ctx, found)
	}
	var fresh []page.Stored
	for _, stored := range found {
		fresh = append(fresh, stored)
		s.update(func() { s.logins.leftOut = append(s.logins.leftOut, stored.LeftOut...) })
	}
	return errors.Join(incomplete, s.saveCookies(context.WithoutCancel(ctx), fresh...))
}

// LeftOut tells of the records that a closed session could not keep for its next start.
func (s *Session) LeftOut() []string { return locked(s, func() []string { return s.logins.leftOut }) }
