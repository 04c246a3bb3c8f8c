// Package demo is a small shop to try Reel on, with example scripts that drive it.
package demo

import (
	"errors"
	"fmt"
	"hash/fnv"
	"net"
	"net/http"
	"time"

	"reel/browser/home"
)

// Shop is the running demo shop.
type Shop struct {
	URL    string // such as http://127.0.0.1:24817, with no slash at the end
	server *http.Server
}

// Start serves the shop on a loopback port of its own: for one REEL_HOME the same every time, if
// that is free, so that an open page and scripts that spell out the address survive a restart.
func Start() (*Shop, error) {
	listener, err := net.Listen("tcp", fmt.Sprintf("127.0.0.1:%d", usualPort()))
	if err != nil {
		var second error
		if listener, second = net.Listen("tcp", "127.0.0.1:0"); second != nil {
			return nil, fmt.Errorf("cannot serve the demo shop: %w", errors.Join(err, second))
		}
	}
	server := &http.Server{Handler: routes(), ReadHeaderTimeout: 10 * time.Second}
	go func() { _ = server.Serve(listener) }()
	return &Shop{URL: "http://" + listener.Addr().String(), server: server}, nil
}

// usualPort lies below the range from which the system hands out ports.
func usualPort() uint32 {
	hash := fnv.New32a()
	_, _ = hash.Write([]byte(home.Dir()))
	return 20000 + hash.Sum32()%7000
}

// Variable is the setting through which the example scripts find the shop.
const Variable = "REEL_DEMO_URL"

// Env sets Variable. Pass it to the terminal.
func (s *Shop) Env() string { return Variable + "=" + s.URL }

// Close stops serving.
func (s *Shop) Close() error { return s.server.Close() }
