package session

import (
	"reflect"
	"slices"
)

// Keep returns the session's one value of a type, for what a command remembers until the next. It starts as zero.
func Keep[T any](s *Session) *T {
	kept, _ := s.kept.LoadOrStore(reflect.TypeFor[T](), new(T))
	return kept.(*T)
}

// OnClose adds a function that Close calls while the browser is still there, unless it is forgotten first.
func (s *Session) OnClose(finish func()) (forget func()) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.finishers = append(s.finishers, &finish)
	return func() {
		s.mu.Lock()
		defer s.mu.Unlock()
		s.finishers = slices.DeleteFunc(s.finishers, func(other *func()) bool { return other == &finish })
	}
}
