package page

import (
	"fmt"
	"strings"
	"sync/atomic"
	"time"

	"github.com/go-rod/rod/lib/proto"

	"reel/browser/live"
	"reel/browser/signal"
)

// revisions numbers the changes of all journals. An entry's id is the revision that added it.
var revisions atomic.Int64

// journal is a log as viewers see it. A script's --clear does not empty it. The log's lock guards it.
type journal struct {
	lines    recent[live.Line]
	requests recent[*Request]
	revision int
	changed  signal.Change
}

func (j *journal) advance() int {
	j.revision = int(revisions.Add(1))
	j.changed.Notify()
	return j.revision
}

func (j *journal) addLine(kind proto.RuntimeConsoleAPICalledType, text, source string) {
	level := "info"
	switch kind {
	case "error", "assert":
		level = "error"
	case "warning":
		level = "warning"
	case "endGroup":
		return
	}
	j.lines.add(live.Line{ID: j.advance(), Time: time.Now().UnixMilli(), Level: level, Text: text, Source: source}, len(text)+len(source), nil)
}

// formatted puts a console call's arguments in place of the %s and its like in the first. Styles (%c) are dropped.
func formatted(parts []string) string {
	if len(parts) < 2 {
		return strings.Join(parts, "")
	}
	var text strings.Builder
	format, rest := parts[0], parts[1:]
	for i := 0; i < len(format); i++ {
		if format[i] != '%' || i+1 == len(format) || len(rest) == 0 || strings.IndexByte("sdifoOc", format[i+1]) < 0 {
			text.WriteByte(format[i])
			continue
		}
		if i++; format[i] != 'c' {
			text.WriteString(rest[0])
		}
		rest = rest[1:]
	}
	return strings.Join(append([]string{text.String()}, rest...), " ")
}

func placeOf(url string, line int) string {
	if url == "" {
		return ""
	}
	return fmt.Sprintf("%s:%d", url, line+1)
}

func callerOf(trace *proto.RuntimeStackTrace) string {
	if trace == nil || len(trace.CallFrames) == 0 {
		return ""
	}
	return placeOf(trace.CallFrames[0].URL, trace.CallFrames[0].LineNumber)
}

// Revision is the present one.
func (l *Log) Revision() int {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.journal.revision
}

// Since lists, unmasked, what has changed after a revision. It also gives the present one, and a channel that the next closes.
func (l *Log) Since(revision int) (news live.Journal, now int, changed <-chan struct{}) {
	l.mu.Lock()
	defer l.mu.Unlock()
	for _, line := range l.journal.lines.items {
		if line.ID > revision {
			news.Lines = append(news.Lines, line)
		}
	}
	for _, r := range l.journal.requests.items {
		if r.revision > revision {
			news.Requests = append(news.Requests, live.Request{
				ID: r.serial, Time: r.Timestamp, Method: r.Method, URL: r.URL, Type: r.ResourceType, Status: r.Response.Status,
				Failure: r.Failure, Done: l.open[r.ID] != r, Bytes: r.Size, Millis: r.Took.Milliseconds(),
			})
		}
	}
	return news, l.journal.revision, l.journal.changed.Next()
}

// Journaled finds the request with an id that Since gave.
func (l *Log) Journaled(id int) (Request, bool) {
	l.mu.Lock()
	defer l.mu.Unlock()
	for _, request := range l.journal.requests.items {
		if request.serial == id {
			return *request, true
		}
	}
	return Request{}, false
}
