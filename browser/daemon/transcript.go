package daemon

import (
	"errors"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"

	"reel/browser/command"
	"reel/browser/live"
	"reel/browser/selector"
	"reel/browser/session"
)

const (
	// A caller that waits this long after a snapshot has read it, as an assistant does and a script does not.
	readingTime       = 500 * time.Millisecond
	largestTranscript = 512 << 10
)

// transcript keeps the commands that succeeded in a session, from which `session script` writes a script.
type transcript struct {
	mu      sync.Mutex
	entries []transcribed
	steps   int // the entries that are lines of the script
	size    int

	deliberate bool      // its caller thinks between commands, so finding lasting selectors costs it nothing
	looked     time.Time // when the last command ended, if nothing has acted since a snapshot
	address    string
	answers    bool // a new address comes of the last action
}

// transcribed is a command's words or, where the recorder says it better, a step.
type transcribed struct {
	words       []command.Word
	step        *live.Step
	assignsRefs bool
}

// transcriptOf is nil for the commands of the workbench and of runs, which have a script already.
func transcriptOf(c *command.Call) *transcript {
	source := c.Getenv("REEL_SOURCE")
	if c.Session == nil || isQuiet(c) || c.Getenv(live.RunVariable) != "" || source != "" && source != live.Assistant {
		return nil
	}
	return session.Keep[transcript](c.Session)
}

func isDeliberate(c *command.Call) bool {
	t := transcriptOf(c)
	if t == nil {
		return false
	}
	t.mu.Lock()
	defer t.mu.Unlock()
	return t.deliberate
}

// transcribe is called as a command begins on its page, and its result as the command ends.
func transcribe(c *command.Call, line *command.Line) (ended func(error)) {
	t := transcriptOf(c)
	if t == nil {
		return func(error) {}
	}
	var tab live.Step
	if names := line.Positionals(); line.Command.Name == "tab" && len(names) > 0 {
		tab = tabStep(c, live.ShowTab, names[0])
	} else if line.Command.Name == "tab close" && len(names) > 0 {
		tab = tabStep(c, live.CloseTab, names[0])
	}
	t.mu.Lock()
	defer t.mu.Unlock()
	t.deliberate = t.deliberate || c.Getenv("REEL_SOURCE") == live.Assistant || !t.looked.IsZero() && time.Since(t.looked) >= readingTime
	t.look(c.Session)
	return func(err error) {
		t.mu.Lock()
		defer t.mu.Unlock()
		if err == nil {
			t.takeIn(c, line, tab)
		} else if line.Command.Category == "navigate" {
			t.answers = false
		}
		t.look(c.Session)
	}
}

func (t *transcript) takeIn(c *command.Call, line *command.Line, tab live.Step) {
	spec := line.Command.Spec
	assignsRefs := spec.Name == "snapshot" || spec.Name == "screenshot" && c.Settings.Annotate
	if spec.Acts() {
		t.looked = time.Time{}
	} else if assignsRefs || !t.looked.IsZero() {
		t.looked = time.Now()
	}
	isStep := belongsInScript(line)
	if !isStep && !assignsRefs {
		return
	}
	if len(t.entries) == 0 && spec.Name != "open" && t.address != "" {
		t.add(transcribed{step: &live.Step{Kind: live.Began, Values: []string{t.address}}})
	}
	if spec.Acts() {
		t.answers = spec.Category != "navigate" && spec.Category != "scroll"
	}
	if tab.Kind != "" {
		t.add(transcribed{step: new(tab)})
	} else {
		t.add(transcribed{words: withInput(c, c.Again(line)), assignsRefs: !isStep})
	}
	if isStep {
		t.steps++
	}
}

