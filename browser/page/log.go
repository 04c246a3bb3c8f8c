package page

import (
	"context"
	"encoding/base64"
	"fmt"
	"sync"
	"time"

	"github.com/go-rod/rod/lib/proto"

	"reel/browser/devtools"
)

// LogLimit is how many of the newest requests, console messages and errors a session keeps.
const LogLimit = 10_000

// Log is what the pages of one session have loaded and said. The zero value is ready for use.
type Log struct {
	mu       sync.Mutex
	requests []*Request
	open     map[proto.NetworkRequestID]*Request
	messages []Message
	errors   []ScriptError
	onEnd    func(Request)
	journal  journal
}

// Request is one request, with its response once there is one.
type Request struct {
	ID           proto.NetworkRequestID `json:"requestId"`
	URL          string                 `json:"url"`
	Method       string                 `json:"method"`
	ResourceType string                 `json:"resourceType"`
	Headers      map[string]string      `json:"headers"`
	PostData     string                 `json:"postData,omitempty"`
	Timestamp    int64                  `json:"timestamp"`
	Failure      string                 `json:"failure,omitempty"`

	Response Response      `json:"-"`
	Size     int           `json:"-"`
	Took     time.Duration `json:"-"`

	target           *devtools.Target
	serial, revision int // in the journal
}

// Response is the head of a response.
type Response struct {
	Status               int
	StatusText, Protocol string
	MIMEType             string
	Headers              map[string]string
}

// Body fetches the response's body, which the browser keeps only for a while.
func (r Request) Body(ctx context.Context) ([]byte, error) {
	var answer proto.NetworkGetResponseBodyResult
	if err := r.target.Call(ctx, proto.NetworkGetResponseBody{RequestID: r.ID}, &answer); err != nil {
		return nil, fmt.Errorf("the body of %s is no longer in the browser: %w", r.URL, err)
	}
	if answer.Base64Encoded {
		return base64.StdEncoding.DecodeString(answer.Body)
	}
	return []byte(answer.Body), nil
}

func keep[T any](list []T, item T) []T {
	return append(list[max(0, len(list)-LogLimit+1):], item)
}

func (l *Log) requestSent(target *devtools.Target, e requestSent) {
	if e.RedirectResponse != nil {
		l.responseReceived(target, responseReceived{e.RequestID, *e.RedirectResponse})
		l.requestEnded(target, e.RequestID, 0, "")
	}
	request := &Request{
		ID: e.RequestID, URL: e.Request.URL, Method: e.Request.Method, ResourceType: e.Type, Headers: e.Request.Headers,
		PostData: e.Request.PostData, Timestamp: int64(e.WallTime * 1000), target: target,
	}
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.open == nil {
		l.open = map[proto.NetworkRequestID]*Request{}
	}
	if len(l.requests) == LogLimit {
		delete(l.open, l.requests[0].ID)
	}
	l.requests, l.open[request.ID] = keep(l.requests, request), request
	l.journal.addRequest(request)
}

func (l *Log) responseReceived(target *devtools.Target, e responseReceived) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if request := l.open[e.RequestID]; request != nil {
		request.Response, request.target, request.revision = e.Response, target, l.journal.advance()
	}
}

func (l *Log) requestEnded(target *devtools.Target, id proto.NetworkRequestID, size float64, failure string) {
	l.mu.Lock()
	defer l.mu.Unlock()
	request := l.open[id]
	if request == nil {
		return
	}
	delete(l.open, id)
	request.Size, request.Failure, request.target = int(size), failure, target
	request.Took, request.revision = time.Since(time.UnixMilli(request.Timestamp)), l.journal.advance()
	if l.onEnd != nil {
		l.onEnd(*request)
	}
}

// OnRequestEnd sets, or with nil removes, the one function that hears of each finished request. It must not wait.
func (l *Log) OnRequestEnd(listen func(Request)) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.onEnd = listen
}

// Requests lists the requests, oldest first, and empties the list if asked.
func (l *Log) Requests(empty bool) []Request {
	l.mu.Lock()
	defer l.mu.Unlock()
	requests := make([]Request, len(l.requests))
	for i, request := range l.requests {
		requests[i] = *request
	}
	if empty {
		l.requests = nil
	}
	return requests
}

// Messages lists what the pages wrote to the console, and empties the list if asked.
func (l *Log) Messages(empty bool) []Message { return take(l, &l.messages, empty) }

// Errors lists the pages' uncaught errors, and empties the list if asked.
func (l *Log) Errors(empty bool) []ScriptError { return take(l, &l.errors, empty) }

func take[T any](l *Log, list *[]T, empty bool) []T {
	l.mu.Lock()
	defer l.mu.Unlock()
	items := append([]T{}, *list...)
	if empty {
		*list = nil
	}
	return items
}
