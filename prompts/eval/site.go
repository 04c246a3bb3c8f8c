package main

import (
	"io"
	"net/http"
	"net/http/httptest"
	"net/url"
	"strings"
	"sync"
)

// request is one that a task's site has had.
type request struct {
	route  string // such as "POST /order"
	values url.Values
}

// pages are a site's HTML by route: a string, or a func(url.Values) string of the request's form.
type pages map[string]any

// site serves one task, and keeps what it is sent.
type site struct {
	*httptest.Server
	mu       sync.Mutex
	requests []request
}

// In a page, note(name, value) tells the server of a change that only the page knows. OTHER is the site under another name.
const head = `<!doctype html><meta charset=utf-8><title>Harbour Shop</title><link rel=icon href="data:,">` +
	`<script>const note = (name, value) => fetch('/note?' + new URLSearchParams({[name]: value}), {keepalive: true})</script>`

func serve(t task) *site {
	s := &site{}
	s.Server = httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		seen := read(r)
		s.mu.Lock()
		s.requests = append(s.requests, seen)
		s.mu.Unlock()
		page, known := t.pages[seen.route].(string)
		if build, isBuilt := t.pages[seen.route].(func(url.Values) string); isBuilt {
			page, known = build(seen.values), true
		}
		switch {
		case seen.route == "GET /note":
		case !known:
			http.NotFound(w, r)
		case strings.HasSuffix(seen.route, ".csv"):
			w.Header().Set("Content-Disposition", "attachment")
			w.Header().Set("Content-Type", "text/csv")
			_, _ = io.WriteString(w, page)
		default:
			_, port, _ := strings.Cut(r.Host, ":")
			_, _ = io.WriteString(w, head+strings.ReplaceAll(page, "OTHER", "http://localhost:"+port))
		}
	}))
	return s
}

// read gives an uploaded file as two values: its text, and under NAME.name its name.
func read(r *http.Request) request {
	_ = r.ParseMultipartForm(1 << 20) // It reads other forms too.
	seen := request{r.Method + " " + r.URL.Path, r.Form}
	if r.MultipartForm == nil {
		return seen
	}
	for name := range r.MultipartForm.File {
		if file, header, err := r.FormFile(name); err == nil {
			text, _ := io.ReadAll(file)
			seen.values.Set(name, string(text))
			seen.values.Set(name+".name", header.Filename)
			_ = file.Close()
		}
	}
	return seen
}

// take returns the requests so far, and forgets them.
func (s *site) take() (requests []request) {
	s.mu.Lock()
	defer s.mu.Unlock()
	requests, s.requests = s.requests, nil
	return requests
}
