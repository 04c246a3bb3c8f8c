// Package testkit gives tests the real binary and a home of their own.
package testkit

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

// QuietFlags stop Chromium's background networking. Reel passes them itself; they are for a test's own driver.
var QuietFlags = []string{
	"--disable-quic", "--no-first-run", "--disable-background-networking", "--disable-component-update", "--disable-sync",
}

var binDir string

var atExit []func()

// AtExit has Main end something that a package's tests share.
func AtExit(cleanUp func()) { atExit = append(atExit, cleanUp) }

// Main builds the binary, runs a package's tests and exits. Call it from TestMain.
func Main(m *testing.M) {
	status, err := buildAndRun(m)
	for _, cleanUp := range atExit {
		cleanUp()
	}
	if err != nil {
		fmt.Fprintln(os.Stderr, err)
	}
	os.Exit(status)
}

func buildAndRun(m *testing.M) (status int, err error) {
	if binDir, err = os.MkdirTemp("", "reel-bin"); err != nil {
		return 1, err
	}
	defer os.RemoveAll(binDir)
	if err := provideBinary(); err != nil {
		return 1, err
	}
	if err := os.Symlink(Binary(), filepath.Join(binDir, "agent-browser")); err != nil {
		return 1, err
	}
	return m.Run(), nil
}

// Binary is the path of the program under test.
func Binary() string { return filepath.Join(binDir, "reel") }

// Home is a fresh REEL_HOME, whose daemon ends with the test.
type Home struct {
	Dir string
	Env []string // the whole environment, free of the developer's own settings
}

// NewHome makes a Home.
func NewHome(t testing.TB) *Home {
	t.Helper()
	root, err := os.MkdirTemp("", "reel")
	if err != nil {
		t.Fatal(err)
	}
	h := &Home{Dir: filepath.Join(root, "home")}
	h.Env = []string{
		"REEL_HOME=" + h.Dir, "HOME=" + root, "LANG=C.UTF-8",
		"PATH=" + binDir + string(os.PathListSeparator) + os.Getenv("PATH"),
		"AGENT_BROWSER_EXECUTABLE_PATH=" + os.Getenv("AGENT_BROWSER_EXECUTABLE_PATH"),
	}
	races := filepath.Join(root, "race")
	if Racing { // The daemon's own error output is read by nobody.
		h.Env = append(h.Env, "GORACE=atexit_sleep_ms=0 log_path="+races)
	}
	t.Cleanup(func() {
		if output, err := h.Command("kill").CombinedOutput(); err != nil {
			t.Errorf("reel kill: %v\n%s", err, output)
		}
		reports, _ := filepath.Glob(races + ".*")
		for _, path := range reports {
			report, _ := os.ReadFile(path)
			t.Errorf("a race in the binary:\n%s", report)
		}
		_ = os.RemoveAll(root)
	})
	return h
}

// Command prepares a call of the binary in this home.
func (h *Home) Command(args ...string) *exec.Cmd {
	cmd := exec.Command(Binary(), args...)
	cmd.Env, cmd.Dir = h.Env, filepath.Dir(h.Dir)
	return cmd
}

// Run calls the binary, fails the test unless it succeeds, and returns what it printed.
func (h *Home) Run(t testing.TB, args ...string) string {
	t.Helper()
	var stderr strings.Builder
	cmd := h.Command(args...)
	cmd.Stderr = &stderr
	output, err := cmd.Output()
	if err != nil {
		t.Fatalf("reel %s: %v\n%s%s", strings.Join(args, " "), err, output, &stderr)
	}
	return strings.TrimSpace(string(output))
}
