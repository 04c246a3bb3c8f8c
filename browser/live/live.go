// Package live holds the messages between the daemon and a viewer of one session.
package live

// Update is one message to a viewer. Exactly one field is set.
type Update struct {
	State    *State    `json:"state,omitempty"`    // sent first, and on every change
	Frame    *Frame    `json:"frame,omitempty"`    // one for each Control.NextFrame
	Elements *Elements `json:"elements,omitempty"` // on every change of the page, after Control.Inspect
	Event    *Event    `json:"event,omitempty"`    // of every session
	Aside    *Aside    `json:"aside,omitempty"`
	Step     *Step     `json:"step,omitempty"` // between the two values of Control.Record
	// Secrets are all the passwords known so far, for a secret.Set. They must not be shown or stored.
	Secrets []string `json:"secrets,omitempty"`
}

// Status is how a session's browser is doing.
type Status string

// The statuses of a session.
const (
	Closed   Status = "closed"
	Starting Status = "starting"
	Loading  Status = "loading"
	Ready    Status = "ready"
	Crashed  Status = "crashed"
)

// State describes a session and its current tab.
type State struct {
	Status     Status  `json:"status"`
	URL        string  `json:"url"`
	Title      string  `json:"title"`
	CanBack    bool    `json:"canBack"`
	CanForward bool    `json:"canForward"`
	Tabs       []Tab   `json:"tabs"`
	Dialog     *Dialog `json:"dialog"` // answered with the dialog command
	Surroundings
}

// Tab is one tab of a session. The tab command takes its ID.
type Tab struct {
	ID     string `json:"id"`
	Title  string `json:"title"`
	URL    string `json:"url"`
	Active bool   `json:"active"`
}

// Dialog is an open alert, confirm, prompt or beforeunload.
type Dialog struct {
	Type          string `json:"type"`
	Message       string `json:"message"`
	DefaultPrompt string `json:"defaultPrompt"`
}

// Frame is a picture of the whole viewport. Width and Height are in the page pixels that Input uses,
// whatever the size of the image.
type Frame struct {
	Width  float64 `json:"width"`
	Height float64 `json:"height"`
	View   `json:"view,omitzero"`
	JPEG   []byte `json:"-"`
	Time   int64  `json:"-"` // of its arrival, in Unix milliseconds
}

// Elements lists what `snapshot -i` would show now.
type Elements struct {
	Rows []Element `json:"rows"`
}

// Element is one row of the inspector.
type Element struct {
	Ref     string `json:"ref"` // such as e3; provisional until `snapshot -i` runs
	Role    string `json:"role"`
	Name    string `json:"name"`
	Context string `json:"context,omitempty"` // the row text that tells repeated controls apart
	// Selector names the element to any command, and to Control.Highlight, without assigning refs.
	Selector string `json:"selector"`
}

// Event reports the start or the end of a command. Secrets in it are masked, but it holds page text.
type Event struct {
	ID      uint64   `json:"id"` // shared by a command's start and end
	Done    bool     `json:"done"`
	Time    int64    `json:"time"` // Unix milliseconds
	Session string   `json:"session"`
	Source  string   `json:"source,omitempty"` // the caller's REEL_SOURCE
	Args    []string `json:"args"`             // typed text is withheld until the end
	Output  string   `json:"output,omitempty"` // cut at a few kilobytes
	Error   string   `json:"error,omitempty"`
	Exit    int      `json:"exit"`
	Millis  float64  `json:"ms"`
	// Meanings gives, in the workbench's session, a lasting selector for each ref in Args that has one.
	Meanings map[string]string `json:"meanings,omitempty"`
	Sighting                   // of a command that belongs to a run
}

// Control is one message from a viewer. Exactly one field is set.
type Control struct {
	// NextFrame asks for one frame: the newest, as soon as it differs from the last one sent.
	// A viewer sets its own pace by when it asks, and the browser draws none while nobody asks.
	NextFrame bool `json:"nextFrame,omitempty"`
	// FrameWidth is how many pixels wide the viewer shows frames, which may then be scaled down to that.
	FrameWidth int     `json:"frameWidth,omitempty"`
	Inspect    *bool   `json:"inspect,omitempty"`   // starts or stops Elements updates
	Highlight  *string `json:"highlight,omitempty"` // an Element.Selector; empty for none
	Input      *Input  `json:"input,omitempty"`
	Record     *bool   `json:"record,omitempty"`
	Wish       *Wish   `json:"wish,omitempty"`
}

// InputType says what a person did in the preview.
type InputType string

// The types of Input.
const (
	MouseMove InputType = "mousemove"
	MouseDown InputType = "mousedown"
	MouseUp   InputType = "mouseup"
	Wheel     InputType = "wheel"
	KeyDown   InputType = "keydown"
	KeyUp     InputType = "keyup"
	Compose   InputType = "compose" // Text is an input method's unfinished text
	Insert    InputType = "insert"  // Text is pasted, or an input method's result
)

// Input is a person's mouse or keyboard event. Fields mean what they do in DOM events.
type Input struct {
	Type    InputType `json:"type"`
	X       float64   `json:"x"`
	Y       float64   `json:"y"`
	Button  int       `json:"button"`
	Buttons int       `json:"buttons"`
	Clicks  int       `json:"clicks"` // MouseEvent.detail
	DeltaX  float64   `json:"deltaX"` // in pixels
	DeltaY  float64   `json:"deltaY"`
	Key     string    `json:"key"`
	Code    string    `json:"code"`
	KeyCode int       `json:"keyCode"`
	Repeat  bool      `json:"repeat"`
	Text    string    `json:"text"`
	// Modifiers is a sum: Alt 1, Control 2, Meta 4, Shift 8.
	Modifiers int `json:"modifiers"`
}

// QuietVariable is set for a command that emits no events.
const QuietVariable = "REEL_QUIET"
