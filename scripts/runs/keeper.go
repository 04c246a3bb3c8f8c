package runs

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"sync"
	"time"

	"github.com/gofrs/flock"

	"reel/browser/client"
	"reel/browser/live"
	"reel/browser/secret"
	"reel/browser/textfile"
)

// Keeper writes one run.
type Keeper struct {
	ID      string
	Secrets secret.Set // all that are known to matter to the run

	store     Store
	dir       string
	lock      *flock.Flock
	firstLine func(int) int
	stop      context.CancelFunc
	listened  chan struct{}

	mu        sync.Mutex
	log       *os.File
	witness   *client.Witness
	finishing bool
	problem   error
	files     files
}

// Subject is what a Keeper follows.
type Subject struct {
	Start
	Namespace string
	Secrets   []string
	Known     map[string]live.Likeness
	// FirstLine corrects the line that a command says it is on. It may be nil.
	FirstLine func(line int) int
}

// Begin starts a run. Commands belong to it if their caller has Env. Call End whatever happens.
func (s Store) Begin(ctx context.Context, subject Subject) (*Keeper, error) {
	k := &Keeper{store: s, firstLine: subject.FirstLine, listened: make(chan struct{})}
	k.Secrets.Add(subject.Secrets...)
	if err := k.create(subject.Start); err != nil {
		return nil, fmt.Errorf("cannot keep the run's evidence: %w", err)
	}
	// A run that is stopped still has its last evidence to gather.
	ctx, k.stop = context.WithCancel(context.WithoutCancel(ctx))
	daemon := client.Client{Namespace: subject.Namespace}
	connect := func() (*client.Witness, error) {
		return daemon.Witness(ctx, live.Witness{Run: k.ID, Secrets: k.Secrets.Values(), Known: subject.Known})
	}
	var err error
	if k.witness, err = connect(); err != nil {
		k.stop()
		return nil, errors.Join(err, k.log.Close(), k.lock.Close(), os.RemoveAll(k.dir))
	}
	go k.listen(k.witness, connect)
	return k, nil
}

func (k *Keeper) create(start Start) (err error) {
	if err := os.MkdirAll(k.store.Dir, 0o700); err != nil {
		return err
	}
	k.ID, err = k.store.newFolder(time.Now(), start)
	if k.dir = filepath.Join(k.store.Dir, k.ID); err == nil {
		err = k.store.inherit(k.ID, start.From)
	}
	if k.lock, k.files.dir = folderLock(k.dir), k.dir; err == nil {
		err = k.lock.Lock()
	}
	if err == nil {
		k.log, err = os.OpenFile(filepath.Join(k.dir, logName), os.O_CREATE|os.O_WRONLY|os.O_APPEND, 0o600)
	}
	if start.Version = Version; err == nil {
		k.write(entry{Start: &start}.masked(k.Secrets.Mask))
		k.store.announce()
	}
	if err = cmp.Or(err, k.problem); err != nil {
		_, _, _ = k.log.Close(), k.lock.Close(), os.RemoveAll(k.dir)
	}
	return err
}

// newFolder makes a run's folder, with the first id from that time on that is free.
func (s Store) newFolder(began time.Time, start Start) (id string, err error) {
	for err = os.ErrExist; errors.Is(err, os.ErrExist); began = began.Add(time.Millisecond) {
		id = idOf(began, start)
		err = os.Mkdir(filepath.Join(s.Dir, id), 0o700)
	}
	return id, err
}

// Env is the variable that ties a command to the run.
func (k *Keeper) Env() string { return live.RunVariable + "=" + k.ID }

// listen outlasts a daemon that ends, since the script's next line starts another.
func (k *Keeper) listen(witness *client.Witness, connect func() (*client.Witness, error)) {
	defer close(k.listened)
	for {
		for evidence, err := witness.Next(); err == nil; evidence, err = witness.Next() {
			k.take(evidence)
		}
		k.mu.Lock()
		err := context.Canceled
		if !k.finishing {
			if witness, err = connect(); err == nil {
				k.witness = witness
			}
		}
		k.mu.Unlock()
		if err != nil {
			return
		}
	}
}

func (k *Keeper) take(e live.Evidence) {
	switch {
	case e.Secrets != nil:
		k.Secrets.Add(e.Secrets...)
	case e.Frame != nil:
		if name, err := k.files.addPicture(e.Frame.JPEG); err == nil {
			k.write(entry{Time: e.Time, Picture: &Picture{
				Time: e.Time, File: name, Session: e.Session, Width: e.Frame.Width, Height: e.Frame.Height, View: e.Frame.View,
			}})
		} else if !errors.Is(err, errTooLarge) {
			k.mu.Lock()
			k.problem = cmp.Or(k.problem, err)
			k.mu.Unlock()
		}
	case e.Download != nil:
		k.write(entry{Time: e.Time, Kept: k.files.addDownload(*e.Download)})
	case e.Command != nil:
		if k.firstLine != nil {
			e.Command.Line = k.firstLine(e.Command.Line)
		}
		k.write(entry{Time: e.Time, Command: e.Command})
		for _, file := range e.Command.Files {
			k.write(entry{Time: e.Time, Kept: k.files.add(Kept{Step: e.Command.ID, Role: file.Role, Name: filepath.Base(file.Path), Origin: file.Path})})
		}
	default:
		k.write(entry{Time: e.Time, Change: e.Change, Console: e.Console, Request: e.Request})
	}
}

func (k *Keeper) write(e entry) {
	e.Time = cmp.Or(e.Time, time.Now().UnixMilli())
	k.mu.Lock()
	defer k.mu.Unlock()
	if _, err := k.log.Write(e.line()); err != nil && k.problem == nil {
		k.problem = err
	}
}

// How long a daemon may take over a run's last evidence.
const lastEvidence = 5 * time.Second

// Gather waits for the last evidence. After it the run can be read with all its steps, and Secrets is whole.
func (k *Keeper) Gather(outcome Outcome) {
	k.mu.Lock()
	k.finishing = true
	_ = k.witness.Finish(live.Ending{Passed: outcome == Passed})
	k.mu.Unlock()
	defer time.AfterFunc(lastEvidence, k.stop).Stop()
	<-k.listened
	k.stop()
}

// End closes the run, and returns it as it will be listed.
func (k *Keeper) End(end End) (Summary, error) {
	k.Gather(end.Outcome)
	k.write(entry{End: &end}.masked(k.Secrets.Mask))
	err := errors.Join(k.problem, k.log.Close(), k.maskLateSecrets(), k.lock.Close())
	summary, unread := k.store.Summarise(k.ID)
	if err = cmp.Or(err, unread); err != nil {
		return summary, fmt.Errorf("cannot keep the run's evidence: %w", err)
	}
	return summary, nil
}

// maskLateSecrets is the one exception to appending: a script may use a password before it types it into its field.
func (k *Keeper) maskLateSecrets() error {
	path := filepath.Join(k.dir, logName)
	before, err := os.ReadFile(path)
	if err != nil {
		return err
	}
	var after []byte
	for line := range bytes.Lines(before) {
		var e entry
		if k.Secrets.Mask(string(line)) != string(line) && json.Unmarshal(line, &e) == nil {
			line = e.masked(k.Secrets.Mask).line()
		}
		after = append(after, line...)
	}
	if bytes.Equal(before, after) {
		return nil
	}
	return textfile.Write(path, after, 0o600)
}
