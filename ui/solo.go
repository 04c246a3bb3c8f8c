package ui

import (
	"context"
	"sync"
)

// solo lets one piece of work happen at a time. Its news goes out under the lock, so whoever hears of an end can begin.
type solo struct {
	mu     sync.Mutex
	cancel context.CancelFunc
	ended  chan struct{}
}

// begin is false while other work goes on.
func (s *solo) begin(cancel context.CancelFunc, announce func()) bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.cancel != nil {
		return false
	}
	s.cancel, s.ended = cancel, make(chan struct{})
	announce()
	return true
}

func (s *solo) end(announce func()) {
	s.mu.Lock()
	defer s.mu.Unlock()
	announce()
	s.cancel = nil
	close(s.ended)
}

// stop ends the current work, if any, and waits for that.
func (s *solo) stop() {
	s.mu.Lock()
	cancel, ended := s.cancel, s.ended
	s.mu.Unlock()
	if cancel != nil {
		cancel()
		<-ended
	}
}
