package runs

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"time"

	"reel/browser/textfile"
)

// The limits of a log from elsewhere.
const (
	largestLog  = 64 << 20
	mostRemarks = 10_000
)

// Import adds the folder of an agent's run that somebody else may have written, and returns its id here.
// It goes on from the run named from, whatever its log says. A run that the store has already is not added again.
func (s Store) Import(folder fs.FS, from string) (id string, added bool, err error) {
	original, err := ReadAtMost(folder, logName, largestLog)
	if err != nil {
		return "", false, err
	}
	first, log, err := disarm(original, from)
	if err != nil {
		return "", false, err
	}
	if err := os.MkdirAll(s.Dir, 0o700); err != nil {
		return "", false, err
	}
	began := time.UnixMilli(first.Time)
	if age := time.Since(began); age < -24*time.Hour || age > oldestRun { // It would stay the latest for ever, or be pruned at once.
		began = time.Now()
	}
	for _, id := range s.Of(*first.Start) {
		// A log grows when it is reviewed.
		if own, _ := os.ReadFile(filepath.Join(s.Dir, id, logName)); bytes.HasPrefix(own, original) || bytes.HasPrefix(own, log) {
			return id, false, nil
		}
	}
	if id, err = s.newFolder(began, *first.Start); err != nil {
		return "", false, err
	}
	dir := filepath.Join(s.Dir, id)
	if err = copyFiles(dir, folder, func(name string) bool { return !strings.EqualFold(name, logName) }); err == nil {
		err = textfile.Write(filepath.Join(dir, logName), log, 0o600) // Only this makes the folder a run.
	}
	if err != nil {
		return "", false, errors.Join(err, os.RemoveAll(dir))
	}
	s.announce()
	return id, true, nil
}

// ReadAtMost reads a file of somebody else's folder, unless it has more bytes than limit.
func ReadAtMost(folder fs.FS, name string, limit int64) ([]byte, error) {
	if info, err := fs.Stat(folder, name); err == nil && info.Size() > limit {
		return nil, fmt.Errorf("%s has more than %d MiB", name, limit>>20)
	}
	return fs.ReadFile(folder, name)
}

// disarm writes a log anew, without what Reel would take for a path on this machine or for its user's own words.
func disarm(original []byte, from string) (first entry, log []byte, err error) {
	remarks := 0
	for line := range bytes.Lines(original) {
		var e entry
		if json.Unmarshal(line, &e) != nil || (e.Start != nil) != (log == nil) {
			continue
		}
		if e.Start != nil {
			first, e.Start.Path, e.Start.Digest, e.Start.From, e.Start.Foreign = e, "", "", from, true
		}
		if e.Kept != nil {
			e.Kept.Origin = ""
		}
		if e.End != nil && e.End.Failure != nil {
			e.End.Failure.Mend = nil
		}
		if e.Review != nil {
			e.Review.Foreign = true
		}
		if e.Command != nil {
			e.Command.Files, e.Command.Proposal = nil, nil
		}
		if e.Remark != nil {
			remarks++
		}
		if !e.hasRealTimes() {
			return first, nil, errors.New("its log has a time that cannot be")
		}
		log = append(log, e.line()...)
	}
	switch {
	case log == nil || first.Start.Task == "" || first.Start.Version < 1:
		err = errors.New("its log is not that of an agent's run")
	case first.Start.Version > Version:
		err = fmt.Errorf("its log has format %d, which needs a newer Reel", first.Start.Version)
	case remarks > mostRemarks:
		err = fmt.Errorf("its log has more than %d remarks", mostRemarks)
	}
	return first, log, err
}

func (e entry) hasRealTimes() bool {
	isReal := func(time int64, millis float64) bool {
		return time >= 0 && time < 1<<46 && millis >= 0 && millis < 1<<46
	}
	return (e.Command == nil || isReal(e.Command.Time, e.Command.Millis)) && (e.Remark == nil || isReal(e.Remark.Time, e.Remark.Millis))
}

// copyFiles copies the regular files that are wanted, and so no link.
func copyFiles(dir string, folder fs.FS, wanted func(name string) bool) error {
	return fs.WalkDir(folder, ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || !entry.Type().IsRegular() || !wanted(name) {
			return err
		}
		from, err := folder.Open(name)
		if err != nil {
			return err
		}
		defer from.Close()
		path := filepath.Join(dir, name)
		if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
			return err
		}
		to, err := os.OpenFile(path, os.O_CREATE|os.O_EXCL|os.O_WRONLY, 0o600)
		if err != nil {
			return err
		}
		_, err = io.Copy(to, from)
		return errors.Join(err, to.Close())
	})
}

// inherit gives a run the files of the one that it goes on from.
func (s Store) inherit(id, from string) error {
	if _, err := os.Stat(s.Workspace(from)); from == "" || errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	return copyFiles(s.Workspace(id), os.DirFS(s.Workspace(from)), func(string) bool { return true })
}

// Remove deletes a run.
func (s Store) Remove(id string) error {
	log, err := s.File(id, logName)
	if err != nil {
		return err
	}
	if _, err := os.Stat(log); err != nil {
		return fmt.Errorf("%w: %q", ErrNotFound, id)
	}
	return os.RemoveAll(filepath.Dir(log))
}