// belongsInScript leaves out what a caller does to find its way. What it reads from an element or saves by name is its result.
func belongsInScript(line *command.Line) bool {
	arguments := line.Positionals()
	switch name := line.Command.Name; name {
	case "screenshot":
		return len(arguments) == 2 || len(arguments) == 1 && slices.ContainsFunc([]string{".png", ".jpg", ".jpeg", ".webp"},
			func(ending string) bool { return strings.HasSuffix(strings.ToLower(arguments[0]), ending) })
	case "tab":
		return len(arguments) > 0
	case "get text", "get html", "get value", "get attr", "get count", "trace start", "trace stop", "profiler start", "profiler stop":
		return true
	case "snapshot", "diff snapshot", "tab list", "connect", "inspect", "get cdp-url", "clipboard read", "network request", "network requests",
		"console", "errors", "cookies", "storage local", "storage session":
		return false
	}
	return line.Command.Category != "get" || strings.HasPrefix(line.Command.Name, "expect ")
}

// withInput puts what a command read from standard input in place of --stdin.
func withInput(c *command.Call, words []command.Word) []command.Word {
	input, isRemote := c.Streams.In.(*remoteStdin)
	if at := slices.Index(words, command.Word{Text: "--stdin"}); at >= 0 && isRemote {
		words[at] = command.Word{Text: strings.TrimSpace(string(input.all)), Given: true}
	}
	return words
}

func (t *transcript) add(entry transcribed) {
	for i, word := range entry.words {
		t.size += len(word.Text)
		entry.words[i].Text = strings.Clone(word.Text) // It is cut from the whole request, with the caller's environment.
	}
	const perLine = 40
	if t.size += perLine; t.size <= largestTranscript {
		t.entries = append(t.entries, entry)
	}
}

// look notes where the last action has led. The caller holds the lock.
func (t *transcript) look(s *session.Session) {
	_, tab := s.Tabs()
	if tab == nil {
		return
	}
	address := tab.Page.URL()
	if address == t.address || address == "" || strings.HasPrefix(address, "about:") {
		return
	}
	if t.answers {
		t.add(transcribed{step: &live.Step{Kind: live.Arrived, Values: []string{address, t.address}}})
	}
	t.address = address
}

// read gives the steps with marks in place of passwords, also of those that became known later.
func (t *transcript) read(known []string) (live.Transcript, error) {
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.size > largestTranscript {
		return live.Transcript{}, errors.New("the session has done more than one script holds (512 KiB); `session script --clear` starts again")
	}
	var marks passwordMarks
	read := live.Transcript{Refs: slices.ContainsFunc(t.entries, transcribed.hasRef)}
	for i, entry := range t.entries {
		if entry.words == nil {
			read.Steps = append(read.Steps, marks.mark(*entry.step, false, known))
		} else if read.Refs || !entry.assignsRefs {
			read.Steps = append(read.Steps, entry.said(&marks, strconv.Itoa(i), known))
		}
	}
	return read, nil
}

func (e transcribed) hasRef() bool {
	isFrame := slices.Contains(e.words, command.Word{Text: "frame"}) // Its argument may be a ref, a name or an address.
	return !e.assignsRefs && slices.ContainsFunc(e.words, func(word command.Word) bool {
		parsed, err := selector.Parse(word.Text)
		return (word.Element || isFrame) && err == nil && parsed.Steps[0].Kind == selector.Ref
	})
}

func (e transcribed) said(marks *passwordMarks, id string, known []string) live.Step {
	step := live.Step{Kind: live.Said}
	hasSecret := slices.ContainsFunc(e.words, func(word command.Word) bool { return word.Secret })
	for i, word := range e.words {
		text := word.Text
		// A field's own name was there before its password, even if that is the word "password".
		if word.Given && (!word.Element || !hasSecret) {
			text = marks.mark(live.Step{ID: id + " " + strconv.Itoa(i), Values: []string{text}}, word.Secret, known).Values[0]
		}
		if word.Element && step.Target == "" {
			step.Target = text
		}
		step.Values = append(step.Values, text)
	}
	return step
}
