package report

import (
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"reel/scripts/runs"
)

// isOf reports a run of the script that a person means by word. path is that word as an absolute path.
func isOf(run runs.Summary, word, path string) bool {
	bare := func(name string) string { return strings.TrimSuffix(strings.ToLower(name), ".sh") }
	return run.Path == path || bare(run.Name) == bare(word) || bare(filepath.Base(run.Path)) == bare(word)
}

// Find picks from runs, newest first: by id, by script, by a unique part of an id, or with no word the latest.
func Find(all []runs.Summary, word, path string) (string, error) {
	if len(all) == 0 {
		return "", errors.New("there are no runs yet; `reel run` makes one")
	}
	for _, matches := range []func(runs.Summary) bool{
		func(run runs.Summary) bool { return word == "" || run.ID == word },
		func(run runs.Summary) bool { return run.Path == path },
		func(run runs.Summary) bool { return isOf(run, word, path) },
	} {
		if at := slices.IndexFunc(all, matches); at >= 0 {
			return all[at].ID, nil
		}
	}
	var ids []string
	for _, run := range all {
		if strings.Contains(strings.ToLower(run.ID), strings.ToLower(word)) {
			ids = append(ids, run.ID)
		}
	}
	switch len(ids) {
	case 0:
		return "", fmt.Errorf("%w: %q; `reel runs` lists them", runs.ErrNotFound, word)
	case 1:
		return ids[0], nil
	}
	return "", fmt.Errorf("%q is part of %d runs' ids, such as %s and %s", word, len(ids), ids[0], ids[1])
}
