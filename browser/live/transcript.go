package live

// Assistant is the REEL_SOURCE of commands whose caller is known to be a model.
const Assistant = "assistant"

// Said is the step of a transcript whose Values are a whole command line. Target is its first element, if any.
const Said StepKind = "said"

// Transcript is what the callers of a session have done in it, ready to be written as a script.
type Transcript struct {
	Steps []Step
	// Refs says that some ref has no lasting selector. The snapshots that give it its number are then among the steps.
	Refs bool
}
