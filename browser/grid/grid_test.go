package grid_test

import (
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"reel/browser/testkit"
)

func TestMain(m *testing.M) { testkit.Main(m) }

func refused(t *testing.T, h *testkit.Home, reason string, args ...string) {
	t.Helper()
	output, err := h.Command(args...).CombinedOutput()
	if err == nil || !strings.Contains(string(output), reason) || strings.Contains(string(output), "sesame") {
		t.Errorf("reel %v should fail with %q and show no password, but: %v\n%s", args, reason, err, output)
	}
}

func TestWhatCannotWorkIsRefusedByName(t *testing.T) {
	h := testkit.NewHome(t)
	script := filepath.Join(t.TempDir(), "a.sh")
	if err := os.WriteFile(script, []byte("reel open\n"), 0o600); err != nil {
		t.Fatal(err)
	}
	server := httptest.NewServer(http.NotFoundHandler())
	address := strings.Replace(server.URL, "://", "://team:sesame@", 1)
	refused(t, h, "--profile cannot be used with --grid", "open", "--grid", address, "--profile", "./profile")
	refused(t, h, "--executable-path cannot", "open", "--grid", address, "--executable-path", "/bin/false")
	refused(t, h, "--executable-path cannot", "run", "--grid", address, "--executable-path", "/bin/false", script)
	refused(t, h, "--cdp", "open", "--grid", address, "--cdp", server.URL)
	refused(t, h, "percent-encode", "open", "--grid", strings.Replace(address, "sesame", "12/sesame", 1))
	h.Env = append(h.Env, "REEL_GRID="+address)
	refused(t, h, "not as a Selenium Grid does", "open")
	server.Close()
	refused(t, h, "cannot reach the Grid at "+server.URL, "open")
}
