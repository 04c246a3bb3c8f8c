//go:build grid

package grid_test

import (
	"cmp"
	"fmt"
	"io"
	"net"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"

	"reel/browser/chromium"
	"reel/browser/testkit"
)

// realGrid is Selenium's own, with one slot and a password. It advertises an address that leads nowhere.
type realGrid struct{ address string }

const (
	idleTimeout = 10 * time.Second
	config      = `
[server]
host = "127.0.0.1"
port = %d
[router]
username = "team"
password = "open@sesame"
[node]
detect-drivers = false
selenium-manager = false
enable-managed-downloads = %t
session-timeout = %d
grid-url = "http://127.0.0.1:%d"
[[node.driver-configuration]]
display-name = "chrome"
max-sessions = 1
webdriver-executable = %q
stereotype = '{"browserName": "chrome", "goog:chromeOptions": {"binary": %q, "args": ["--no-sandbox"]}}'
`
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func freePort() int {
	listener := must(net.Listen("tcp", "127.0.0.1:0"))
	defer listener.Close()
	return listener.Addr().(*net.TCPAddr).Port
}

func startGrid(t *testing.T, downloads bool, timeout time.Duration) realGrid {
	t.Helper()
	dir, port := t.TempDir(), freePort()
	driver, browser := must(exec.LookPath(cmp.Or(os.Getenv("CHROMEDRIVER"), "chromedriver"))), must(chromium.Find(os.Getenv("AGENT_BROWSER_EXECUTABLE_PATH")))
	write(t, filepath.Join(dir, "grid.toml"), fmt.Sprintf(config, port, downloads, int(timeout.Seconds()), freePort(), driver, browser))
	java := exec.Command("java", "-XX:TieredStopAtLevel=1", "-Djava.io.tmpdir="+dir, "-cp", filepath.Join(os.Getenv("SELENIUM_JARS"), "*"),
		"org.openqa.selenium.grid.Main", "standalone", "--tracing", "false", "--config", filepath.Join(dir, "grid.toml"))
	log := must(os.Create(filepath.Join(dir, "log")))
	java.Env, java.Stdout, java.Stderr = append(os.Environ(), "SE_OFFLINE=true", "SE_AVOID_STATS=true", "LC_ALL=C.UTF-8"), log, log
	java.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	if err := java.Start(); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		_ = syscall.Kill(-java.Process.Pid, syscall.SIGKILL)
		if _ = java.Wait(); t.Failed() {
			t.Logf("the Grid's log ends:\n%s", must(exec.Command("tail", "-c", "3000", log.Name()).Output()))
		}
	})
	g := realGrid{fmt.Sprintf("http://team:open%%40sesame@127.0.0.1:%d", port)}
	eventually(t, "the Grid starts", g.isFree)
	return g
}

func (g realGrid) get(path string) string {
	response, err := http.Get(g.address + path)
	if err != nil {
		return ""
	}
	defer response.Body.Close()
	return strings.Join(strings.Fields(string(must(io.ReadAll(response.Body)))), "")
}

func (g realGrid) hasQueue() bool {
	return strings.Contains(g.get("/se/grid/newsessionqueue/queue"), "browserName")
}

func (g realGrid) isFree() bool { return strings.Contains(g.get("/status"), `"session":null`) }

// home is a user of the Grid.
func (g realGrid) home(t *testing.T) *testkit.Home {
	h := testkit.NewHome(t)
	h.Env = append(h.Env, "REEL_GRID="+g.address)
	return h
}

func eventually(t *testing.T, what string, holds func() bool) {
	t.Helper()
	for deadline := time.Now().Add(90 * time.Second); !holds(); time.Sleep(50 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatalf("waited in vain until %s", what)
		}
	}
}

func write(t *testing.T, path, text string) string {
	t.Helper()
	_ = os.MkdirAll(filepath.Dir(path), 0o700)
	if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}

func expect(t *testing.T, got, want string) {
	t.Helper()
	if !strings.Contains(got, want) {
		t.Errorf("%q is missing from %q", want, got)
	}
}
