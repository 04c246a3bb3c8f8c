package session

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/go-rod/rod/lib/proto"

	"reel/browser/devtools"
	"reel/browser/home"
	"reel/browser/live"
	"reel/browser/page"
)

// download is a file that a page is saving, or has saved.
type download struct {
	guid, name string
	action     int // the action that came before it
	began      time.Time
	received   float64
	done       bool
	fetching   bool // whole on a Grid's machine, and on its way here
	claimed    bool
	path       string
	err        error
}

// downloads are a session's. The session's lock guards them.
type downloads struct {
	taken   sync.Once
	action  int
	list    []*download
	history []*download // for viewers, who see those of earlier actions too
}

const listedDownloads = 100

func (s *Session) downloadDir() string { return cmp.Or(s.Options.DownloadDir, home.Path("downloads")) }

// TakeDownloads has the browser save each file under its id, to be renamed when it is whole.
// An attached browser keeps its own way of saving until a command asks for a download.
func (s *Session) TakeDownloads() {
	s.downloads.taken.Do(func() {
		if s.Options.Guards.Denies("download") { // A plain click could start one too.
			s.browser.root.Start(proto.BrowserSetDownloadBehavior{Behavior: proto.BrowserSetDownloadBehaviorBehaviorDeny, BrowserContextID: s.context})
			return
		}
		if lease := s.browser.lease; lease != nil {
			s.browser.root.Start(lease.DownloadBehavior())
			return
		}
		s.browser.root.Start(proto.BrowserSetDownloadBehavior{
			Behavior: proto.BrowserSetDownloadBehaviorBehaviorAllowAndName, BrowserContextID: s.context,
			DownloadPath: s.downloadDir(), EventsEnabled: true,
		})
	})
}

func (b *browser) watchDownloads() {
	eachSession := func(visit func(*Session)) {
		for _, s := range b.sessions.Range {
			s.(*Session).update(func() { visit(s.(*Session)) })
		}
	}
	devtools.On(b.root, func(e proto.BrowserDownloadWillBegin) {
		eachSession(func(s *Session) {
			if slices.ContainsFunc(s.tabs, func(tab *Tab) bool { return tab.Page.HasFrame(e.FrameID) }) {
				file := &download{guid: e.GUID, name: e.SuggestedFilename, began: time.Now(), action: s.downloads.action}
				s.downloads.list = append(s.downloads.list, file)
				s.downloads.history = append(s.downloads.history[max(0, len(s.downloads.history)-listedDownloads+1):], file)
			}
		})
	})
	devtools.On(b.root, func(e proto.BrowserDownloadProgress) {
		eachSession(func(s *Session) {
			for _, file := range s.downloads.list {
				switch {
				case file.guid != e.GUID || file.done:
				case b.lease != nil:
					s.advanceOnGrid(file, e)
				default:
					file.advance(e, s.downloadDir())
				}
			}
		})
	})
}

func (file *download) advance(e proto.BrowserDownloadProgress, dir string) {
	file.received, file.done = e.ReceivedBytes, e.State != proto.BrowserDownloadProgressStateInProgress
	switch e.State {
	case proto.BrowserDownloadProgressStateCanceled:
		file.err = fmt.Errorf("the download of %s failed or was cancelled", file.name)
	case proto.BrowserDownloadProgressStateCompleted:
		file.path = freePath(dir, filepath.Base("/"+file.name))
		file.err = os.Rename(filepath.Join(dir, file.guid), file.path)
	}
}

// dropUnfinished removes the parts that a browser leaves when it ends in mid-download. Somebody else's goes on.
func (s *Session) dropUnfinished() {
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, file := range s.downloads.list {
		if !file.done && !s.Options.IsAttached() {
			_ = os.Remove(filepath.Join(s.downloadDir(), file.guid+".crdownload"))
		}
	}
}

// freePath numbers a name that is taken, as browsers do.
func freePath(dir, name string) string {
	path, extension := filepath.Join(dir, name), filepath.Ext(name)
	for n := 1; ; n++ {
		if _, err := os.Lstat(path); err != nil {
			return path
		}
		path = filepath.Join(dir, fmt.Sprintf("%s (%d)%s", strings.TrimSuffix(name, extension), n, extension))
	}
}

// Downloads lists the session's latest downloads, oldest first.
func (s *Session) Downloads() (all []live.Download) {
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, file := range s.downloads.history {
		shown := live.Download{ID: file.guid, Time: file.began.UnixMilli(), Name: file.name, Bytes: int64(file.received), Path: file.path}
		if file.err != nil {
			shown.Path, shown.Problem = "", file.err.Error()
		}
		all = append(all, shown)
	}
	return all
}

// DownloadMoved tells where a command has put a download.
func (s *Session) DownloadMoved(from, to string) {
	s.update(func() {
		for _, file := range s.downloads.history {
			if file.path == from {
				file.path = to
			}
		}
	})
}

// BeginAction marks the start of a command that could cause a download.
func (s *Session) BeginAction() {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.downloads.action++
	s.downloads.list = slices.DeleteFunc(s.downloads.list, func(file *download) bool { return file.done })
}

// NextDownload waits for a file that the last action led to, and returns its path. One that keeps growing has no time limit.
func (s *Session) NextDownload(ctx context.Context) (string, error) {
	s.TakeDownloads()
	var file *download
	err := s.untilStalled(ctx, "no download began", func() bool {
		i := slices.IndexFunc(s.downloads.list, func(file *download) bool { return file.action == s.downloads.action && !file.claimed })
		if i >= 0 {
			file, s.downloads.list[i].claimed = s.downloads.list[i], true
		}
		return i >= 0
	})
	for seen, done := -1.0, false; err == nil && !done; {
		err = s.untilStalled(ctx, "the download of "+file.name+" has stalled", func() bool {
			grown := file.received > seen
			seen, done = file.received, file.done
			return grown || done
		})
		if ctx.Err() == nil && locked(s, func() bool { return file.fetching }) {
			err = s.until(ctx, func() bool { return file.done }) // Fetching has its own limit.
		}
	}
	if err != nil {
		return "", err
	}
	return file.path, file.err
}

func (s *Session) untilStalled(ctx context.Context, problem string, condition func() bool) error {
	limit := max(page.Timeout(ctx, page.LongTimeout), time.Millisecond)
	ctx, cancel := context.WithTimeout(ctx, limit)
	defer cancel()
	if err := s.until(ctx, condition); !errors.Is(err, context.DeadlineExceeded) {
		return err
	}
	return &page.TimeoutError{Reason: problem, Waited: limit}
}
