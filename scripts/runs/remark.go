package runs

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"path/filepath"
	"slices"

	"reel/browser/live"
)

// RemarkKind says what the agent did, where that was no browser command.
type RemarkKind string

// The kinds of Remark.
const (
	Planned      RemarkKind = "plan"         // Text is a plan that the model proposed, or the one that was approved
	Thought      RemarkKind = "think"        // Text is why the model chose the commands that follow
	Tool         RemarkKind = "tool"         // Text is a shell command or a file to write, and Answer what came of it
	Judged       RemarkKind = "result"       // Text says how a step of the plan ended
	Checkpoint   RemarkKind = "checkpoint"   // Text is the question, and Answer the user's
	Interjection RemarkKind = "interjection" // Text is the user's, and Answer the agent's
	Ended        RemarkKind = "summary"
)

// Remark is a step of the agent's own. One that is written again, with its answer, replaces the first.
type Remark struct {
	ID      int        `json:"id"`
	Kind    RemarkKind `json:"kind"`
	Time    int64      `json:"time"`
	Millis  float64    `json:"ms"`
	Session string     `json:"session"`
	URL     string     `json:"url,omitempty"`
	Text    string     `json:"text"`
	Answer  string     `json:"answer,omitempty"`
	Problem string     `json:"problem,omitempty"`

	// These tell of a request to the model. System is left out while it stays the same.
	System    string `json:"system,omitempty"`
	Prompt    string `json:"prompt,omitempty"`
	Reasoning string `json:"reasoning,omitempty"`
	Reply     string `json:"reply,omitempty"`
	Tokens    Tokens `json:"tokens,omitzero"`

	// Progress is all that the agent needs to go on from here.
	Progress json.RawMessage `json:"progress,omitempty"`
}

// Tokens counts what a model read and wrote.
type Tokens struct {
	In        int  `json:"in"`
	Out       int  `json:"out"`
	Estimated bool `json:"estimated,omitempty"` // the provider did not count them all
}

// Plus is the sum of two counts.
func (t Tokens) Plus(more Tokens) Tokens {
	return Tokens{In: t.In + more.In, Out: t.Out + more.Out, Estimated: t.Estimated || more.Estimated}
}

func (t Tokens) String() string {
	if t.Estimated {
		return fmt.Sprintf("about %d in, %d out", t.In, t.Out)
	}
	return fmt.Sprintf("%d in, %d out", t.In, t.Out)
}

// Remark adds a remark to the run.
func (k *Keeper) Remark(remark Remark) { k.write(entry{Remark: &remark}.masked(k.Secrets.Mask)) }

// Workspace is the folder of the files that the agent makes and downloads in a run.
func (s Store) Workspace(id string) string { return filepath.Join(s.Dir, id, "files") }

func (r Remark) masked(mask func(string) string) *Remark {
	for _, text := range []*string{&r.URL, &r.Text, &r.Answer, &r.Problem, &r.Prompt, &r.Reasoning, &r.Reply} {
		*text = mask(*text)
	}
	decoder := json.NewDecoder(bytes.NewReader(r.Progress))
	decoder.UseNumber()
	if progress := any(nil); decoder.Decode(&progress) == nil {
		r.Progress, _ = json.Marshal(maskStrings(progress, mask))
	}
	return &r
}

// maskStrings spares the JSON around the strings, in which a password such as 1234 or true may occur too.
func maskStrings(value any, mask func(string) string) any {
	switch value := value.(type) {
	case string:
		return mask(value)
	case []any:
		for i := range value {
			value[i] = maskStrings(value[i], mask)
		}
	case map[string]any:
		for key := range value {
			value[key] = maskStrings(value[key], mask)
		}
	}
	return value
}

// withRemarks goes by time, since commands reach the log later than the remarks that follow them.
func withRemarks(commands []Step, remarks []Remark) []Step {
	if len(remarks) == 0 {
		return commands
	}
	slices.SortFunc(remarks, func(a, b Remark) int { return a.ID - b.ID })
	var steps []Step
	for _, r := range remarks {
		step := newStep(live.Event{
			Done: true, Time: r.Time, Millis: r.Millis, Session: r.Session, Args: []string{string(r.Kind)},
			Error: r.Problem, Exit: min(len(r.Problem), 1), URL: r.URL,
		})
		step.Remark = &r
		steps = append(steps, step)
	}
	steps = append(steps, commands...)
	slices.SortStableFunc(steps, func(a, b Step) int { return cmp.Compare(a.Time, b.Time) })
	return steps
}
