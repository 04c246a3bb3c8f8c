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
	// State has only the part of its stream that is new to the page, and neither lines nor data.
	State      *agent.State `json:"state"`
	StreamFrom int          `json:"streamFrom"`
	Result     *agentResult `json:"result,omitempty"`
}

// agentResult is what a run that has ended leaves behind.
type agentResult struct {
	Answer    string     `json:"answer"`
	Columns   []string   `json:"columns"`
	Cells     [][]string `json:"cells"` // of the first rows, each as JSON, since a page would round long numbers
	Rows      int        `json:"rows"`
	Files     []runFile  `json:"files"`
	Picture   string     `json:"picture,omitempty"` // of its last page
	HasScript bool       `json:"hasScript"`
	HasLogin  bool       `json:"hasLogin"`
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
	update := agentUpdate{State: &state, StreamFrom: streamFrom}
	if state.Phase == agent.Finished {
		update.Result = resultOf(state, a.Login() != nil)
	}
	state.Stream, state.Lines, state.Data = state.Stream[streamFrom:], nil, agent.Table{}
	return update, changed
}

func resultOf(state agent.State, hasLogin bool) *agentResult {
	result := &agentResult{
		Answer: state.Answer(), Columns: state.Data.Columns, Rows: len(state.Data.Rows),
		Files: filesOf(state.ID), HasScript: hasCommands(state.Progress), HasLogin: hasLogin,
	}
	for _, row := range state.Data.Rows[:min(result.Rows, shownRows)] {
		cells := make([]string, len(row))
		for i, cell := range row {
			cells[i] = string(cell)
		}
		result.Cells = append(result.Cells, cells)
	}
	if run, err := runs.Home().Read(state.ID); err == nil && len(run.Pictures) > 0 {
		result.Picture = run.Pictures[len(run.Pictures)-1].File
	}
	return result
}

func hasCommands(progress agent.Progress) bool {
	return slices.ContainsFunc(progress.Lines, func(line agent.Line) bool { return len(line.Words) > 0 })
}
