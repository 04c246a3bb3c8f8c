package handoff

import (
	"archive/zip"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"strings"

	"reel/browser/vault"
	"reel/prompts/agent"
	"reel/scripts/runs"
)

// Bundle is an opened handoff.
type Bundle struct {
	Origin  agent.Origin
	Login   []byte // nil unless its sender chose to include one
	Summary string
}

// Open puts a handoff's runs in the store, or on an error none of them. It takes the file for a stranger's.
func Open(r io.ReaderAt, size int64, store runs.Store) (bundle Bundle, err error) {
	archive, m, err := inspect(r, size)
	if err != nil {
		return Bundle{}, err
	}
	var added []string
	defer func() {
		if err == nil {
			return
		}
		for _, id := range added {
			err = errors.Join(err, store.Remove(id))
		}
		bundle, err = Bundle{}, fmt.Errorf("cannot open the handoff: %w", err)
	}()
	if bundle.Login, err = readJSON(archive, loginName); errors.Is(err, fs.ErrNotExist) {
		bundle.Login, err = runs.ReadAtMost(archive, loginName+vault.Ending, largestJSON)
	}
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return bundle, err
	}
	id := ""
	for _, name := range m.Runs {
		folder, err := fs.Sub(archive, name)
		if err != nil {
			return bundle, err
		}
		var isNew bool
		if id, isNew, err = store.Import(folder, id); err != nil {
			return bundle, fmt.Errorf("%s: %w", name, err)
		} else if isNew {
			added = append(added, id)
		}
	}
	run, err := store.Read(id)
	if err != nil {
		return bundle, err
	}
	progress, err := agent.ProgressAt(run, 0)
	bundle.Origin, bundle.Summary = agent.Origin{Run: id, Progress: progress, Foreign: true}, progress.Summary()
	return bundle, err
}

// inspect checks all that can be checked before anything is unpacked.
func inspect(r io.ReaderAt, size int64) (archive *zip.Reader, m manifest, err error) {
	if size > Largest {
		return nil, m, errTooLarge
	}
	if archive, err = zip.NewReader(r, size); err != nil {
		return nil, m, fmt.Errorf("this is not a handoff, or only a part of one: %w", err)
	}
	room := uint64(Largest)
	for _, file := range archive.File {
		if !isPlain(strings.TrimSuffix(file.Name, "/")) || file.Mode().Type()&^fs.ModeDir != 0 {
			return nil, m, fmt.Errorf("a handoff holds only plain files with paths inside it, and %q is not one", file.Name)
		}
		// Package zip reads no more of a file than this.
		if file.UncompressedSize64 > room || len(archive.File) > mostFiles {
			return nil, m, errTooLarge
		}
		room -= file.UncompressedSize64
	}
	text, err := readJSON(archive, manifestName)
	if err == nil {
		err = json.Unmarshal(text, &m)
	}
	switch {
	case m.Version > version:
		return nil, m, fmt.Errorf("this handoff has format %d, which needs a newer Reel", m.Version)
	case err != nil:
		return nil, m, fmt.Errorf("this is not a handoff: %w", err)
	case m.Version < 1 || len(m.Runs) < 1 || len(m.Runs) > mostRuns:
		return nil, m, fmt.Errorf("a handoff has a version, and from 1 to %d runs", mostRuns)
	}
	for i, name := range m.Runs {
		if name != runFolder(i) { // One folder named twice would be unpacked twice.
			return nil, m, fmt.Errorf("the handoff's run %d is in %s, not in %q", i+1, runFolder(i), name)
		}
	}
	return archive, m, nil
}

func readJSON(archive fs.FS, name string) ([]byte, error) {
	text, err := runs.ReadAtMost(archive, name, largestJSON)
	if err == nil && !json.Valid(text) {
		err = fmt.Errorf("%s is not JSON", name)
	}
	return text, err
}
