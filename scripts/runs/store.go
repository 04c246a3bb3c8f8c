package runs

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"sync"
	"time"

	"github.com/gofrs/flock"

	"reel/browser/home"
)

// ErrNotFound reports a run that does not exist, or has been pruned.
var ErrNotFound = errors.New("there is no such run")

// Store is a folder of runs.
type Store struct{ Dir string }

// Home is the store in REEL_HOME.
func Home() Store { return Store{home.Path("runs")} }

// File is the path of a file that a run names. Neither argument can lead out of the store.
func (s Store) File(id, name string) (string, error) {
	if !filepath.IsLocal(id) || id != filepath.Base(id) || !filepath.IsLocal(name) {
		return "", fmt.Errorf("%w: %q", ErrNotFound, id)
	}
	return filepath.Join(s.Dir, id, name), nil
}

// ids lists the runs' folders, newest first.
func (s Store) ids() ([]string, error) {
	entries, err := os.ReadDir(s.Dir)
	var ids []string
	for _, entry := range slices.Backward(entries) {
		if entry.IsDir() {
			ids = append(ids, entry.Name())
		}
	}
	if errors.Is(err, fs.ErrNotExist) {
		err = nil
	}
	return ids, err
}

// List summarises the runs, newest first. It leaves out folders that hold no log.
func (s Store) List() ([]Summary, error) {
	ids, err := s.ids()
	list := []Summary{}
	for _, id := range ids {
		if summary, err := s.Summarise(id); err == nil {
			list = append(list, summary)
		} else if errors.Is(err, errNewer) { // Without it, an older run would pass for the latest.
			list = append(list, Summary{ID: id, Start: summary.Start, Started: summary.Started, Outcome: Unreadable})
		}
	}
	return list, err
}

// Summarise reads a run without its steps.
func (s Store) Summarise(id string) (Summary, error) {
	path, _ := s.File(id, logName)
	info, missing := os.Stat(path)
	if cached, ok := summaries.Load(path); ok && missing == nil && cached.(sized).size == info.Size() {
		return cached.(sized).Summary, nil
	}
	run, err := s.read(id, "start", "end", "review")
	if err == nil && missing == nil && run.Outcome != Running {
		summaries.Store(path, sized{run.Summary, info.Size()})
	}
	return run.Summary, err
}

// summaries spares a workbench reading every log for each list. A log that changes grows.
var summaries sync.Map

type sized struct {
	Summary
	size int64
}

// Read reads a run as far as it has come.
func (s Store) Read(id string) (*Run, error) {
	run, err := s.read(id)
	return &run, err
}

func (s Store) read(id string, kinds ...string) (Run, error) {
	path, err := s.File(id, logName)
	if err != nil {
		return Run{}, err
	}
	live := isBeingWritten(path) // Asked first, or a run that ends meanwhile would seem killed.
	var r reading
	if err = readLog(path, r.take, kinds...); errors.Is(err, fs.ErrNotExist) || err == nil && r.Version == 0 {
		return Run{}, fmt.Errorf("%w: %q", ErrNotFound, id)
	}
	if r.ID = id; r.Outcome == "" {
		if r.Outcome = Killed; live {
			r.Outcome = Running
		}
		if info, err := os.Stat(path); err == nil && len(r.reviews) == 0 {
			r.Millis = max(0, info.ModTime().UnixMilli()-r.Started)
		}
	}
	return r.finish(), err
}

// isBeingWritten reports the lock that a keeper holds on its run's folder.
func isBeingWritten(log string) bool {
	lock := folderLock(filepath.Dir(log))
	defer lock.Close()
	free, err := lock.TryRLock()
	return !free && err == nil
}

func folderLock(dir string) *flock.Flock { return flock.New(dir, flock.SetFlag(os.O_RDONLY)) }

const longestNote = 10_000

// Annotate adds a review to a run that has ended, which is never pruned while it has one.
func (s Store) Annotate(id string, review Review) error {
	run, err := s.Read(id)
	switch {
	case err != nil:
		return err
	case run.Outcome == Running:
		return errors.New("the run is still going; mark its steps when it has ended")
	case !slices.Contains([]Verdict{"", Approved, Flagged, Incorrect}, review.Verdict):
		return fmt.Errorf("a step is approved, flagged or incorrect, not %q", review.Verdict)
	case len(review.Note) > longestNote:
		return fmt.Errorf("a note holds at most %d bytes", longestNote)
	}
	if _, err := run.Step(review.Step); err != nil {
		return err
	}
	log, err := os.OpenFile(filepath.Join(s.Dir, id, logName), os.O_WRONLY|os.O_APPEND, 0)
	if err != nil {
		return err
	}
	review.Foreign = false
	// The empty line closes one that a killed writer left open.
	_, err = log.Write(append([]byte("\n"), entry{Review: &review, Time: time.Now().UnixMilli()}.line()...))
	s.announce()
	return errors.Join(err, log.Close())
}
