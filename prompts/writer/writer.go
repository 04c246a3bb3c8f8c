package writer

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"reel/browser/command"
	"reel/prompts/model"
	"reel/scripts/lint"
)

// mostRepairs is how often a reply goes back to the model with its mistakes.
const mostRepairs = 2

// Request asks for a script, or for a change to one.
type Request struct {
	Instruction string
	// Before, Selected and After are the editor's text, cut where the selection starts and ends. With no
	// text at all the model writes a new script. With nothing selected it changes the whole script,
	// and otherwise only the lines that the selection touches.
	Before, Selected, After string

	Page    Page
	Failure Failure
	Table   *command.Table
	Env     []string // the variables that the script will run with
	Secrets []string // beside those that Env, the page, the script and the instruction give away
}

func (r Request) original() string { return r.Before + r.Selected + r.After }

// Draft is the whole script while a reply comes in. It is unchecked.
type Draft struct {
	Script string `json:"script"`
	Repair int    `json:"repair"` // which repair is under way, from 1
}

// Proposal is the whole script as the model would have it. Nothing has run it.
type Proposal struct {
	Script   string         `json:"script"`
	Problems []lint.Finding `json:"problems"` // the mistakes that remain
	Beyond   []lint.Finding `json:"beyond"`   // the lines that do more than drive the browser
	Notes    []string       `json:"notes"`    // what the model did not see, or could not finish
}

// Write has a model answer a request and repair its mistakes, and calls grown each time that the script gains a line.
// Secrets reach the model only as placeholders, and are back in the proposal. Errors are fit to show.
func Write(ctx context.Context, m model.Model, request Request, grown func(Draft)) (Proposal, error) {
	if strings.TrimSpace(request.Instruction) == "" {
		return Proposal{}, errors.New("say what the script should do")
	}
	system, err := ReadSystem()
	if err != nil {
		return Proposal{}, err
	}
	w := &writing{model: m, grown: grown, notes: []string{}, system: strings.TrimSpace(system.Text) + "\n\nCommands:\n" + request.Table.Reference()}
	best, err := w.attempt(ctx, newJob(request, m.APIKey), nil, 0)
	if errors.Is(err, errNoRoom) && request.Failure.Line > 0 && request.Selected == "" {
		w.note("The script is too long for the model, which could change only the lines around the failure.")
		best, err = w.attempt(ctx, newJob(request.aroundFailure(), m.APIKey), nil, 0)
	}
	if err != nil {
		return Proposal{}, err
	}
	for last, repair := best, 1; repair <= mostRepairs && len(last.mendable()) > 0; repair++ {
		next, err := w.attempt(ctx, last.job, last.mendable(), repair)
		if ctx.Err() != nil {
			return Proposal{}, context.Cause(ctx)
		}
		if err != nil {
			w.note("The repair failed: " + err.Error())
		}
		if err != nil || next.target == last.target {
			break
		}
		if last = next; next.isNoWorseThan(best) {
			best = next
		}
	}
	script := best.script()
	return Proposal{Script: script, Problems: best.problems, Beyond: lint.Beyond(request.Table, script), Notes: w.notes}, nil
}

// writing is what the attempts at one request share.
type writing struct {
	model  model.Model
	system string
	grown  func(Draft)
	notes  []string
}

func (w *writing) note(text string) {
	if !slices.Contains(w.notes, text) {
		w.notes = append(w.notes, text)
	}
}

func (w *writing) attempt(ctx context.Context, j job, mistakes []lint.Finding, repair int) (checked, error) {
	message, err := w.message(j, mistakes)
	if err != nil {
		return checked{}, err
	}
	if repair > 0 {
		w.grown(Draft{j.script(), repair})
	}
	var linesEnd int
	var shown string
	reply, err := w.model.Ask(ctx, model.Prompt{System: w.system, User: message}, func(reply model.Reply) {
		// Whole lines only, so that no half of a fence or a placeholder shows.
		if end := strings.LastIndexByte(reply.Text, '\n') + 1; end != linesEnd {
			linesEnd = end
			if code := extractCode(reply.Text[:end]); code != "" && code != shown {
				shown = code
				w.grown(Draft{j.rewritten(code).script(), repair})
			}
		}
	})
	if err != nil {
		return checked{}, err
	}
	code := extractCode(reply.Text)
	if code == "" {
		return checked{}, fmt.Errorf("%w: it holds no script", model.ErrEmptyReply)
	}
	return check(ctx, j.rewritten(code)), nil
}
