package devtools

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"strconv"
	"strings"

	"github.com/coder/websocket"
)

// Socket is the transport to a browser that somebody else started, or to a client of ours.
type Socket struct{ conn *websocket.Conn }

// NewSocket wraps a WebSocket.
func NewSocket(conn *websocket.Conn) Socket {
	conn.SetReadLimit(-1) // Screenshots of whole pages arrive in one message.
	return Socket{conn}
}

// Send writes one message.
func (s Socket) Send(message []byte) error {
	return s.conn.Write(context.Background(), websocket.MessageText, message)
}

// Read returns the next message.
func (s Socket) Read() ([]byte, error) {
	_, message, err := s.conn.Read(context.Background())
	if err == nil && !json.Valid(message) { // rod's client would panic on it.
		err = errors.New("the other side does not speak the DevTools protocol")
	}
	return message, err
}

// Close hangs up, which leaves the browser running.
func (s Socket) Close() error { return s.conn.CloseNow() }

// Dial connects to a debugging endpoint: a local port, an http(s) address or a ws(s) address.
func Dial(ctx context.Context, endpoint string, header http.Header) (*Conn, error) {
	if _, err := strconv.ParseUint(endpoint, 10, 16); err == nil {
		endpoint = "http://127.0.0.1:" + endpoint
	}
	address, err := url.Parse(endpoint)
	if err != nil || address.Host == "" {
		return nil, errors.New("a debugging endpoint is a port, or an address that starts with http://, https://, ws:// or wss://")
	}
	if strings.HasPrefix(address.Scheme, "http") {
		err = discover(ctx, address, header)
	}
	var conn *websocket.Conn
	if err == nil {
		conn, _, err = websocket.Dial(ctx, address.String(), &websocket.DialOptions{HTTPHeader: header}) //nolint:bodyclose // Dial owns it.
	}
	if withAddress := new(url.Error); errors.As(err, &withAddress) { // Its address may hold a token.
		err = withAddress.Err
	}
	if err != nil {
		return nil, fmt.Errorf("cannot connect to a browser at %s: %w", address.Host, err)
	}
	return Open(NewSocket(conn)), nil
}

// discover turns an HTTP endpoint into its WebSocket. It keeps the host, which a browser behind a tunnel does not know.
func discover(ctx context.Context, address *url.URL, header http.Header) error {
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, address.JoinPath("json", "version").String(), nil)
	if err != nil {
		return err
	}
	request.Header = header
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		return err
	}
	defer response.Body.Close()
	var version struct{ WebSocketDebuggerURL string }
	_ = json.NewDecoder(response.Body).Decode(&version)
	socket, err := url.Parse(version.WebSocketDebuggerURL)
	if err != nil || socket.Host == "" {
		return fmt.Errorf("it answers %s, and not as a browser does", response.Status)
	}
	address.Path = socket.Path
	if socket.RawQuery != "" {
		address.RawQuery = socket.RawQuery
	}
	return nil
}
