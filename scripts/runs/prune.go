package runs

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"time"
	"unicode"

	"reel/browser/phrase"
)

// The limits past which runs are pruned.
const (
	runsPerScript = 20
	mostRuns      = 5000
	oldestRun     = 30 * 24 * time.Hour
)

const idTime = "20060102-150405.000"

// idOf sorts by time, and ends alike for all runs of one script.
func idOf(began time.Time, start Start) string { return began.UTC().Format(idTime) + suffixOf(start) }

func suffixOf(start Start) string {
	if start.Task != "" { // A task is the same however it is spaced and capitalised.
		start.Name, start.Path = "agent", strings.ToLower(phrase.OneLine(start.Task))
	}
	name := []rune(strings.Map(func(r rune) rune {
		if unicode.IsLetter(r) || unicode.IsDigit(r) {
			return r
		}
		return '-'
	}, strings.TrimSuffix(filepath.Base(start.Name), ".sh")))
	sum := sha256.Sum256([]byte(start.Path))
	return fmt.Sprintf("-%s-%x", string(name[:min(len(name), 30)]), sum[:3])
}

// Prune removes the runs that are past a limit. It spares those that are going or annotated, and within the age limit each script's last pass.
func (s Store) Prune() error {
	ids, err := s.ids()
	newer := map[string][]string{}
	for position, id := range ids {
		began, strange := time.Parse(idTime, id[:min(len(id), len(idTime))])
		if strange != nil {
			continue
		}
		script, isOld := id[len(idTime):], time.Since(began) > oldestRun
		if isOld || position >= mostRuns || len(newer[script]) >= runsPerScript {
			run, unread := s.Summarise(id)
			isLastPass := run.Outcome == Passed && !isOld && s.firstPass(newer[script]) == ""
			if unread == nil && !run.Annotated && run.Outcome != Running && !isLastPass || errors.Is(unread, ErrNotFound) && isOld {
				err = errors.Join(err, os.RemoveAll(filepath.Join(s.Dir, id)))
				continue
			}
		}
		newer[script] = append(newer[script], id)
	}
	return err
}

func (s Store) firstPass(ids []string) string {
	for _, id := range ids {
		if run, err := s.Summarise(id); err == nil && run.Outcome == Passed {
			return id
		}
	}
	return ""
}

// Of lists the ids of the runs of one script, newest first.
func (s Store) Of(start Start) (own []string) {
	ids, _ := s.ids()
	suffix := suffixOf(start)
	for _, id := range ids {
		if strings.HasSuffix(id, suffix) {
			own = append(own, id)
		}
	}
	return own
}
