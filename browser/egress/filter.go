package egress

import (
	"context"
	"io"
	"log"
	"net"
	"net/http"
	"net/http/httputil"
	"time"
)

// Filter is a proxy on loopback that lets out only what a route allows. CDP's interception would miss WebSockets and WebRTC.
type Filter struct {
	Address string // host:port

	route Route
	plain *httputil.ReverseProxy
	stop  context.CancelFunc
}

// StartFilter serves until Close.
func StartFilter(route Route) (*Filter, error) {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		return nil, err
	}
	life, stop := context.WithCancel(context.Background())
	transport, silent := route.RoundTripper(nil), log.New(io.Discard, "", 0)
	f := &Filter{Address: listener.Addr().String(), route: route, stop: stop, plain: &httputil.ReverseProxy{
		Transport: transport, FlushInterval: -1, ErrorLog: silent, Rewrite: keepAsSent,
		// An answer of ours would pass for the site's page, so the browser gets none.
		ErrorHandler: func(http.ResponseWriter, *http.Request, error) { panic(http.ErrAbortHandler) },
	}}
	server := &http.Server{Handler: f, ErrorLog: silent, ReadHeaderTimeout: time.Minute, BaseContext: func(net.Listener) context.Context { return life }}
	go func() { _ = server.Serve(listener) }()
	context.AfterFunc(life, func() {
		_ = server.Close()
		transport.CloseIdleConnections()
	})
	return f, nil
}

// keepAsSent puts back what a reverse proxy takes out.
func keepAsSent(r *httputil.ProxyRequest) {
	r.Out.URL.RawQuery = r.In.URL.RawQuery
	for _, name := range []string{"Forwarded", "X-Forwarded-For", "X-Forwarded-Host", "X-Forwarded-Proto"} {
		if values := r.In.Header[name]; values != nil {
			r.Out.Header[name] = values
		}
	}
}

// Close ends the filter and its connections.
func (f *Filter) Close() { f.stop() }

func (f *Filter) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	if r.Method != http.MethodConnect {
		w.Header()["Content-Type"] = nil // Guessing one is the browser's business.
		f.plain.ServeHTTP(w, r)
		return
	}
	far, err := f.route.Dial(r.Context(), r.Host)
	if err != nil {
		http.Error(w, err.Error(), http.StatusForbidden)
		return
	}
	defer far.Close()
	near, buffered, err := http.NewResponseController(w).Hijack()
	if err != nil {
		return
	}
	defer near.Close()
	_, _ = io.WriteString(near, "HTTP/1.1 200 OK\r\n\r\n")
	go func() {
		_, _ = io.Copy(far, buffered)
		_ = far.Close()
	}()
	_, _ = io.Copy(near, far)
}
