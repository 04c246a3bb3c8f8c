// Package handoff puts a run of the agent in one file, from which another Reel goes on. docs/formats.md has the format.
package handoff

import (
	"archive/zip"
	"encoding/json"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"reel/browser/vault"
	"reel/prompts/agent"
	"reel/scripts/runs"
)

// Ending is that of a handoff's name.
const Ending = ".handoff.zip"

// Largest is the most bytes that a handoff holds, packed or not.
const Largest = 512 << 20

const (
	version      = 1
	manifestName = "handoff.json"
	loginName    = "login.json"
	mostRuns     = 50
	mostFiles    = 50_000
	largestJSON  = 32 << 20
)

var errTooLarge = fmt.Errorf("a handoff holds at most %d MiB in %d files", Largest>>20, mostFiles)

// manifest says what is in the file. Reel reads only Version and Runs; the rest is for people and other programs.
type manifest struct {
	Version   int          `json:"version"`
	Task      string       `json:"task"`
	Summary   string       `json:"summary"`
	Remaining []agent.Step `json:"remaining"`
	Runs      []string     `json:"runs"` // their folders, oldest first
}

// Write packs a run that has ended, and those that it went on from. With a login, keep the result private.
func Write(w io.Writer, store runs.Store, id string, login []byte) error {
	run, err := store.Read(id)
	if err != nil {
		return err
	}
	if run.Outcome == runs.Running {
		return fmt.Errorf("run %s is still going", id)
	}
	progress, err := agent.ProgressAt(run, 0)
	if err != nil {
		return err
	}
	m := manifest{Version: version, Task: progress.Task, Summary: progress.Summary()}
	m.Remaining = slices.DeleteFunc(slices.Clone(progress.Plan.Steps), func(step agent.Step) bool { return step.Status != "" && step.Status != agent.Failed })
	p := packer{Writer: zip.NewWriter(w)}
	for i, id := range chain(store, run.Summary) {
		m.Runs = append(m.Runs, runFolder(i))
		if err := p.addFolder(m.Runs[i], os.DirFS(filepath.Join(store.Dir, id))); err != nil {
			return err
		}
	}
	text, _ := json.MarshalIndent(m, "", "  ")
	if err = p.add(manifestName, text); err == nil && vault.IsSealed(login) {
		err = p.add(loginName+vault.Ending, login)
	} else if err == nil && login != nil {
		err = p.add(loginName, login)
	}
	if err != nil {
		return err
	}
	return p.Close()
}

// chain lists a run after those that it went on from, as far as they have not been pruned.
func chain(store runs.Store, run runs.Summary) (ids []string) {
	for err := error(nil); err == nil && len(ids) < mostRuns; run, err = store.Summarise(run.From) {
		ids = slices.Insert(ids, 0, run.ID)
	}
	return ids
}

type packer struct {
	*zip.Writer
	files int
	size  int64
}

func (p *packer) create(name string, size int64) (io.Writer, error) {
	if p.files, p.size = p.files+1, p.size+size; p.files > mostFiles || p.size > Largest {
		return nil, errTooLarge
	}
	if !isPlain(name) {
		return nil, fmt.Errorf("a handoff cannot hold a file named %q", name)
	}
	header := &zip.FileHeader{Name: name, Method: zip.Deflate, Modified: time.Now()}
	header.SetMode(0o600)
	return p.CreateHeader(header)
}

func (p *packer) add(name string, data []byte) error {
	file, err := p.create(name, int64(len(data)))
	if err == nil {
		_, err = file.Write(data)
	}
	return err
}

// addFolder leaves links out, since they may lead to any file of the user's.
func (p *packer) addFolder(under string, folder fs.FS) error {
	return fs.WalkDir(folder, ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || !entry.Type().IsRegular() {
			return err
		}
		from, err := folder.Open(name)
		if err != nil {
			return err
		}
		defer from.Close()
		info, err := from.Stat()
		if err != nil {
			return err
		}
		to, err := p.create(path.Join(under, name), info.Size())
		if err == nil {
			_, err = io.CopyN(to, from, info.Size())
		}
		return err
	})
}

func runFolder(index int) string { return "runs/" + strconv.Itoa(index+1) }

func isPlain(name string) bool { return fs.ValidPath(name) && !strings.ContainsAny(name, "\\\x00") }
