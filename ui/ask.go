package ui

import (
	"cmp"
	"context"
	"os"

	"reel/prompts/model"
	"reel/prompts/writer"
	"reel/scripts/runs"
)

type askRequest struct {
	Prompt string
	cut
	// Fix asks to mend the script's failure in a kept run, or with no Run in the workbench's last one.
	Fix *struct{ Run string }
}

// askUpdate holds the whole script as proposed so far, or as finally proposed, or why there is none.
type askUpdate struct {
	Draft    *writer.Draft    `json:"draft,omitempty"`
	Proposal *writer.Proposal `json:"proposal,omitempty"`
	Error    string           `json:"error,omitempty"`
}

// serveAsk takes a request on a socket of its own, so that a page cancels it by leaving.
func (w *workbench) serveAsk(ctx context.Context, page *socket) {
	receive(page, func(request askRequest) {
		go func() {
			proposal, err := w.ask(ctx, request, func(draft writer.Draft) { page.send(askUpdate{Draft: &draft}, nil) })
			if err != nil {
				page.send(askUpdate{Error: err.Error()}, nil)
				return
			}
			page.send(askUpdate{Proposal: &proposal}, nil)
		}()
	})
}

func (w *workbench) ask(ctx context.Context, asked askRequest, grown func(writer.Draft)) (writer.Proposal, error) {
	m, err := model.Load()
	if err != nil {
		return writer.Proposal{}, err
	}
	request := writer.Request{
		Instruction: asked.Prompt, Before: asked.Before, Selected: asked.Selected, After: asked.After,
		Failure: writer.Failure{Text: w.failures.String()}, Table: w.table, Env: append(os.Environ(), w.shop.Env()),
	}
	if asked.Fix != nil {
		request.Instruction = writer.FixInstruction
		if request.Failure, err = w.failureIn(asked.Fix.Run, asked.Before+asked.Selected+asked.After); err != nil {
			return writer.Proposal{}, err
		}
	}
	request.Page, request.Secrets = writer.Look(ctx, w.engine.client()), w.secrets.Values()
	return writer.Write(ctx, m, request, grown)
}

func (w *workbench) failureIn(id, script string) (writer.Failure, error) {
	last, _ := w.runner.state.get()
	if id = cmp.Or(id, last.Run); id != "" {
		run, err := runs.Home().Read(id)
		if err != nil {
			return writer.Failure{}, err
		}
		return writer.FailureOf(run, script), nil
	}
	failure := writer.Failure{Text: w.failures.String()} // A run of a selection is not kept.
	if last.Source == script {
		failure.Line = last.Failed
	}
	return failure, nil
}
