package agent

import (
	"reel/browser/live"
	"reel/scripts/runs"
)

// Phase is what an agent is busy with.
type Phase string

// The phases of a run.
const (
	Planning Phase = "planning"
	InReview Phase = "review" // it waits for Approve or Reject
	Working  Phase = "working"
	Waiting  Phase = "waiting" // for the Answer to its Checkpoint
	Finished Phase = "finished"
)

// State is all that there is to show of a run. It holds no secret, but text from pages and models.
type State struct {
	ID      string `json:"id"`      // of the run
	Session string `json:"session"` // open from the first action until the run ends
	Phase   Phase  `json:"phase"`
	Progress
	Stream     []Entry      `json:"stream"`             // only grows
	Thinking   string       `json:"thinking,omitempty"` // the model's reasoning in the turn under way
	Checkpoint *Checkpoint  `json:"checkpoint,omitempty"`
	Turns      int          `json:"turns"`
	Tokens     runs.Tokens  `json:"tokens"`
	Outcome    runs.Outcome `json:"outcome"`
	Problem    string       `json:"problem,omitempty"` // why it failed, or what it would have asked
}

// Plan is what the agent may do once it is approved.
type Plan struct {
	Sites []string `json:"sites"` // see live.Fence
	Steps []Step   `json:"steps"`
}

// Step is one step of a plan.
type Step struct {
	Action string `json:"action"`
	Target string `json:"target"`
	// Expect is the result in words. If it is an expect command instead, that command decides.
	Expect     string `json:"expect"`
	Submits    bool   `json:"submits"`
	Constraint string `json:"constraint,omitempty"` // the user's

	Added   bool   `json:"added,omitempty"` // by the agent, as a sub-step of the next one that is not
	Status  Status `json:"status,omitempty"`
	Check   string `json:"check,omitempty"`   // the expectation that decided its status
	Finding string `json:"finding,omitempty"` // what the model said at its end
}

// Status is how a step has gone. It is empty for one that has not ended; the first such is the current one.
type Status string

// The ways in which a step ends.
const (
	Passed    Status = "passed"
	Unchecked Status = "unchecked"
	Failed    Status = "failed"
	Skipped   Status = "skipped"
)

// Entry is a line of the stream.
type Entry struct {
	Kind EntryKind `json:"kind"`
	Text string    `json:"text"`
	// Detail is a command's output or error.
	Detail string `json:"detail,omitempty"`
	Failed bool   `json:"failed,omitempty"`
}

// EntryKind says whose an Entry is.
type EntryKind string

// The kinds of Entry.
const (
	Heading   EntryKind = "step" // a step begins
	Reasoning EntryKind = "thought"
	Command   EntryKind = "command"
	Verdict   EntryKind = "result" // a step has ended
	AgentSaid EntryKind = "agent"
	UserSaid  EntryKind = "user"
)

// Reason is why the agent has stopped to ask.
type Reason string

// The reasons for a Checkpoint.
const (
	// These ask for consent, which only Answer.Allow gives.
	Submitting Reason = "submit"
	Leaving    Reason = "leave"
	Shell      Reason = "shell"
	Eval       Reason = "eval"
	File       Reason = "file"
	Secret     Reason = "secret"
	Guard      Reason = "guard"
	// After any answer to these it goes on.
	Unsure  Reason = "unsure"
	Stuck   Reason = "stuck"
	Captcha Reason = "captcha"
	Limit   Reason = "limit"
	Paused  Reason = "paused"
)

// Checkpoint is a stop with one question.
type Checkpoint struct {
	ID       int        `json:"id"`
	Reason   Reason     `json:"reason"`
	Consent  bool       `json:"consent"`  // whether it asks to allow something
	LastStep string     `json:"lastStep"` // the last one that has ended
	Decision string     `json:"decision"` // what it is about to do, or stuck on
	Question string     `json:"question"`
	Hold     *live.Hold `json:"hold,omitempty"`
}

// Answer ends a checkpoint.
type Answer struct {
	Checkpoint int  `json:"checkpoint"` // its ID
	Allow      bool `json:"allow"`
	// Trust also allows all that the site of a Submitting checkpoint submits in the rest of the run.
	Trust bool   `json:"trust"`
	Text  string `json:"text"`
	// Secret makes Text a password, which the model gets as a placeholder.
	Secret bool `json:"secret"`
}

// Limits bound a run. At a limit of turns or tokens it asks whether to go on. Zero stands for the default.
type Limits struct {
	Turns  int `json:"turns"`  // requests to the model
	Tokens int `json:"tokens"` // read and written
	Pages  int `json:"pages"`  // from which one step takes data
}

// DefaultLimits apply where none is given.
var DefaultLimits = Limits{Turns: 60, Tokens: 400_000, Pages: 20}
