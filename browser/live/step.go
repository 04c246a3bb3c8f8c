package live

// StepKind says what a person did, or what came of it.
type StepKind string

// What a person does. Target is the element.
const (
	Click       StepKind = "click"
	DoubleClick StepKind = "dblclick"
	RightClick  StepKind = "rightclick"
	NewTab      StepKind = "newtab" // a link opened in another tab
	Check       StepKind = "check"
	Uncheck     StepKind = "uncheck"
	Draw        StepKind = "draw"   // the button held along Points of a canvas
	Fill        StepKind = "fill"   // Values holds all of the field's text
	Type        StepKind = "type"   // the same, for a field that then emptied itself
	Keys        StepKind = "keys"   // Values holds what was typed into a code editor or a terminal
	Select      StepKind = "select" // Values are the options
	Press       StepKind = "press"  // Values holds the keys; Target has the focus, if anything has
	Leave       StepKind = "leave"  // a press that only moved the focus
	Upload      StepKind = "upload" // Values are the files
	Answer      StepKind = "answer" // Values are the words of a dialog command
	SignIn      StepKind = "signin" // Values are a user and a password for HTTP authentication
	ShowTab     StepKind = "showtab"
	CloseTab    StepKind = "closetab" // for both, Values are the address of the tab and then those of the others
	Command     StepKind = "command"  // Values are the words of a command that needs no element
)

// What comes of the step before.
const (
	Drop       StepKind = "drop"       // it was the start of a drag, which ended on Target
	Void       StepKind = "void"       // it did nothing after all
	Stayed     StepKind = "stayed"     // it would have left the page, but the person chose to stay
	Arrived    StepKind = "arrived"    // Values are the new address and the one before
	Fetched    StepKind = "fetched"    // the page asked its server for something, or redrew itself late
	Polled     StepKind = "polled"     // the page keeps asking, and is never idle
	Downloaded StepKind = "downloaded" // Values holds the file's name
	Located    StepKind = "located"    // Values are the paths of the files that the Upload with this ID only named
)

// The course of a recording.
const (
	Began  StepKind = "began"  // Values holds the address, if a page is open
	Missed StepKind = "missed" // Values holds why something could not be recorded
	Ended  StepKind = "ended"
)

// PasswordMark stands on both sides of a number in place of a password. Equal passwords have the same number.
const PasswordMark = "\x00"

// Step is one report of a recording. Selectors in it are lasting ones, and no password is.
type Step struct {
	Kind StepKind `json:"kind"`
	// ID is shared by the reports of one gesture, each of which replaces the one before.
	ID        string   `json:"id,omitempty"`
	Element   string   `json:"element,omitempty"` // tells whether two steps are about the same element
	Target    string   `json:"target,omitempty"`
	Values    []string `json:"values,omitempty"`
	Modifiers []string `json:"modifiers,omitempty"` // the keys held during a click
	Points    []Point  `json:"points,omitempty"`
	// Scrolls and then Hovers brought Target into the page.
	Scrolls []Scroll `json:"scrolls,omitempty"`
	Hovers  []string `json:"hovers,omitempty"`
	// Pause is how many milliseconds the page let pass after typing, before what it Fetched.
	Pause int `json:"pause,omitempty"`
	// Fresh says that Target came with the last thing Fetched, so that waiting for it is enough.
	Fresh bool `json:"fresh,omitempty"`
}

// Point is a place in an element, in CSS pixels from its top left corner.
type Point struct {
	X int `json:"x"`
	Y int `json:"y"`
}

// Scroll is a distance by which an element, or else the page, was scrolled.
type Scroll struct {
	Within string `json:"within,omitempty"`
	Left   int    `json:"left"`
	Top    int    `json:"top"`
}
