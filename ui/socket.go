package ui

import (
	"context"
	"encoding/json"
	"sync"

	"github.com/gofiber/contrib/websocket"
	"github.com/gofiber/fiber/v2"
)

// socket is a WebSocket that any goroutine may write to, even after its handler has returned.
// A failed write needs no answer: the read fails too, and that ends the handler.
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
	if s.writer != nil && message != nil {
		_ = s.writer.WriteJSON(message)
	}
	if s.writer != nil && bytes != nil {
		_ = s.writer.WriteMessage(websocket.BinaryMessage, bytes)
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
