package writer

import (
	"context"
	"slices"
	"strings"

	"reel/scripts/lint"
)

// checked is a reply with its mistakes.
type checked struct {
	job
	problems []lint.Finding
	parses   bool
}

func check(ctx context.Context, j job) checked {
	script := j.script()
	_, err := parseBash(script)
	c := checked{job: j, problems: j.missesOnPage(ctx, script), parses: err == nil}
	for _, problem := range lint.Check(j.Table, script) {
		c.problems = append(c.problems, lint.Finding{Line: problem.Line, Message: problem.Message})
	}
	// Talk, such as a refusal, often passes for bash.
	if len(c.problems) == 0 && len(lint.Calls(script)) == 0 && isTalk(j.target) {
		c.problems = append(c.problems, lint.Finding{Line: strings.Count(j.before, "\n") + 1, Message: "This is a sentence, not a command"})
	}
	slices.SortStableFunc(c.problems, func(a, b lint.Finding) int { return a.Line - b.Line })
	return c
}

func isTalk(code string) bool {
	first, _, spaced := strings.Cut(code, " ")
	return spaced && first != "" && 'A' <= first[0] && first[0] <= 'Z' && !strings.ContainsAny(first, "=(")
}

// mendable are the problems in the lines that the model may change.
func (c checked) mendable() []lint.Finding {
	return slices.DeleteFunc(slices.Clone(c.problems), func(problem lint.Finding) bool { return !c.isInTarget(problem.Line) })
}

// isNoWorseThan knows that a syntax error hides the problems after it.
func (c checked) isNoWorseThan(other checked) bool {
	if c.parses != other.parses {
		return c.parses
	}
	return len(c.problems) <= len(other.problems)
}

// missesOnPage judges the lines that the model wrote, and the one that failed. The user's others may well be meant for
// another state of the page.
func (j job) missesOnPage(ctx context.Context, script string) []lint.Finding {
	misses := []lint.Finding{}
	if !j.Page.isStillShown(ctx) {
		return misses
	}
	old, lines := strings.Split(j.original(), "\n"), strings.Split(script, "\n")
	page := lint.Page{URL: j.Page.URL, Env: j.Env, Count: func(selector string) (int, error) { return j.Page.count(ctx, selector) }}
	if failed := j.Failure.Line; failed > 0 && failed <= len(old) && j.Failure.isOn(j.Page) {
		// The page is as the lines above the failure left it, so it says nothing once those change.
		if failed > len(lines) || !slices.Equal(old[:failed-1], lines[:failed-1]) {
			return misses
		}
		page.At, old = failed, slices.Delete(old, failed-1, failed)
	}
	for _, miss := range lint.OnPage(j.Table, script, page) {
		if !slices.Contains(old, lines[miss.Line-1]) {
			misses = append(misses, miss)
		}
	}
	return misses
}
