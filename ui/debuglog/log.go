// Package debuglog weaves the daemon's events and the output of bash into the text of one terminal,
// keeps that text for the next page load, and keeps passwords out of it.
package debuglog

import (
	"slices"
	"strings"
	"sync"
	"time"

	"reel/browser/live"
	"reel/browser/secret"
)

// Source is the REEL_SOURCE of commands that may also print to the log's own terminal.
const Source = "terminal"

const (
	// patience is how long output waits for what belongs with it: the rest of a password, or its command's event.
	patience    = 100 * time.Millisecond
	mostHeld    = 64 << 10
	mostPassing = 3
)

// Log is the debug log. Any goroutine may use it.
type Log struct {
	mu        sync.Mutex
	screen    screen
	secrets   *secret.Set
	spellings []string // longest first
	running   []live.Event
	held      string      // output of bash that is not shown yet
	owed      *live.Event // a finished command whose output bash may yet bring
	recent    recent
	timer     *time.Timer
}

// New makes an empty log that masks secrets.
func New(secrets *secret.Set) *Log {
	return &Log{secrets: secrets, screen: screen{width: 80, readers: map[*Reader]bool{}}}
}

// Follow returns a reader for one more terminal.
func (l *Log) Follow() *Reader {
	l.mu.Lock()
	defer l.mu.Unlock()
	reader := &Reader{mu: &l.mu, screen: &l.screen, stale: true, wake: make(chan struct{}, 1)}
	l.screen.readers[reader] = true
	return reader
}

// Write takes the output of bash.
func (l *Log) Write(output []byte) (int, error) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.held += string(output)
	l.recent.add(string(output))
	if len(l.held) < mostHeld && slices.ContainsFunc(l.running, fromTerminal) {
		l.releaseLater()
	} else {
		l.releaseSafe()
	}
	return len(output), nil
}

func fromTerminal(event live.Event) bool { return event.Source == Source }

// Event shows a command: grey while it runs, then green or red.
func (l *Log) Event(event live.Event) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if event.Done {
		l.finish(event)
		return
	}
	l.releaseSafe()
	l.running = append(l.running, event)
	l.insert("")
}

func (l *Log) finish(event live.Event) {
	l.running = slices.DeleteFunc(l.running, func(e live.Event) bool { return e.ID == event.ID })
	if !fromTerminal(event) {
		l.insert(endLine(l.masked(event)) + outputLines(event))
		return
	}
	l.settle()
	l.insert(endLine(l.masked(event)))
	l.owed = &event
	l.stopTimer()
	l.releaseSafe()
	l.releaseLater()
}

// masked hides secrets that outlived the daemon which learnt them, before quoting respells them.
func (l *Log) masked(event live.Event) live.Event {
	event.Args = slices.Clone(event.Args)
	for i, arg := range event.Args {
		event.Args[i] = l.secrets.Mask(arg)
	}
	return event
}

// Abandon fails the commands in progress, for when the daemon has ended.
func (l *Log) Abandon() {
	l.mu.Lock()
	defer l.mu.Unlock()
	for _, event := range slices.Clone(l.running) {
		event.Source, event.Exit, event.Error = "", 1, "The daemon ended."
		event.Millis = float64(time.Now().UnixMilli() - event.Time)
		l.finish(event)
	}
}

// Learn adds secrets. A password is often printed before it is typed into its field, so the past is masked too.
func (l *Log) Learn(secrets []string) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.secrets.Add(secrets...) {
		l.spellings = secret.Spellings(l.secrets.Values()...)
		l.maskHistory()
	}
}

// Clear empties the log, but for a prompt that waits.
func (l *Log) Clear() {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.releaseAll()
	l.screen.replace(string(l.screen.unfinished()))
}

// SetWidth tells the log how many columns the terminal has.
func (l *Log) SetWidth(columns int) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.screen.width = columns
}

func (l *Log) insert(lines string) {
	var passing []string
	for _, event := range l.running[max(0, len(l.running)-mostPassing):] {
		passing = append(passing, startLine(l.masked(event)))
	}
	l.screen.insert(l.secrets.Mask(lines), passing)
}

// settle shows a finished command's output, unless bash has brought it. So output shows once,
// whether the script let it through or captured it.
func (l *Log) settle() {
	if l.owed != nil && !printedIn(l.secrets.Mask(l.held+"\n"+l.recent.since(l.owed.Time)), *l.owed) {
		l.insert(outputLines(*l.owed))
	}
	l.owed = nil
}

func (l *Log) releaseLater() {
	if l.timer != nil {
		return
	}
	var timer *time.Timer
	timer = time.AfterFunc(patience, func() {
		l.mu.Lock()
		defer l.mu.Unlock()
		if l.timer == timer {
			l.timer = nil
			l.releaseAll()
		}
	})
	l.timer = timer
}

// stopTimer gives what waits next its full time.
func (l *Log) stopTimer() {
	if l.timer != nil {
		l.timer.Stop()
		l.timer = nil
	}
}

func (l *Log) releaseAll() {
	l.settle()
	l.release(len(l.held))
}

// releaseSafe shows the held output up to where a secret may have begun.
func (l *Log) releaseSafe() {
	if l.held == "" {
		return
	}
	l.settle()
	l.release(len(l.held) - l.secretBegun())
	if l.held != "" {
		l.releaseLater()
	}
}

// secretBegun is the length of the longest end of the held output that begins a secret.
func (l *Log) secretBegun() (longest int) {
	for _, spelling := range l.spellings {
		for n := min(len(spelling), len(l.held)); n > longest; n-- {
			if strings.HasSuffix(l.held, spelling[:n]) {
				longest = n
			}
		}
	}
	return longest
}

func (l *Log) release(length int) {
	if length == 0 {
		return
	}
	text := l.secrets.Mask(l.held[:length])
	l.held = l.held[length:]
	l.stopTimer()
	completes := l.completesSecret(text)
	l.screen.write(text)
	if completes {
		l.maskHistory() // Readers wait for the lock, so none has seen the text.
	}
}

// completesSecret reports whether text ends a secret that began too long ago to be held, as when it is typed.
func (l *Log) completesSecret(text string) bool {
	if len(l.spellings) == 0 {
		return false
	}
	reach, history := len(l.spellings[0]), l.screen.history
	seam := string(history[max(0, len(history)-reach):]) + text[:min(reach, len(text))]
	return l.secrets.Mask(seam) != seam
}

func (l *Log) maskHistory() {
	if masked := l.secrets.Mask(string(l.screen.history)); masked != string(l.screen.history) {
		l.screen.replace(masked)
	}
}
