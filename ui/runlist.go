package ui

import (
	"context"
	"os"
	"path/filepath"
	"slices"
	"time"

	"reel/scripts/runs"
)

// listPace is how often the runs are looked at. To watch their folder would hold a descriptor for each on macOS.
const listPace = 300 * time.Millisecond

// listedRun is a row of the Runs list.
type listedRun struct {
	runs.Summary
	Script string `json:"script,omitempty"` // its name in the library
}

// serveList sends the runs, newest first, whenever they change.
func (t *timeline) serveList(ctx context.Context, page *socket) {
	go func() {
		lister := runs.Lister{Store: t.store}
		for sent := []listedRun(nil); ctx.Err() == nil; time.Sleep(listPace) {
			summaries, fresh := lister.Next()
			if list := t.listRuns(summaries); fresh && (sent == nil || !slices.Equal(list, sent)) {
				page.send(list, nil)
				sent = list
			}
		}
	}()
	receive(page, func(struct{}) {})
}

func (t *timeline) listRuns(summaries []runs.Summary) []listedRun {
	list, names := []listedRun{}, map[string]string{}
	for _, summary := range summaries {
		if _, known := names[summary.Path]; !known {
			names[summary.Path] = t.nameInLibrary(summary.Path)
		}
		list = append(list, listedRun{summary, names[summary.Path]})
	}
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
