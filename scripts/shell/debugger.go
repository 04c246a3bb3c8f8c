package shell

import (
	_ "embed"
	"errors"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"

	"golang.org/x/sys/unix"

	"reel/scripts/quote"
)

//go:embed trace.bash
var traceSetUp string

// Action is a way to go on.
type Action string

// The actions of an Order.
const (
	Continue Action = "continue"
	Step     Action = "step"  // to the next line that runs, wherever it is
	StepOver Action = "over"  // the same, but not into a function
	RunTo    Action = "to"    // to Order.Line
	Pause    Action = "pause" // before the next line
)

// Order tells a run where to pause. Lines are those of the script as it was when the run began.
type Order struct {
	Action      Action // empty changes only the breakpoints
	Line        int
	Breakpoints []int // all of them; one on a line with no command holds at the next command
}

// Trace is how far a run has come.
type Trace struct {
	Marks  []Mark `json:"marks"`
	Paused int    `json:"paused,omitempty"` // the line that waits to run
	Pauses int    `json:"pauses"`           // how many there have been
	Failed int    `json:"failed,omitempty"` // the line of the last failure
	// Displaced is the line that set a DEBUG or RETURN trap, after which some lines go unseen.
	Displaced int `json:"displaced,omitempty"`
}

// Debugger follows one run, and can hold it before any line. trace.bash is its other half.
// Any goroutine may use it.
type Debugger struct {
	changed chan struct{}

	mu        sync.Mutex
	clock     *clock
	source    string
	marker    *marker // nil until the script is read
	desk      string
	lead      int // arrivals to come that are not the script's
	onPause   func(paused bool)
	order     Order
	stepDepth int // pauses at the next step that is no deeper
	paused    *arrival
	waiting   []arrival // other processes, which hold until the pause ends
	trace     Trace
	ended     bool
}

// NewDebugger prepares for a run, with its first order.
func NewDebugger(order Order) *Debugger {
	d := &Debugger{changed: make(chan struct{}, 1)}
	d.take(order)
	return d
}

// Changed signals that Trace has news.
func (d *Debugger) Changed() <-chan struct{} { return d.changed }

// Trace returns the script that runs, and how far it is.
func (d *Debugger) Trace() (source string, trace Trace) {
	d.mu.Lock()
	defer d.mu.Unlock()
	trace = d.trace
	if d.marker != nil {
		trace.Marks = d.marker.list(d.clock.now())
		if d.marker.failure != nil {
			trace.Failed = d.marker.failure.Line
		}
	}
	return d.source, trace
}

// FirstLine is where the command begins that bash counts as being on a line.
func (d *Debugger) FirstLine(line int) int {
	d.mu.Lock()
	defer d.mu.Unlock()
	if d.marker != nil && d.marker.outline.steps[line] != nil {
		return d.marker.outline.steps[line].first
	}
	return line
}

// Obey takes an order. It ends a pause, unless it has no action or that is Pause.
func (d *Debugger) Obey(order Order) error {
	d.mu.Lock()
	defer d.mu.Unlock()
	if !slices.Contains([]Action{"", Continue, Step, StepOver, RunTo, Pause}, order.Action) {
		return fmt.Errorf("a run cannot %q", order.Action)
	}
	d.take(order)
	err := d.flag()
	if d.paused != nil && order.Action != "" && order.Action != Pause {
		d.resume()
	}
	return err
}

func (d *Debugger) take(order Order) {
	d.order.Breakpoints = order.Breakpoints
	if order.Action == "" {
		return
	}
	d.order.Line, d.stepDepth = 0, 0
	switch {
	case order.Action == RunTo:
		d.order.Line = max(order.Line, 1)
	case order.Action == StepOver && d.paused != nil:
		d.stepDepth = d.paused.depth
	case order.Action != Continue:
		d.stepDepth = math.MaxInt
	}
}

// flag tells bash whether to wait for an answer before each command.
func (d *Debugger) flag() error {
	path := filepath.Join(d.desk, "ask")
	switch {
	case d.desk == "" || d.ended:
		return nil
	case d.paused != nil || d.stepDepth > 0 || d.order.Line > 0 || len(d.order.Breakpoints) > 0:
		return os.WriteFile(path, nil, 0o600)
	}
	return os.RemoveAll(path)
}

