// Package relay lends a session's browser to other DevTools clients. The browser has only a pipe, so
// each client gets a protocol session of its own on it, behind a secret address on loopback.
package relay

import (
	"context"
	"crypto/rand"
	"crypto/subtle"
	"net"
	"net/http"
	"sync"
	"time"

	"github.com/coder/websocket"
	"github.com/go-rod/rod/lib/proto"

	"reel/browser/devtools"
	"reel/browser/session"
)

// relay serves one session, from the first call of Address until the session closes.
type relay struct {
	once    sync.Once
	address string
	err     error
}

// Address is the host and path of the WebSocket for the whole session. Adding "/" and a target id gives that of a tab.
func Address(s *session.Session) (string, error) {
	r := session.Keep[relay](s)
	r.once.Do(func() { r.address, r.err = listen(s) })
	return r.address, r.err
}

func listen(s *session.Session) (string, error) {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		return "", err
	}
	token := rand.Text()
	life, end := context.WithCancel(context.Background())
	serve := func(w http.ResponseWriter, r *http.Request) {
		if subtle.ConstantTimeCompare([]byte(r.PathValue("token")), []byte(token)) != 1 {
			http.NotFound(w, r)
			return
		}
		var attach proto.Request = proto.TargetAttachToBrowserTarget{}
		if name := r.PathValue("tab"); name != "" {
			tab, err := s.FindTab(name)
			if err != nil {
				http.NotFound(w, r)
				return
			}
			attach = proto.TargetAttachToTarget{TargetID: tab.Page.ID, Flatten: true}
		}
		// DevTools has an origin of its own; the token is what keeps others out.
		if conn, err := websocket.Accept(w, r, &websocket.AcceptOptions{InsecureSkipVerify: true}); err == nil {
			ctx, done := s.Use(life)
			defer done()
			lend(ctx, s, attach, devtools.NewSocket(conn))
		}
	}
	mux := http.NewServeMux()
	mux.HandleFunc("/devtools/browser/{token}", serve)
	mux.HandleFunc("/devtools/browser/{token}/{tab}", serve)
	server := &http.Server{Handler: mux, ReadHeaderTimeout: 10 * time.Second}
	go func() { _ = server.Serve(listener) }()
	s.OnClose(func() {
		end()
		_ = server.Close()
	})
	return listener.Addr().String() + "/devtools/browser/" + token, nil
}
