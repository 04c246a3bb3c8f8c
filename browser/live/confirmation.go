package live

// Confirmation is a command that waits for a person's word. The confirm and deny commands take its ID.
type Confirmation struct {
	ID      string `json:"id"`
	Session string `json:"session"`
	Action  string `json:"action"`  // what the policy calls it
	Command string `json:"command"` // with secrets masked
	URL     string `json:"url"`     // of the page that it would act on
}

// Agent is the REEL_SOURCE of the agent's commands. The agent asks its user itself: a command that needs a confirmation
// fails with the message Unconfirmed, and runs when it is given again with ConfirmedVariable set.
const (
	Agent             = "agent"
	Unconfirmed       = "your guards ask for a confirmation before this command"
	ConfirmedVariable = "REEL_CONFIRMED"
)
