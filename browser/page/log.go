package page

import (
	"context"
	"encoding/base64"
	"fmt"
	"slices"
	"sync"
	"time"

	"github.com/go-rod/rod/lib/proto"

	"reel/browser/devtools"
	"reel/browser/secret"
)

// Log is what the pages of one session have loaded and said. The zero value is ready for use.
type Log struct {
	mu          sync.Mutex
	requests    recent[*Request]
	open        map[proto.NetworkRequestID]*Request
	messages    recent[Message]
	errors      recent[ScriptError]
	overflow    overflow
	onEnd       func(Request)
	journal     journal
	credentials []string // the newest that requests have carried in headers
}

// Request is one request, with its response once there is one.
type Request struct {
	ID           proto.NetworkRequestID `json:"requestId"`
	URL          string                 `json:"url"`
	Method       string                 `json:"method"`
	ResourceType string                 `json:"resourceType"`
	Headers      Headers                `json:"headers"`
	PostData     string                 `json:"postData,omitempty"`
	Timestamp    int64                  `json:"timestamp"`
	Failure      string                 `json:"failure,omitempty"`

	Response Response      `json:"-"`
	Size     int           `json:"-"`
	Took     time.Duration `json:"-"`

	target           *devtools.Target
	frame            proto.PageFrameID
	serial, revision int // in the journal
}

// Response is the head of a response.
type Response struct {
	Status               int
	StatusText, Protocol string
	MIMEType             string
	Headers              Headers
}

// text is how much of a log's room it takes.
func (r Request) text() int { return len(r.URL) + len(r.PostData) }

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

func (l *Log) requestSent(target *devtools.Target, e requestSent) {
	if e.RedirectResponse != nil {
		l.responseReceived(target, responseReceived{e.RequestID, *e.RedirectResponse})
		l.requestEnded(target, e.RequestID, 0, "")
	}
	request := &Request{
		ID: e.RequestID, URL: e.Request.URL, Method: e.Request.Method, ResourceType: e.Type, Headers: headersOf(e.Request.Headers),
		PostData: e.Request.PostData, Timestamp: int64(e.WallTime * 1000), target: target, frame: e.FrameID,
	}
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.open == nil {
		l.open = map[proto.NetworkRequestID]*Request{}
	}
	size := request.text()
	request.serial = l.journal.advance()
	request.revision, l.open[request.ID] = request.serial, request
	l.requests.add(request, size, l.overflow.addRequest)
	l.journal.requests.add(request, size, func(dropped *Request) {
		if l.open[dropped.ID] == dropped { // A redirect has the id of the request before it.
			delete(l.open, dropped.ID)
		}
	})
	const mostCredentials = 100
	for _, value := range secret.InHeaders(e.Request.Headers) {
		if !slices.Contains(l.credentials, value) {
			l.credentials = append(l.credentials[max(0, len(l.credentials)-mostCredentials+1):], value)
		}
	}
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

// Credentials lists those that requests have carried in their headers.
func (l *Log) Credentials() []string {
	l.mu.Lock()
	defer l.mu.Unlock()
	return slices.Clone(l.credentials)
}

// latest is the serial number of the newest request.
func (l *Log) latest() int {
	l.mu.Lock()
	defer l.mu.Unlock()
	if len(l.requests.items) == 0 {
		return 0
	}
	return l.requests.items[len(l.requests.items)-1].serial
}

// Mark is a point in time for RequestsSince.
func (l *Log) Mark() int { return int(revisions.Load()) }

// RequestsSince lists the requests that began after a mark.
func (l *Log) RequestsSince(mark int) (requests []Request) {
	l.mu.Lock()
	defer l.mu.Unlock()
	for _, request := range l.requests.items {
		if request.serial > mark {
			requests = append(requests, *request)
		}
	}
	return requests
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
	requests := make([]Request, len(l.requests.items))
	for i, request := range l.requests.items {
		requests[i] = *request
	}
	if empty {
		l.requests, l.overflow.requests = recent[*Request]{}, recent[*Request]{}
	}
	return requests
}

// Messages lists what the pages wrote to the console, and empties the list if asked.
func (l *Log) Messages(empty bool) []Message {
	take(l, &l.overflow.messages, empty)
	return take(l, &l.messages, empty)
}

// Errors lists the pages' uncaught errors, and empties the list if asked.
func (l *Log) Errors(empty bool) []ScriptError { return take(l, &l.errors, empty) }

func take[T any](l *Log, list *recent[T], empty bool) []T {
	l.mu.Lock()
	defer l.mu.Unlock()
	items := append([]T{}, list.items...)
	if empty {
		*list = recent[T]{}
	}
	return items
}
