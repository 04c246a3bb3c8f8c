package agent

import (
	"encoding/json"
	"fmt"
	"time"

	"reel/browser/phrase"
	"reel/prompts/fit"
	"reel/scripts/runs"
)

func (a *Agent) newRemark(kind runs.RemarkKind, text string) runs.Remark {
	a.mu.Lock()
	defer a.mu.Unlock()
	a.remarks++
	return runs.Remark{ID: a.remarks, Kind: kind, Time: time.Now().UnixMilli(), Session: a.state.Session, URL: a.state.URL, Text: text}
}

func since(remark runs.Remark) float64 { return float64(time.Now().UnixMilli() - remark.Time) }

// milestone stores a remark from which another run can go on.
func (r *run) milestone(remark runs.Remark) {
	if progress := r.progress(); len(progress.Plan.Steps) > 0 {
		remark.Progress, _ = json.Marshal(progress)
	}
	r.keeper.Remark(remark)
}

// hide makes text from a page or a program fit for the model and for viewers.
func (r *run) hide(text string) string { return r.keeper.Secrets.Mask(r.variables.hide(text)) }

func (r *run) show(entry Entry) {
	entry.Detail = phrase.Shorten(entry.Detail, 2000)
	r.update(func(s *State) { s.Stream = append(s.Stream, entry) })
}

// lessons are the notes on flagged steps of this task's earlier runs, newest first, as far as there is room.
func (r *run) lessons() (text string) {
	store, omitted := r.options.Store, 0
	for _, id := range store.Of(runs.Start{Task: r.progress().Task}) {
		if summary, _ := store.Summarise(id); !summary.Annotated {
			continue
		}
		earlier, _ := store.Read(id)
		for _, step := range earlier.Steps {
			if step.Review == nil || step.Review.Foreign || step.Review.Verdict != runs.Flagged && step.Review.Verdict != runs.Incorrect {
				continue
			}
			what := spell(step.Args)
			if step.Remark != nil {
				what = step.Remark.Text
			}
			lesson := fmt.Sprintf("- %q was marked %s. %s\n", phrase.Shorten(what, 120), step.Review.Verdict, phrase.OneLine(r.takeIn(step.Review.Note)))
			if fit.Tokens(text+lesson) > r.options.Model.Room()/8 {
				omitted++
			} else {
				text += lesson
			}
		}
	}
	if text != "" {
		r.show(Entry{Kind: AgentSaid, Text: "I have the notes on earlier runs of this task.", Detail: text})
	}
	if omitted > 0 {
		r.show(Entry{Kind: AgentSaid, Text: fmt.Sprintf("The model's context has no room for %d of the notes on earlier runs.", omitted), Failed: true})
	}
	return text
}
