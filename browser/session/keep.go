package session

import "reflect"

// Keep returns the session's one value of a type, for what a command remembers until the next. It starts as zero.
func Keep[T any](s *Session) *T {
	kept, _ := s.kept.LoadOrStore(reflect.TypeFor[T](), new(T))
	return kept.(*T)
}

// OnClose adds a function that Close calls while the browser is still there.
func (s *Session) OnClose(finish func()) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.finishers = append(s.finishers, finish)
}
