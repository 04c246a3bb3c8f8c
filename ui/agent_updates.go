package ui

import (
	"context"
	"slices"
	"time"

	"reel/prompts/agent"
	"reel/scripts/runs"
)

const (
	// agentPace keeps a model that streams quickly from flooding the pages.
	agentPace = 40 * time.Millisecond
	shownRows = 200
)

// agentUpdate is the agent's run as a page shows it. State is nil while there is none.
type agentUpdate struct {
	// State has only the part of its stream that is new to the page, and only the first rows of data.
	State      *agent.State `json:"state"`
	StreamFrom int          `json:"streamFrom"`
	Rows       int          `json:"rows"`
	Result     *agentResult `json:"result,omitempty"`
}

// agentResult is what a run that has ended leaves behind.
type agentResult struct {
	Answer    string    `json:"answer"`
	Files     []runFile `json:"files"`
	Picture   string    `json:"picture,omitempty"` // of its last page
	HasScript bool      `json:"hasScript"`
	HasLogin  bool      `json:"hasLogin"`
}

func (s *agentSeat) serve(ctx context.Context, page *socket) {
	go func() {
		for ctx.Err() == nil {
			a, replaced := s.current.get()
			sendAgent(ctx, page, a, replaced)
		}
	}()
	receive(page, func(struct{}) {})
}

// sendAgent keeps a page up with one run, or with none, until that is replaced.
func sendAgent(ctx context.Context, page *socket, a *agent.Agent, replaced <-chan struct{}) {
	for sent := 0; ; time.Sleep(agentPace) {
		var update agentUpdate
		var changed <-chan struct{}
		if a != nil {
			update, changed = updateOf(a, sent)
			sent += len(update.State.Stream)
		}
		page.send(update, nil)
		select {
		case <-changed:
		case <-replaced:
			return
		case <-ctx.Done():
			return
		}
	}
}

func updateOf(a *agent.Agent, streamFrom int) (agentUpdate, <-chan struct{}) {
	state, changed := a.State()
	update := agentUpdate{State: &state, StreamFrom: streamFrom, Rows: len(state.Data.Rows)}
	if state.Phase == agent.Finished {
		update.Result = &agentResult{
			Answer: state.Answer(), Files: filesOf(state.ID), HasScript: hasCommands(state.Progress), HasLogin: a.Login() != nil,
		}
		if run, err := runs.Home().Read(state.ID); err == nil && len(run.Pictures) > 0 {
			update.Result.Picture = run.Pictures[len(run.Pictures)-1].File
		}
	}
	state.Stream, state.Lines, state.Data.Rows = state.Stream[streamFrom:], nil, state.Data.Rows[:min(update.Rows, shownRows)]
	return update, changed
}

func hasCommands(progress agent.Progress) bool {
	return slices.ContainsFunc(progress.Lines, func(line agent.Line) bool { return len(line.Words) > 0 })
}
