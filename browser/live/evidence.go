package live

// This file holds what the daemon tells the keeper of a run.

// The variables that tie a call to a run, and to the line of the script that made it.
const (
	RunVariable  = "REEL_RUN"
	LineVariable = "REEL_LINE"
)

// UnfailedVariable is set for as long as no command of the script has failed, Reel's or any other.
const UnfailedVariable = "REEL_UNFAILED"

// LastPictureVariable asks for a last picture of even a script that passes quickly.
const LastPictureVariable = "REEL_LAST_PICTURE"

// Witness opens a stream of Evidence about the calls of one run, in whichever session.
type Witness struct {
	Run string `json:"run"`
	// Secrets are those that the keeper knows of.
	Secrets []string `json:"secrets,omitempty"`
	// Known is what each selector meant when the script last passed.
	Known map[string]Likeness `json:"known,omitempty"`
	// Caller asks for the secrets of its session too, as they are now.
	Caller *Caller `json:"caller,omitempty"`
}

// Ending is a keeper's last message, which asks for the rest of the evidence.
type Ending struct {
	Passed bool `json:"passed"`
}

// Caller is what decides which session a client's commands go to.
type Caller struct {
	Dir string   `json:"dir"`
	Env []string `json:"env"`
}

// Evidence is one thing that happened in a run, with secrets masked. Exactly one field after Time is set.
type Evidence struct {
	Time     int64     `json:"time"` // Unix milliseconds
	Command  *Event    `json:"command,omitempty"`
	Frame    *Frame    `json:"frame,omitempty"`
	Session  string    `json:"session,omitempty"` // beside a Frame
	Change   *Change   `json:"change,omitempty"`
	Console  *Line     `json:"console,omitempty"`
	Request  *Request  `json:"request,omitempty"`
	Download *Download `json:"download,omitempty"`
	// Secrets are all that are known so far, sent as they grow. They must not be shown or stored.
	Secrets []string `json:"secrets,omitempty"`
}

// Sighting is what a command of a run saw of the page.
type Sighting struct {
	Line     int       `json:"line,omitempty"`    // of the script
	URL      string    `json:"url,omitempty"`     // when it ended
	Arrived  int64     `json:"arrived,omitempty"` // of the document that was there then, as in a View
	Target   *Target   `json:"target,omitempty"`
	Files    []File    `json:"files,omitempty"`
	Proposal *Proposal `json:"proposal,omitempty"`
	Warnings []string  `json:"warnings,omitempty"`
}

// Target is the element that a command found.
type Target struct {
	Selector string `json:"selector"`
	// Box is x, y, width and height in the pixels of a Frame. An element in a frame of another origin has none.
	Box      []float64              `json:"box,omitempty"`
	View     `json:"view,omitzero"` // in which Box was measured
	Likeness Likeness               `json:"likeness"`
}

// View says which part of which document a tab shows.
type View struct {
	Arrived int64      `json:"arrived"`         // when the document did, in Unix milliseconds
	Scroll  [2]float64 `json:"scroll,omitzero"` // across and down
}

// Handover is how many milliseconds after a document's arrival a frame may still show the one before.
const Handover = 50

// Likeness holds the traits by which an element may be known again, such as its role, name and id.
type Likeness map[string]string

// Proposal is a selector that may mean the element which another no longer finds.
type Proposal struct {
	Old string `json:"old"`
	New string `json:"new"`
	Was string `json:"was"` // such as: button "Save"
}

// FileRole says what a file is to the command that reports it.
type FileRole string

// The roles of a File.
const (
	Baseline   FileRole = "baseline" // what `expect screenshot` compared with; it may not exist
	Actual     FileRole = "actual"
	Difference FileRole = "difference"
	Screenshot FileRole = "screenshot"
)

// File is a picture that a command wrote or compared with.
type File struct {
	Role FileRole `json:"role"`
	Path string   `json:"path"` // absolute
}

// Change is text that came onto the page, or left it.
type Change struct {
	Added   []string `json:"added,omitempty"`
	Removed []string `json:"removed,omitempty"`
	More    int      `json:"more,omitempty"` // how many are not listed
}
