package daemon

import (
	"fmt"
	"slices"
	"sync"

	"reel/browser/command"
	"reel/browser/live"
	"reel/browser/session"
)

// transcripts holds the latest transcript of each session's name, since an assistant closes its browser when it is done.
type transcripts struct {
	sessions *session.Manager
	mu       sync.Mutex
	all      []namedTranscript // the one last added to comes last
}

type namedTranscript struct {
	name string
	*transcript
}

const mostTranscripts = 20

// keep lists the transcript of a call's session once it has a step.
func (ts *transcripts) keep(c *command.Call) {
	t := transcriptOf(c)
	if t == nil {
		return
	}
	t.mu.Lock()
	steps := t.steps
	t.mu.Unlock()
	if steps == 0 {
		return
	}
	ts.mu.Lock()
	defer ts.mu.Unlock()
	ts.all = append(slices.DeleteFunc(ts.all, named(c.Session.Name)), namedTranscript{c.Session.Name, t})
	ts.all = slices.Delete(ts.all, 0, max(0, len(ts.all)-mostTranscripts))
}

func named(name string) func(namedTranscript) bool {
	return func(t namedTranscript) bool { return t.name == name }
}

// find catches up with the session if that is still open.
func (ts *transcripts) find(name string) *transcript {
	if s := ts.sessions.Find(name); s != nil && !s.IsStarting() {
		t := session.Keep[transcript](s)
		t.mu.Lock()
		t.look(s)
		steps := t.steps
		t.mu.Unlock()
		if steps > 0 {
			return t
		}
	}
	ts.mu.Lock()
	defer ts.mu.Unlock()
	if at := slices.IndexFunc(ts.all, named(name)); at >= 0 {
		return ts.all[at].transcript
	}
	return nil
}

// Read implements command.Transcripts.
func (ts *transcripts) Read(name string) (live.Transcript, error) {
	t := ts.find(name)
	if t == nil {
		return live.Transcript{}, fmt.Errorf("no commands are kept of session %s; after `close` they last only while the workbench or `reel mcp` runs", name)
	}
	return t.read(ts.sessions.Secrets.Values())
}

// Clear implements command.Transcripts.
func (ts *transcripts) Clear(name string) {
	if t := ts.find(name); t != nil {
		t.mu.Lock()
		t.entries, t.steps, t.size, t.answers = nil, 0, 0, false
		t.mu.Unlock()
	}
	ts.mu.Lock()
	defer ts.mu.Unlock()
	ts.all = slices.DeleteFunc(ts.all, named(name))
}

// worthSaving names the sessions, open or closed, in which a caller has worked its way through a site.
func (ts *transcripts) worthSaving() []string {
	ts.mu.Lock()
	defer ts.mu.Unlock()
	names := []string{}
	for _, t := range ts.all {
		t.mu.Lock()
		if t.deliberate {
			names = append(names, t.name)
		}
		t.mu.Unlock()
	}
	slices.Sort(names)
	return names
}
