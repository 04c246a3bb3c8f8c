package daemon

import (
	"net"
	"testing"
	"testing/synctest"
	"time"

	"reel/browser/session"
)

func TestAViewerThatStopsReadingIsDroppedAtTheLimit(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		d := &daemon{sessions: session.NewManager(t.TempDir(), t.TempDir(), t.TempDir())}
		d.transcripts = &transcripts{sessions: d.sessions}
		ours, theirs := net.Pipe()
		defer theirs.Close()
		go d.watch(t.Context(), ours, ours, "default")
		if time.Sleep(writeTimeout - time.Second); !d.events.isHeard() {
			t.Error("it was dropped early")
		}
		if time.Sleep(2 * time.Second); d.events.isHeard() {
			t.Error("it was not dropped")
		}
	})
}
