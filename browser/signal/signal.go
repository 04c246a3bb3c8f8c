// Package signal wakes any number of waiters when something changes.
package signal

import "sync"

// Change is ready for use as its zero value.
type Change struct {
	mu   sync.Mutex
	next chan struct{}
}

// Next is closed by the next Notify. Take it before looking at the state that it guards.
func (c *Change) Next() <-chan struct{} {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.next == nil {
		c.next = make(chan struct{})
	}
	return c.next
}

// Notify wakes all who wait.
func (c *Change) Notify() {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.next != nil {
		close(c.next)
		c.next = nil
	}
}
