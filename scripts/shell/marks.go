package shell

import (
	"io"
	"slices"
	"time"
)

// LineState is how a line did.
type LineState string

// The states of a line.
const (
	LineRunning LineState = "running"
	LinePassed  LineState = "passed"
	LineFailed  LineState = "failed"
	LineRan     LineState = "ran" // its status is unknown, or only the answer to a question
	LineStopped LineState = "stopped"
)

// Mark is what a run has to say about the command that starts on a line.
type Mark struct {
	Line    int       `json:"line"`
	Last    int       `json:"last"` // the command's last line
	State   LineState `json:"state"`
	Millis  float64   `json:"ms"` // of all its turns, with what it calls and without pauses
	Turns   int       `json:"turns"`
	Sampled bool      `json:"sampled,omitempty"` // it had more turns than were counted
	Message string    `json:"message,omitempty"` // why it failed, with secrets unmasked
}

// arrival is a report of trace.bash: a process is about to run a command.
type arrival struct {
	process, parent, subshell int
	depth, line               int // line is 0 outside the script
	status                    int // of the command before
	repeated                  int // 1 if BASH_COMMAND has not changed, as in a trap
	hotLine                   int // the command before, if it went unreported
	gate                      int // where it waits for an answer; 0 if it does not
}

// frame is a step that has begun and not ended.
type frame struct {
	*step
	depth    int
	began    time.Duration
	tolerant bool // it, or a line that called it
	blamed   bool // a line that it called shows the failure
}

// thread is one process of the script.
type thread struct {
	parent     *thread
	subshell   int
	base       int // the depth at which it was forked
	background bool
	inTrap     bool // in a function that a trap called
	frames     []*frame
	latest     *step
}

// marker turns arrivals into marks. It learns how a command ended from the arrival that follows it.
type marker struct {
	name    string // of the script, as bash knows it
	outline *outline
	threads map[int]*thread
	order   []*thread // those with frames, oldest first
	marks   map[int]*Mark
	output  screen // since the last step began
	earlier string // what the step before that printed
	// doubted is the last step to end with a status that was let pass, and what it printed.
	doubted     *step
	doubtedText string
	failure     *Mark // the latest
}

func newMarker(name, script string) *marker {
	return &marker{name: name, outline: newOutline(script), threads: map[int]*thread{}, marks: map[int]*Mark{}, output: screen{out: io.Discard}}
}

// arrive returns the step that begins, if one does.
func (m *marker) arrive(a arrival, now time.Duration) *step {
	t := m.threadOf(a)
	if hot := m.outline.steps[a.hotLine]; hot != nil {
		m.move(t, hot, hot.depth, 0, now)
		m.mark(hot).Sampled = true
	}
	s, before := m.outline.steps[a.line], t.latest
	if s != nil && isTrapText(a, s, before) {
		s = nil
	}
	if t.inTrap && (s == nil || a.repeated == 0) {
		m.leave(t, a.depth+1, unknownStatus, now) // bash has put back the status from before the trap.
	}
	t.inTrap = a.repeated == 1 && s != nil && (t.inTrap || !areTwins(s, before))
	if m.move(t, s, a.depth, a.status, now) {
		return s
	}
	return nil
}

// isTrapText spots the commands in a trap's text, whose line numbers mean nothing.
func isTrapText(a arrival, s, before *step) bool {
	if s == before || s.inFunction && a.depth > 1 {
		return false
	}
	if a.line == 1 && (a.repeated == 1 || a.hotLine > 0) {
		return true
	}
	return a.repeated == 1 && !areTwins(s, before)
}

func areTwins(s, other *step) bool {
	return s == other || other != nil && slices.ContainsFunc(s.commands, func(c string) bool { return slices.Contains(other.commands, c) })
}

func (m *marker) threadOf(a arrival) *thread {
	t := m.threads[a.process]
	// Where subshells have no ids, one that has ended leaves its number to the next.
	if t == nil || t.parent != nil && a.process == a.subshell && len(t.frames) == 0 {
		t = &thread{subshell: a.subshell, base: a.depth}
		if len(m.threads) > 0 {
			t.parent = m.threads[a.parent]
		}
		if t.parent != nil {
			t.latest, t.background = t.parent.latest, t.parent.background
			if caller := t.parent.top(); caller != nil {
				t.base = caller.depth
			}
		}
		m.threads[a.process] = t
	}
	t.base = min(t.base, a.depth)
	return t
}

func (t *thread) top() *frame {
	if len(t.frames) == 0 {
		return nil
	}
	return t.frames[len(t.frames)-1]
}

// caller is the frame that a new one would run inside of.
func (t *thread) caller() *frame {
	for ; t != nil; t = t.parent {
		if top := t.top(); top != nil {
			return top
		}
	}
	return nil
}

func (t *thread) isIn(s *step, depth int) bool {
	return t != nil && slices.ContainsFunc(t.frames, func(f *frame) bool { return f.step == s && f.depth == depth })
}

