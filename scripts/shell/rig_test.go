package shell

import (
	"context"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"sync"
	"testing"
	"time"

	"golang.org/x/sys/unix"
)

// TestMain lets the test binary stand in for reel: `reel daemon` detaches, and anything else echoes.
func TestMain(m *testing.M) {
	switch name := filepath.Base(os.Args[0]); {
	case name != "reel" && name != "agent-browser":
		os.Exit(m.Run())
	case os.Args[1] == "daemon":
		_, _ = unix.Setsid()
		_ = os.WriteFile("daemon.pid", []byte(strconv.Itoa(os.Getpid())+"\n"), 0o600)
		_, _ = os.Stdout.Close(), os.Stderr.Close()
		time.Sleep(5 * time.Minute)
	default:
		_, _ = os.Stdout.WriteString("this binary as " + name + "\n")
	}
}

// rig is a terminal on a folder of its own, with all that it has shown.
type rig struct {
	*Terminal
	t      *testing.T
	folder string
	mu     sync.Mutex
	output strings.Builder
}

type writerFunc func([]byte) (int, error)

func (f writerFunc) Write(data []byte) (int, error) { return f(data) }

func newRig(t *testing.T, env ...string) *rig {
	t.Helper()
	t.Parallel()
	r := &rig{t: t, folder: filepath.Join(t.TempDir(), "my scripts 'é' $HOME")}
	if err := os.Mkdir(r.folder, 0o700); err != nil {
		t.Fatal(err)
	}
	var err error
	r.Terminal, err = Open(Options{
		Dir: r.folder, Env: append([]string{"AGENT_BROWSER_TIMEOUT=120", "HOME=" + r.folder}, env...),
		Output: writerFunc(func(data []byte) (int, error) {
			r.mu.Lock()
			defer r.mu.Unlock()
			return r.output.Write(data)
		}),
	})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		if err := r.Close(); err != nil {
			t.Error(err)
		}
		if t.Failed() {
			t.Logf("the terminal showed:\n%.6000s", r.shown())
		}
	})
	r.await("the prompt", func() bool { return strings.HasSuffix(r.shown(), " ") && r.lasting.atPrompt.Load() })
	return r
}

func (r *rig) shown() string {
	r.mu.Lock()
	defer r.mu.Unlock()
	return plainText(r.output.String())
}

func (r *rig) await(what string, condition func() bool) {
	r.t.Helper()
	for deadline := time.Now().Add(time.Minute); !condition(); time.Sleep(5 * time.Millisecond) {
		if time.Now().After(deadline) {
			r.t.Fatal("gave up waiting for " + what)
		}
	}
}

func (r *rig) awaitText(text string) {
	r.t.Helper()
	r.await(text, func() bool { return strings.Contains(r.shown(), text) })
}

func (r *rig) typeIn(keys string) {
	r.t.Helper()
	if _, err := r.Write([]byte(keys)); err != nil {
		r.t.Fatal(err)
	}
}

func (r *rig) save(name, text string) string {
	r.t.Helper()
	path := filepath.Join(r.folder, name)
	if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
		r.t.Fatal(err)
	}
	return path
}

func (r *rig) must(result Result, err error) Result {
	r.t.Helper()
	if err != nil {
		r.t.Error(err)
	}
	return result
}

func (r *rig) runScript(text string) Result {
	r.t.Helper()
	return r.must(r.RunScript(context.Background(), Script{Path: r.save("test.sh", text)}))
}

// runSelection runs the part of script between « and », or all of it.
func (r *rig) runSelection(script string) Result {
	r.t.Helper()
	before, rest, marked := strings.Cut(script, "«")
	if !marked {
		before, rest = "", script
	}
	text, after, _ := strings.Cut(rest, "»")
	return r.must(r.RunSelection(context.Background(), Selection{Dir: r.folder, Before: before, Text: text, After: after}))
}

func inBackground(run func(string) Result, text string) <-chan Result {
	done := make(chan Result, 1)
	go func() { done <- run(text) }()
	return done
}

func (r *rig) expect(result Result, outcome Outcome, exit int, output string) {
	r.t.Helper()
	if result.Outcome != outcome || result.Exit != exit || !strings.Contains(result.Tail, output) {
		r.t.Errorf("got %s, exit %d, output %q\nwant %s, exit %d, output with %q", result.Outcome, result.Exit, result.Tail, outcome, exit, output)
	}
}

func (r *rig) expectPrints(selection, output string) {
	r.t.Helper()
	if result := r.runSelection(selection); result.Outcome != Passed || result.Tail != output+"\n" {
		r.t.Errorf("%s\n%s and printed %q, want %q", selection, result, result.Tail, output)
	}
}

// pidIn waits for a process to write its id.
func (r *rig) pidIn(name string) (pid int) {
	r.t.Helper()
	r.await(name, func() bool {
		text, _ := os.ReadFile(filepath.Join(r.folder, name))
		pid, _ = strconv.Atoi(strings.TrimSpace(string(text)))
		return strings.HasSuffix(string(text), "\n")
	})
	return pid
}

func alive(pid int) bool {
	session, err := unix.Getsid(pid)
	return err == nil && slices.Contains(sessionMembers(session), pid)
}

// bothWays tests what whole scripts and selections have in common.
func bothWays(t *testing.T, test func(r *rig, run func(string) Result), env ...string) {
	t.Helper()
	t.Parallel()
	t.Run("script", func(t *testing.T) {
		r := newRig(t, env...)
		test(r, r.runScript)
	})
	t.Run("selection", func(t *testing.T) {
		r := newRig(t, env...)
		test(r, r.runSelection)
	})
}