// attach reads the script, which bash calls name, and returns the file that makes bash report on it.
// That file starts with preamble. lead counts the commands of Reel's own on the script's first line.
func (d *Debugger) attach(space *workspace, name, script, preamble string, lead int) (path string, err error) {
	d.mu.Lock()
	defer d.mu.Unlock()
	if d.desk, err = os.MkdirTemp(space.dir, "trace-"); err != nil {
		return "", err
	}
	d.source, d.marker, d.lead = script, newMarker(name, script), lead
	d.notify()
	settings := fmt.Sprintf("__reel__source=%s __reel__desk=%s __reel__run=%s\n", quote.Word(name), quote.Word(d.desk), filepath.Base(d.desk))
	path = filepath.Join(d.desk, "trace.bash")
	return path, errors.Join(os.WriteFile(path, []byte(preamble+settings+traceSetUp), 0o600), d.flag())
}

// see takes the run's output, in step with its reports.
func (d *Debugger) see(output []byte) { d.marker.output.show(output) }

// hear reports whether a message is one of trace.bash. A job of an earlier selection may still send some.
func (d *Debugger) hear(message string) bool {
	words := strings.Fields(message)
	if len(words) < 3 {
		return false
	}
	d.mu.Lock()
	defer d.mu.Unlock()
	if words[1] != filepath.Base(d.desk) {
		return true
	}
	var a arrival
	fields := []*int{&a.process, &a.parent, &a.subshell, &a.depth, &a.line, &a.status, &a.repeated, &a.hotLine, &a.gate}
	if words[0] == "displaced" {
		fields = []*int{&d.trace.Displaced}
	}
	for i, word := range words[2:min(len(words), 2+len(fields))] {
		*fields[i], _ = strconv.Atoi(word)
	}
	if words[0] == "at" {
		d.arrive(a)
	}
	d.notify()
	return true
}

func (d *Debugger) arrive(a arrival) {
	switch {
	case d.ended:
	case d.lead > 0:
		d.lead--
	case d.paused != nil && a.gate != 0:
		d.waiting = append(d.waiting, a)
		return
	default:
		if s := d.marker.arrive(a, d.clock.now()); s != nil && a.gate != 0 && d.holdsAt(s, a.depth) {
			d.pause(a, s.first)
			return
		}
	}
	d.answer(a, "go")
}

func (d *Debugger) holdsAt(s *step, depth int) bool {
	isHere := func(line int) bool { return line > 0 && line <= s.last && d.marker.outline.from(line) == s }
	return depth <= d.stepDepth || isHere(d.order.Line) || slices.ContainsFunc(d.order.Breakpoints, isHere)
}

func (d *Debugger) pause(a arrival, line int) {
	d.clock.stop()
	d.paused, d.trace.Paused = &a, line
	d.trace.Pauses++
	d.onPause(true)
}

func (d *Debugger) resume() {
	a, waiting := *d.paused, d.waiting
	d.paused, d.waiting, d.trace.Paused = nil, nil, 0
	_ = d.flag() // Obey has just reported on it.
	d.onPause(false)
	d.clock.resume()
	d.answer(a, "paused")
	for _, other := range waiting {
		d.arrive(other)
	}
	d.notify()
}

// answer lets a process go on. One that has ended meanwhile needs none.
func (d *Debugger) answer(a arrival, word string) {
	if a.gate == 0 {
		return
	}
	gate, err := os.OpenFile(filepath.Join(d.desk, fmt.Sprint("gate-", a.gate)), os.O_WRONLY|unix.O_NONBLOCK, 0)
	if err == nil {
		_, _ = gate.WriteString(word + "\n")
		_ = gate.Close()
	}
}

func (d *Debugger) notify() {
	select {
	case d.changed <- struct{}{}:
	default:
	}
}

func (d *Debugger) isPaused() bool {
	d.mu.Lock()
	defer d.mu.Unlock()
	return d.paused != nil
}

func (d *Debugger) start(limit time.Duration, ring func(), onPause func(paused bool)) {
	d.mu.Lock()
	defer d.mu.Unlock()
	d.clock, d.onPause = startClock(limit, ring), onPause
}

func (d *Debugger) elapsed() time.Duration {
	d.mu.Lock()
	defer d.mu.Unlock()
	return d.clock.now()
}

// finish settles the marks. A paused process gets no answer, so that Stop runs no further line.
// Only the first call counts.
func (d *Debugger) finish(result Result) {
	d.mu.Lock()
	defer d.mu.Unlock()
	if d.ended {
		return
	}
	d.clock.stop()
	if d.paused != nil {
		d.onPause(false)
	}
	d.ended, d.paused, d.trace.Paused = true, nil, 0
	if d.marker != nil {
		d.marker.end(result, d.clock.now())
		_ = os.Remove(filepath.Join(d.desk, "ask"))
	}
}
