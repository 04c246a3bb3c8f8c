package ui

import (
	"net"
	"testing"
)

func TestTwoWorkbenchesListenOnLoopbackWithoutAPortGiven(t *testing.T) {
	for range 2 {
		listener, err := listen(t.Context(), -1)
		if err != nil {
			t.Fatal(err)
		}
		t.Cleanup(func() { _ = listener.Close() })
		if address := listener.Addr().(*net.TCPAddr); !address.IP.IsLoopback() {
			t.Errorf("listens on %v", address)
		}
	}
}
