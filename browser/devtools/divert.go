package devtools

import (
	"encoding/json"

	"github.com/go-rod/rod/lib/proto"
)

// Divert gives every message of a session to receive, in order and untouched, until undo is called.
// Like an event handler, receive must not wait.
func (t *Target) Divert(session proto.TargetSessionID, receive func(message []byte)) (undo func()) {
	t.conn.diverted.Store(session, receive)
	t.conn.diversions.Add(1)
	return func() {
		t.conn.diverted.Delete(session)
		t.conn.diversions.Add(-1)
	}
}

// Forward sends a whole message for a diverted session.
func (t *Target) Forward(message []byte) error {
	t.conn.sending.Lock()
	return (*router)(t.conn).Send(message)
}

func (r *router) divert(message []byte) bool {
	var addressed struct{ SessionID proto.TargetSessionID }
	if r.diversions.Load() == 0 || json.Unmarshal(message, &addressed) != nil {
		return false
	}
	receive, ok := r.diverted.Load(addressed.SessionID)
	if ok {
		receive.(func([]byte))(message)
	}
	return ok
}
