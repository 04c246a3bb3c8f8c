package ui

import (
	"context"
	"os"
	"path/filepath"
	"slices"
	"sync"
	"time"

	"reel/scripts/runs"
)

// listPace is how often the runs are looked at. Events of the file system would not tell of a keeper that was killed.
const listPace = 300 * time.Millisecond

// listedRun is a row of the Runs list.
type listedRun struct {
	runs.Summary
	Script string `json:"script,omitempty"` // its name in the library
}

// runList remembers the runs that have ended, so that their logs are read once.
type runList struct {
	mu    sync.Mutex
	known map[string]listedRun
}

func (l *runList) forget(id string) {
	l.mu.Lock()
	defer l.mu.Unlock()
	delete(l.known, id)
}

// serveList sends the runs, newest first, whenever they change.
func (t *timeline) serveList(ctx context.Context, page *socket) {
	go func() {
		for sent := []listedRun(nil); ctx.Err() == nil; time.Sleep(listPace) {
			if list := t.listRuns(); sent == nil || !slices.Equal(list, sent) {
				page.send(list, nil)
				sent = list
			}
		}
	}()
	receive(page, func(struct{}) {})
}

func (t *timeline) listRuns() []listedRun {
	t.list.mu.Lock()
	defer t.list.mu.Unlock()
	folders, _ := os.ReadDir(t.store.Dir) // There is none before the first run.
	list, known := []listedRun{}, map[string]listedRun{}
	for _, folder := range slices.Backward(folders) {
		run, isKnown := t.list.known[folder.Name()]
		if !isKnown || run.Outcome == runs.Running {
			summary, err := t.store.Summarise(folder.Name())
			if err != nil {
				continue
			}
			run = listedRun{summary, t.nameInLibrary(summary.Path)}
		}
		list, known[run.ID] = append(list, run), run
	}
	t.list.known = known
	return list
}

// nameInLibrary is empty for a script of another folder.
func (t *timeline) nameInLibrary(path string) string {
	theirs, _ := os.Stat(filepath.Dir(path))
	ours, _ := os.Stat(t.library.Dir())
	if !filepath.IsAbs(path) || !os.SameFile(theirs, ours) {
		return ""
	}
	return filepath.Base(path)
}
