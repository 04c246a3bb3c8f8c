// Package modeltest gives tests an endpoint whose replies they script.
package modeltest

import (
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"sync"
	"testing"
)

// Request is what a model was sent.
type Request struct {
	System, User string
	Images       int
	Body         string          // all of it, as JSON
	Left         <-chan struct{} // closed when the caller hangs up
}

// Server is an OpenAI-compatible endpoint on loopback.
type Server struct {
	URL string

	mu       sync.Mutex
	requests []Request
}

// Serve streams what reply returns, until the test ends.
func Serve(t testing.TB, reply func(Request) string) *Server {
	s := &Server{}
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if !strings.HasSuffix(r.URL.Path, "/chat/completions") {
			http.NotFound(w, r)
			return
		}
		request := read(r)
		s.mu.Lock()
		s.requests = append(s.requests, request)
		s.mu.Unlock()
		w.Header().Set("Content-Type", "text/event-stream")
		for piece := range strings.Lines(reply(request)) {
			text, _ := json.Marshal(piece)
			_, _ = fmt.Fprintf(w, "data: {\"choices\":[{\"delta\":{\"content\":%s}}]}\n\n", text)
			w.(http.Flusher).Flush()
		}
		_, _ = io.WriteString(w, "data: {\"choices\":[{\"delta\":{},\"finish_reason\":\"stop\"}]}\n\ndata: [DONE]\n\n")
	}))
	t.Cleanup(server.Close)
	s.URL = server.URL + "/v1"
	return s
}

// InOrder gives each reply once, and the last one from then on.
func InOrder(replies ...string) func(Request) string {
	var mu sync.Mutex
	return func(Request) string {
		mu.Lock()
		defer mu.Unlock()
		next := replies[0]
		replies = replies[min(1, len(replies)-1):]
		return next
	}
}

// Env points the binary at the server.
func (s *Server) Env() []string {
	return []string{"BROWSER_MODEL=scripted", "OPENAI_BASE_URL=" + s.URL}
}

// Requests lists those so far.
func (s *Server) Requests() []Request {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.Clone(s.requests)
}

func read(r *http.Request) Request {
	body, _ := io.ReadAll(r.Body)
	request := Request{Body: string(body), Left: r.Context().Done()}
	var sent struct {
		Messages []struct {
			Role    string
			Content json.RawMessage
		}
	}
	_ = json.Unmarshal(body, &sent)
	for _, message := range sent.Messages {
		var text string
		var parts []struct{ Type, Text string }
		_, _ = json.Unmarshal(message.Content, &text), json.Unmarshal(message.Content, &parts)
		for _, part := range parts {
			if text += part.Text; part.Type == "image_url" {
				request.Images++
			}
		}
		if message.Role == "system" {
			request.System += text
		} else {
			request.User += text
		}
	}
	return request
}
