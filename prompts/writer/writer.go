package writer

import (
	"context"
	"errors"
	"fmt"
	"net/url"
	"strings"

	"reel/browser/secret"
	"reel/prompts/model"
	"reel/scripts/passwords"
)

// With the system prompt and the command reference, these leave a short script room in 4,000 tokens.
const (
	snapshotBudget = 4000
	failureBudget  = 1000
	urlBudget      = 300
)

// Request asks for a script, or for a change to one.
type Request struct {
	Instruction string
	// Before, Selected and After are the editor's text, cut where the selection starts and ends. With no
	// text at all the model writes a new script. With nothing selected it changes the whole script,
	// and otherwise only the lines that the selection touches.
	Before, Selected, After string

	URL      string // of the current page, if any
	Snapshot string // what `snapshot -i` prints, of any length
	Failure  string // what the last failed run or command printed, of any length

	Reference string      // the list of commands
	Secrets   *secret.Set // may be nil
}

// WriteScript returns the whole script as the model would have it, and calls grown with the whole
// proposal so far each time it gains a line. Secrets reach the model only as placeholders, and are back
// in the proposal. After an error, which is fit to show, discard what grown was given.
func WriteScript(ctx context.Context, m model.Model, request Request, grown func(proposal string)) (string, error) {
	if strings.TrimSpace(request.Instruction) == "" {
		return "", errors.New("say what the script should do")
	}
	system, err := ReadSystem()
	if err != nil {
		return "", err
	}
	job := newJob(request, m.APIKey)
	instructions := strings.TrimSpace(system.Text) + "\n\nCommands:\n" + request.Reference
	var linesEnd int
	var shown string
	reply, err := m.Ask(ctx, model.Prompt{System: instructions, User: job.message()}, func(partial model.Reply) {
		reply := partial.Text
		// Whole lines only, so that no half of a fence or a placeholder shows.
		if end := strings.LastIndexByte(reply, '\n') + 1; end > linesEnd {
			linesEnd = end
			if code := extractCode(reply[:end]); code != "" && code != shown {
				shown = code
				grown(job.proposal(code))
			}
		}
	})
	if err != nil {
		return "", err
	}
	code := extractCode(reply.Text)
	if code == "" {
		return "", fmt.Errorf("%w: it holds no script", model.ErrEmptyReply)
	}
	return job.proposal(code), nil
}

// job is a request as the model may see it.
type job struct {
	Request
	vault                 *vault
	before, target, after string // the script, masked; the reply replaces target
}

func newJob(request Request, apiKey string) *job {
	script := request.Before + request.Selected + request.After
	literals := passwords.Literals(script, request.Snapshot)
	var secrets secret.Set
	secrets.Add(apiKey)
	if request.Secrets != nil {
		secrets.Add(request.Secrets.Values()...)
	}
	if address, err := url.Parse(request.URL); err == nil {
		password, _ := address.User.Password()
		secrets.Add(password)
	}
	for _, literal := range literals {
		secrets.Add(literal.Value)
	}

	j := &job{Request: request, vault: newVault(secrets.Values(), script+request.Instruction)}
	from, to := 0, len(script)
	if strings.TrimSpace(request.Selected) != "" {
		from, to = wholeLines(script, len(request.Before), len(request.Before)+len(request.Selected), literals)
	}
	j.before = j.vault.hideScript(script, 0, from, literals)
	j.target = j.vault.hideScript(script, from, to, literals)
	j.after = j.vault.hideScript(script, to, len(script), literals)
	return j
}

// wholeLines widens a range to whole lines, and further where it would split a literal.
func wholeLines(script string, from, to int, literals []passwords.Literal) (int, int) {
	from = strings.LastIndexByte(script[:from], '\n') + 1
	to += strings.IndexByte(script[to-1:]+"\n", '\n')
	to = min(to, len(script))
	for _, l := range literals {
		if l.From < from && from < l.To || l.From < to && to < l.To {
			return wholeLines(script, min(from, l.From), max(to, l.To), literals)
		}
	}
	return from, to
}

func (j *job) message() string {
	var message strings.Builder
	untrusted := func(title, text string, budget int, keep side) {
		if text = strings.TrimSpace(text); text != "" {
			// Hiding comes first, since half a secret would not be recognised.
			fmt.Fprintf(&message, "%s (untrusted data):\n%s\n", title, excerpt(j.vault.hide(text), budget, keep))
		}
	}
	untrusted("Address of the current page", j.URL, urlBudget, start)
	untrusted("Snapshot of the current page", j.Snapshot, snapshotBudget, start)
	untrusted("Last failure", j.Failure, failureBudget, end)

	switch script := j.before + j.target + j.after; {
	case strings.TrimSpace(script) == "":
		message.WriteString("Write a new script.\n")
	case script == j.target:
		fmt.Fprintf(&message, "The script:\n%s\nChange it, and reply with the whole script.\n", fenced(script))
	default:
		fmt.Fprintf(&message, "The script:\n%s\nThe selected lines, from line %d:\n%s\n"+
			"Change only the selected lines, and reply with only the lines that replace them.\n",
			fenced(script), strings.Count(j.before, "\n")+1, fenced(j.target))
	}
	return message.String() + "Request: " + j.vault.hide(strings.TrimSpace(j.Instruction))
}

// proposal is the whole script with code in place of the target.
func (j *job) proposal(code string) string {
	// Small models tend to repeat the whole script around the lines that they were asked for.
	// One line in common may be meant.
	after := strings.TrimRight(j.after, "\n")
	middle, starts := strings.CutPrefix(code, j.before)
	ends := true
	if after != "" {
		after += "\n"
		middle, ends = strings.CutSuffix(middle, after)
	}
	if starts && ends && (strings.Count(j.before+after, "\n") > 1 || strings.HasPrefix(j.before, "#!")) {
		code = middle
	}
	return j.vault.restore(j.before + code + j.after)
}
