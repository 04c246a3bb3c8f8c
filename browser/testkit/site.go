package testkit

import (
	"encoding/json"
	"fmt"
	"io"
	"mime"
	"net/http"
	"net/http/httptest"
	"path/filepath"
	"strconv"
	"strings"
	"time"
)

// Site is a loopback server that is reachable as two sites.
type Site struct {
	*httptest.Server
	Other string // the same server under another name, and so cross-site
}

// NewSite serves the files of dir, and under /_/ what a file cannot do. A query of header=NAME:VALUE adds a header.
func NewSite(dir string) Site {
	mux := http.NewServeMux()
	mux.Handle("/", http.FileServer(http.Dir(dir)))
	mux.HandleFunc("/favicon.ico", func(w http.ResponseWriter, _ *http.Request) { w.WriteHeader(http.StatusNoContent) })
	mux.HandleFunc("/_/delay", func(w http.ResponseWriter, r *http.Request) {
		ms, _ := strconv.Atoi(r.FormValue("ms"))
		select {
		case <-time.After(time.Duration(ms) * time.Millisecond):
			if page := r.FormValue("page"); page != "" {
				http.ServeFile(w, r, filepath.Join(dir, filepath.Base(page)))
			}
		case <-r.Context().Done():
		}
	})
	mux.HandleFunc("/_/events", func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Content-Type", "text/event-stream")
		for ; r.Context().Err() == nil; time.Sleep(100 * time.Millisecond) {
			_, _ = io.WriteString(w, "data: tick\n\n")
			w.(http.Flusher).Flush()
		}
	})
	mux.HandleFunc("/_/redirect", func(w http.ResponseWriter, r *http.Request) {
		http.Redirect(w, r, r.FormValue("to"), http.StatusFound)
	})
	mux.HandleFunc("/_/download", func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Content-Disposition", mime.FormatMediaType("attachment", map[string]string{"filename": r.FormValue("name")}))
		_, _ = fmt.Fprintf(w, "contents of %s\n", r.FormValue("name"))
	})
	mux.HandleFunc("/_/private", func(w http.ResponseWriter, r *http.Request) {
		if user, password, _ := r.BasicAuth(); password != "open sesame" {
			w.Header().Set("WWW-Authenticate", `Basic realm="private"`)
			http.Error(w, "who is there?", http.StatusUnauthorized)
		} else {
			_, _ = io.WriteString(w, "welcome "+user)
		}
	})
	mux.HandleFunc("/_/echo", func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		w.Header().Set("Content-Type", "text/plain")
		w.Header().Set("Access-Control-Allow-Origin", "*")
		_ = json.NewEncoder(w).Encode(map[string]any{"method": r.Method, "host": r.Host, "headers": r.Header, "body": string(body)})
	})
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if name, value, ok := strings.Cut(r.URL.Query().Get("header"), ":"); ok {
			w.Header().Set(name, value)
		}
		// It is also a proxy that answers for every host, to guest:pass.
		if r.URL.IsAbs() && r.Header.Get("Proxy-Authorization") != "Basic Z3Vlc3Q6cGFzcw==" {
			w.Header().Set("Proxy-Authenticate", `Basic realm="proxy"`)
			w.WriteHeader(http.StatusProxyAuthRequired)
			return
		}
		mux.ServeHTTP(w, r)
	}))
	return Site{server, strings.Replace(server.URL, "127.0.0.1", "localhost", 1)}
}

// Close stops the server without waiting for answers that never end.
func (s Site) Close() {
	s.CloseClientConnections()
	s.Server.Close()
}