// move takes a thread to a step, or with nil out of the one that it is in. It reports whether the step begins.
func (m *marker) move(t *thread, s *step, depth, status int, now time.Duration) bool {
	if t.isIn(s, depth) {
		m.leave(t, depth+1, status, now)
		return false
	}
	atFork := t.parent != nil && depth == t.base
	if s == nil || atFork && (!s.forked || t.parent.isIn(s, depth)) {
		m.leave(t, depth, status, now) // A substitution belongs to the step that holds it.
		return false
	}
	if before := t.parent; atFork && t.latest == before.latest && before.top() != nil && !before.top().detached && !before.top().forked {
		m.endFrames(before, depth, status, now) // The parent says nothing before it forks a block.
	}
	m.endChildren(t, status, now)
	m.leave(t, depth, status, now)

	caller := t.caller()
	t.background = t.background || t.subshell > 0 && (s.background || caller != nil && caller.sendsAway)
	t.frames = append(t.frames, &frame{step: s, depth: depth, began: now, tolerant: s.tolerant || caller != nil && caller.depth < depth && caller.tolerant})
	if t.latest = s; !slices.Contains(m.order, t) {
		m.order = append(m.order, t)
	}
	m.mark(s).Turns++
	s.depth = depth
	m.earlier = m.output.takeTail()
	return true
}

// leave ends a thread's frames from a depth on, and before them the subshells that they waited for.
func (m *marker) leave(t *thread, depth, status int, now time.Duration) {
	if top := t.top(); top != nil && top.depth >= depth {
		m.endChildren(t, status, now)
		m.endFrames(t, depth, status, now)
	}
}

func (m *marker) endChildren(t *thread, status int, now time.Duration) {
	for _, child := range slices.Backward(slices.Clone(m.order)) {
		if child.parent != t || child.background && !t.background || len(child.frames) == 0 {
			continue
		}
		known := status
		if caller := t.top(); child.frames[0].detached || caller != nil && caller.hides && !child.frames[0].forked {
			known = unknownStatus
		}
		m.leave(child, 0, known, now)
	}
}

const unknownStatus = -1

func (m *marker) endFrames(t *thread, depth, status int, now time.Duration) {
	for f := t.top(); f != nil && f.depth >= depth; f = t.top() {
		t.frames = t.frames[:len(t.frames)-1]
		mark := m.mark(f.step)
		mark.Millis += millis(now - f.began)
		switch {
		case status > 0 && !f.tolerant:
			m.fail(f, status)
			if caller := t.caller(); caller != nil && (caller.depth < f.depth || !f.forked) {
				caller.blamed = true
			}
		case mark.State == LineFailed: // A later turn does not undo a failure.
		case status == 0 || f.header:
			mark.State = LinePassed
		default:
			mark.State = LineRan
		}
		if status == 0 {
			if caller := t.caller(); caller != nil {
				caller.blamed = false
			}
		} else if status > 0 && f.tolerant && !f.header {
			m.doubted, m.doubtedText = f.step, m.output.peekTail()
		}
	}
	if len(t.frames) == 0 {
		m.order = slices.DeleteFunc(m.order, func(other *thread) bool { return other == t })
	}
}

func (m *marker) fail(f *frame, status int) {
	printed := m.output.peekTail()
	// bash reports a syntax error, or a block's bad redirection, with no arrival before it.
	if line := m.complaintLine(printed); line > f.last && !f.blamed && m.outline.steps[line] != f.step {
		m.mark(f.step).State = LineRan
		f = &frame{step: &step{first: line, last: line}}
	}
	mark := m.mark(f.step)
	mark.State = LineFailed
	if f.blamed {
		return
	}
	if f.leaves && printed == "" {
		printed = m.earlier
	}
	mark.Message, m.failure, m.doubted = m.explain(printed, status), mark, nil
}

// end closes what is open when the run has ended.
func (m *marker) end(result Result, now time.Duration) {
	cut := result.Outcome == Stopped || result.Outcome == TimedOut
	for len(m.order) > 0 {
		t := m.order[len(m.order)-1]
		open, status := slices.Clone(t.frames), result.Exit
		if cut || t.background || t.inTrap || t.parent != nil && open[0].detached {
			status = unknownStatus
		}
		m.endFrames(t, 0, status, now)
		for _, f := range open {
			if cut {
				m.mark(f.step).State = LineStopped
			}
		}
	}
	if result.Outcome != Failed {
		return
	}
	printed := m.output.peekTail()
	if line := m.complaintLine(printed); m.failure == nil && line > 0 {
		m.doubted, m.doubtedText = &step{first: line, last: line}, printed
	}
	if m.doubted != nil && m.failure == nil {
		m.failure = m.mark(m.doubted)
		m.failure.State, m.failure.Message = LineFailed, m.explain(m.doubtedText, result.Exit)
	}
}

func (m *marker) mark(s *step) *Mark {
	line := min(s.first, m.outline.lines)
	if m.marks[line] == nil {
		m.marks[line] = &Mark{Line: line, Last: max(line, min(s.last, m.outline.lines)), State: LineRan}
	}
	return m.marks[line]
}

// list gives the marks as they stand, in the order of the lines.
func (m *marker) list(now time.Duration) []Mark {
	running := map[int]time.Duration{}
	for _, t := range m.order {
		for _, f := range t.frames {
			running[f.first] = max(running[f.first], now-f.began)
		}
	}
	marks := make([]Mark, 0, len(m.marks))
	for _, stored := range m.marks {
		mark := *stored
		if spent, is := running[mark.Line]; is {
			mark.State, mark.Millis = LineRunning, mark.Millis+millis(spent)
		}
		marks = append(marks, mark)
	}
	slices.SortFunc(marks, func(a, b Mark) int { return a.Line - b.Line })
	return marks
}

func millis(d time.Duration) float64 { return float64(d.Microseconds()) / 1000 }
