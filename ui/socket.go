package ui

import (
	"context"
	"encoding/json"
	"sync"
	"time"

	"github.com/gofiber/contrib/websocket"
	"github.com/gofiber/fiber/v2"
)

// sendTime is how long a page may stop reading before it is dropped. It comes back by itself.
const sendTime = 30 * time.Second

// socket is a WebSocket that any goroutine may write to, even after its handler has returned.
// A failed write needs no answer: it fails the read too, and that ends the handler.
type socket struct {
	reader *websocket.Conn
	mu     sync.Mutex
	writer *websocket.Conn // nil at the end, when Fiber takes the connection back
}

// socketHandler runs serve for each connection, with a context that ends with the connection or with ctx.
func socketHandler(ctx context.Context, serve func(context.Context, *socket)) fiber.Handler {
	return websocket.New(func(conn *websocket.Conn) {
		conn.SetReadLimit(bodyLimit)
		s := &socket{reader: conn, writer: conn}
		ctx, cancel := context.WithCancel(ctx)
		defer cancel()
		serve(ctx, s)
		s.mu.Lock()
		defer s.mu.Unlock()
		s.writer = nil
	})
}

// send writes a message as JSON, and then, with nothing in between, any bytes.
func (s *socket) send(message any, bytes []byte) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.writer == nil {
		return
	}
	err := s.writer.SetWriteDeadline(time.Now().Add(sendTime))
	if err == nil && message != nil {
		err = s.writer.WriteJSON(message)
	}
	if err == nil && bytes != nil {
		err = s.writer.WriteMessage(websocket.BinaryMessage, bytes)
	}
	if err != nil {
		_ = s.writer.SetReadDeadline(time.Now())
	}
}

// receive hands each message to handle, until the connection ends or a message makes no sense.
func receive[T any](s *socket, handle func(T)) {
	for {
		var message T
		_, data, err := s.reader.ReadMessage()
		if err != nil || json.Unmarshal(data, &message) != nil {
			return
		}
		handle(message)
	}
}
