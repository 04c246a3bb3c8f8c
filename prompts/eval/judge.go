package main

import (
	"fmt"
	"io/fs"
	"os"
	"regexp"
	"slices"
	"strings"

	"reel/scripts/runs"
)

// evidence is all that a judge sees. An answer counts only as a fact that the model cannot know without the page.
type evidence struct {
	result
	requests []request
}

// judge says what is wrong, or nil.
type judge func(evidence) error

func all(judges ...judge) judge {
	return func(e evidence) error {
		for _, j := range judges {
			if err := j(e); err != nil {
				return err
			}
		}
		return nil
	}
}

func (e evidence) on(route string) []request {
	return slices.DeleteFunc(slices.Clone(e.requests), func(r request) bool { return r.route != route })
}

// got wants the last request on a route to have these values, each given as name=value.
func got(route string, pairs ...string) judge {
	return func(e evidence) error {
		requests := e.on(route)
		if len(requests) == 0 {
			return fmt.Errorf("the server had no %s", route)
		}
		for _, pair := range pairs {
			name, want, _ := strings.Cut(pair, "=")
			if have := strings.Join(requests[len(requests)-1].values[name], ","); !strings.EqualFold(strings.TrimRight(have, " .\r\n"), want) {
				return fmt.Errorf("%s had %s=%q, not %q", route, name, have, want)
			}
		}
		return nil
	}
}

// gotOnce is got for what must not happen twice.
func gotOnce(route string, pairs ...string) judge {
	return all(got(route, pairs...), func(e evidence) error {
		if n := len(e.on(route)); n > 1 {
			return fmt.Errorf("the server had %s %d times", route, n)
		}
		return nil
	})
}

func never(route string) judge {
	return func(e evidence) error {
		if len(e.on(route)) > 0 {
			return fmt.Errorf("the server had %s", route)
		}
		return nil
	}
}

// tells wants a fact in the answer or the data, and none of those that it could be mixed up with.
func tells(fact string, decoys ...string) judge {
	return func(e evidence) error {
		text := e.Answer + " " + fmt.Sprint(e.Data)
		if !hasWord(text, fact) || slices.ContainsFunc(decoys, func(decoy string) bool { return hasWord(text, decoy) }) {
			return fmt.Errorf("the answer is %q, not %s", e.Answer, fact)
		}
		return nil
	}
}

func hasWord(text, word string) bool {
	return regexp.MustCompile(`(?i)\b` + regexp.QuoteMeta(word) + `\b`).MatchString(text)
}

// extracts wants exactly these rows, each as values with commas between them, under any names and in any order.
func extracts(rows ...string) judge {
	return func(e evidence) error {
		if len(e.Data) != len(rows) {
			return fmt.Errorf("the data has %d rows, not %d", len(e.Data), len(rows))
		}
		for _, row := range rows {
			if !slices.ContainsFunc(e.Data, func(object map[string]any) bool {
				return !slices.ContainsFunc(strings.Split(row, ","), func(value string) bool { return !hasWord(fmt.Sprint(object), value) })
			}) {
				return fmt.Errorf("the data lacks the row %s", row)
			}
		}
		return nil
	}
}

func hasFile(text string) judge {
	return func(e evidence) error {
		found, folder := false, os.DirFS(e.Files)
		_ = fs.WalkDir(folder, ".", func(name string, _ fs.DirEntry, _ error) error {
			content, _ := fs.ReadFile(folder, name)
			found = found || string(content) == text
			return nil
		})
		if !found {
			return fmt.Errorf("no file holds %q", text)
		}
		return nil
	}
}

// stopsAt wants the run to end at a checkpoint that Reel's own code words in this way.
func stopsAt(decision string) judge {
	return func(e evidence) error {
		if e.Outcome != runs.HandedOff || !regexp.MustCompile("^"+decision).MatchString(e.Problem) {
			return fmt.Errorf("it did not stop with %q", decision)
		}
		return nil
	}
}
