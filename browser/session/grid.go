package session

import (
	"context"
	"fmt"
	"path/filepath"
	"slices"
	"time"

	"github.com/go-rod/rod/lib/proto"

	"reel/browser/grid"
)

// This file holds what differs when the browser is a Grid's, and its disk another machine's.

func (b *browser) borrow(ctx context.Context, options Options) (err error) {
	if b.lease, err = grid.Take(ctx, options.Grid, options.process().PortableFlags()); err == nil {
		b.root, b.stop = b.lease.Conn.Browser, b.lease.Close
	}
	return err
}

// stopWaiting closes a session that is in a Grid's queue once every caller has left, so that it takes nobody's slot.
func (m *Manager) stopWaiting(s *Session, gaveUp bool) {
	m.mu.Lock()
	defer m.mu.Unlock()
	if s.waiters--; s.waiters == 0 && gaveUp && s.Options.Grid.IsSet() && s.IsStarting() {
		s.end(ErrClosed)
		go func() { _ = s.Close() }()
	}
}

// BrowsersPaths returns the paths at which the browser can read files of this machine.
func (s *Session) BrowsersPaths(ctx context.Context, paths []string) (_ []string, err error) {
	paths = slices.Clone(paths)
	for i := 0; s.browser.lease != nil && err == nil && i < len(paths); i++ {
		paths[i], err = s.browser.lease.Send(ctx, paths[i])
	}
	return paths, err
}

// advanceOnGrid counts a download as done only once it is on this machine. The caller holds the lock.
func (s *Session) advanceOnGrid(file *download, e proto.BrowserDownloadProgress) {
	switch lease := s.browser.lease; {
	case lease.NoDownloads != nil:
		file.done, file.err = true, fmt.Errorf("cannot download %s: %w", file.name, lease.NoDownloads)
	case e.State != proto.BrowserDownloadProgressStateCompleted:
		file.advance(e, s.downloadDir())
	case !file.fetching:
		file.fetching = true
		go func() {
			err := lease.Fetch(context.Background(), file.guid, filepath.Join(s.downloadDir(), file.guid))
			s.update(func() {
				if file.fetching, file.done = false, true; err != nil {
					file.err = fmt.Errorf("cannot fetch %s from the Grid: %w", file.name, err)
				} else {
					file.advance(e, s.downloadDir())
				}
			})
		}()
	}
}

// finishFetching saves whole downloads from being deleted with the Grid's session.
func (s *Session) finishFetching() {
	ctx, cancel := context.WithTimeout(context.Background(), time.Minute)
	defer cancel()
	_ = s.until(ctx, func() bool {
		return !slices.ContainsFunc(s.downloads.list, func(file *download) bool { return file.fetching })
	})
}
