package page

import "slices"

// overflow keeps the faults that a log's lists have dropped, so that a chatty page cannot hide one from an expectation.
type overflow struct {
	messages recent[Message]
	requests recent[*Request]
}

func (m Message) isError() bool { return m.Type == "error" || m.Type == "assert" }

// hasFailed leaves out what the page cancelled itself.
func (r Request) hasFailed() bool {
	return r.Response.Status >= 400 || r.Failure != "" && r.Failure != "net::ERR_ABORTED"
}

func (o *overflow) addMessage(message Message) {
	if message.isError() {
		o.messages.add(message, len(message.Text), nil)
	}
}

func (o *overflow) addRequest(request *Request) {
	if request.hasFailed() {
		o.requests.add(request, request.text(), nil)
	}
}

// ErrorMessages lists what the pages wrote to the console as errors.
func (l *Log) ErrorMessages() []Message {
	l.mu.Lock()
	defer l.mu.Unlock()
	return slices.DeleteFunc(slices.Concat(l.overflow.messages.items, l.messages.items), func(m Message) bool { return !m.isError() })
}

// FailedRequests lists the requests that got an error or no answer.
func (l *Log) FailedRequests() (failed []Request) {
	l.mu.Lock()
	defer l.mu.Unlock()
	for _, request := range slices.Concat(l.overflow.requests.items, l.requests.items) {
		if request.hasFailed() {
			failed = append(failed, *request)
		}
	}
	return failed
}
