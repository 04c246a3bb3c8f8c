package live

// This file holds what a browser's window shows around the page, and over it.

// Surroundings are the part of a State that is not about the current tab.
type Surroundings struct {
	Session   string     `json:"session"`
	Sessions  []string   `json:"sessions"` // all that are open
	Window    bool       `json:"window"`   // whether the browser has a visible window, or will start with one
	Screen    Screen     `json:"screen"`
	Downloads []Download `json:"downloads"`
	Challenge *Challenge `json:"challenge"`
	// Transcripts names the sessions, closed ones too, in which an assistant has done what could be a script.
	Transcripts []string `json:"transcripts"`
	// Confirmations are those of every session.
	Confirmations []Confirmation `json:"confirmations"`
}

// Screen is the size of a session's tabs, which is zero where a window decides it.
type Screen struct {
	Width  int    `json:"width"`
	Height int    `json:"height"`
	Device string `json:"device,omitempty"`
}

// Download is a file that a page is saving, or has saved.
type Download struct {
	ID      string `json:"id"`
	Time    int64  `json:"time"` // Unix milliseconds
	Name    string `json:"name"`
	Bytes   int64  `json:"bytes"`
	Path    string `json:"path,omitempty"` // once it is whole
	Problem string `json:"problem,omitempty"`
}

// Challenge is a server's demand for HTTP authentication, which `set credentials` meets.
type Challenge struct {
	ID     string `json:"id"`
	Origin string `json:"origin"`
	Realm  string `json:"realm"`
}

// Wish is a viewer's request. Exactly one field is set.
type Wish struct {
	Session string `json:"session,omitempty"` // turns the view to another session
	Journal bool   `json:"journal,omitempty"` // starts Journal updates
	Request int    `json:"request,omitempty"` // asks for the Exchange with this id
}

// Aside is news that a picture of the page does not hold. Exactly one field is set.
type Aside struct {
	Cursor   string    `json:"cursor,omitempty"` // a CSS keyword
	Picker   *Picker   `json:"picker,omitempty"`
	Copied   *string   `json:"copied,omitempty"` // text that the person has copied in the page
	Journal  *Journal  `json:"journal,omitempty"`
	Exchange *Exchange `json:"exchange,omitempty"`
}

// Picker is a list or chooser that a person has opened. A command on its Selector applies the choice.
type Picker struct {
	Type     string     `json:"type"` // select, or the type of an input
	Selector string     `json:"selector"`
	Name     string     `json:"name"`
	Box      [4]float64 `json:"box"` // x, y, width and height in the page's pixels
	Options  []Option   `json:"options,omitempty"`
	// Attributes are those that shape the choice, such as value, min, accept and multiple.
	Attributes map[string]string `json:"attributes,omitempty"`
}

// Option is one entry of a select list.
type Option struct {
	Label    string `json:"label"`
	Choice   string `json:"choice"` // what names it to the select command
	Group    string `json:"group,omitempty"`
	Selected bool   `json:"selected,omitempty"`
	Disabled bool   `json:"disabled,omitempty"`
}

// Journal holds the console lines and requests that are new or have changed. Secrets in it are masked.
type Journal struct {
	Reset    bool      `json:"reset,omitempty"` // all that was sent before is void
	Lines    []Line    `json:"lines,omitempty"`
	Requests []Request `json:"requests,omitempty"`
}

// Line is a console message or an uncaught error. Ids of lines and requests only grow, across sessions.
type Line struct {
	ID     int    `json:"id"`
	Time   int64  `json:"time"`  // Unix milliseconds
	Level  string `json:"level"` // error, warning or info
	Text   string `json:"text"`
	Source string `json:"source,omitempty"`
}

// Request is a row of the Network panel.
type Request struct {
	ID      int    `json:"id"`
	Time    int64  `json:"time"` // Unix milliseconds
	Method  string `json:"method"`
	URL     string `json:"url"`
	Type    string `json:"type"`
	Status  int    `json:"status"`
	Failure string `json:"failure,omitempty"`
	Done    bool   `json:"done"`
	Bytes   int    `json:"bytes"`
	Millis  int64  `json:"ms"`
}

// Exchange is a request with its response.
type Exchange struct {
	ID       int     `json:"id"`
	Request  Message `json:"request"`
	Response Message `json:"response"`
}

// Message is one half of an Exchange.
type Message struct {
	Headers map[string]string `json:"headers"`
	Body    string            `json:"body"`
	Note    string            `json:"note,omitempty"` // why the body is cut or missing
}
