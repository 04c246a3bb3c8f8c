package ui_test

import (
	"bufio"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"

	"reel/browser/testkit"
)

func TestMain(m *testing.M) { testkit.Main(m) }

const patience = 30 * time.Second

// server is the real binary, serving a workbench.
type server struct {
	*testing.T
	home    *testkit.Home
	scripts string // empty for the folder in REEL_HOME
	url     string
	process *exec.Cmd
}

// newServer prepares a workbench on an empty scripts folder, with more environment.
func newServer(t *testing.T, env ...string) *server {
	s := &server{T: t, home: testkit.NewHome(t), scripts: t.TempDir()}
	s.home.Env = append(s.home.Env, env...)
	t.Cleanup(s.stop)
	return s
}

func (s *server) start() *server {
	s.Helper()
	s.process = s.home.Command("serve", "--port", "0", "--no-open")
	if s.scripts != "" {
		s.process.Args = append(s.process.Args, "--scripts", s.scripts)
	}
	s.process.Stderr = os.Stderr
	stdout, err := s.process.StdoutPipe()
	s.must(err)
	s.must(s.process.Start())
	line, err := bufio.NewReader(stdout).ReadString('\n')
	s.must(err)
	if s.url = regexp.MustCompile(`http://127\.0\.0\.1:\d+/\?token=\w+`).FindString(line); s.url == "" {
		s.Fatalf("the first line holds no address: %q", line)
	}
	return s
}

func (s *server) stop() {
	if s.process == nil {
		return
	}
	_ = s.process.Process.Signal(syscall.SIGTERM)
	if err := s.process.Wait(); err != nil {
		s.Errorf("the server did not end cleanly: %v", err)
	}
	s.process = nil
}

func (s *server) must(err error) {
	s.Helper()
	if err != nil {
		s.Fatal(err)
	}
}

// reel runs a command on the workbench's session from outside, as someone in a terminal would.
func (s *server) reel(args ...string) string {
	s.Helper()
	return s.home.Run(s, append([]string{"--session", "workbench"}, args...)...)
}

// inPage reads a value of the previewed page, as JSON, without a line in the log.
func (s *server) inPage(expression string) func() string {
	return func() string {
		cmd := s.home.Command("--session", "workbench", "eval", expression)
		cmd.Env = append(slices.Clone(cmd.Env), "REEL_QUIET=1")
		output, _ := cmd.CombinedOutput()
		return strings.TrimSpace(string(output))
	}
}

func (s *server) writeScript(name, text string) {
	s.Helper()
	s.must(os.WriteFile(filepath.Join(s.scripts, name), []byte(text), 0o600))
}

const noFile = "(no file)"

func fileText(path ...string) func() string {
	return func() string {
		text, err := os.ReadFile(filepath.Join(path...))
		if err != nil {
			return noFile
		}
		return string(text)
	}
}

func (s *server) script(name string) func() string { return fileText(s.scripts, name) }

// await waits until what read gives is acceptable, and returns that.
func (s *server) await(wanted string, read func() string, acceptable func(string) bool) string {
	s.Helper()
	for deadline := time.Now().Add(patience); ; time.Sleep(25 * time.Millisecond) {
		got := read()
		if acceptable(got) {
			return got
		}
		if time.Now().After(deadline) {
			s.Fatalf("wanted %s, but found:\n%s", wanted, got)
		}
	}
}

func (s *server) equals(read func() string, want string) {
	s.Helper()
	s.await(fmt.Sprintf("%q", want), read, func(got string) bool { return got == want })
}

func (s *server) shows(read func() string, pattern string) string {
	s.Helper()
	return s.await("a match for "+pattern, read, regexp.MustCompile(pattern).MatchString)
}

func (s *server) lacks(read func() string, text string) {
	s.Helper()
	s.await("no "+text, read, func(got string) bool { return !strings.Contains(got, text) })
}

// site serves the pages in testdata, and a login that lasts in a session cookie.
type site struct {
	*httptest.Server
	release chan struct{} // lets /slow answer
}

func newSite(t *testing.T) *site {
	s := &site{release: make(chan struct{})}
	mux := http.NewServeMux()
	mux.Handle("/", http.FileServer(http.Dir("testdata")))
	mux.HandleFunc("/slow", func(w http.ResponseWriter, r *http.Request) {
		select {
		case <-s.release:
			_, _ = io.WriteString(w, "<html><title>Slow</title>")
		case <-r.Context().Done():
		}
	})
	mux.HandleFunc("/account", func(w http.ResponseWriter, r *http.Request) {
		title := "Stranger"
		if _, err := r.Cookie("session"); err == nil {
			title = "Member"
		} else if r.Method == http.MethodPost {
			http.SetCookie(w, &http.Cookie{Name: "session", Value: "1", HttpOnly: true})
			title = "Welcome"
		}
		_, _ = io.WriteString(w, "<html><title>"+title+"</title>")
	})
	s.Server = httptest.NewServer(mux)
	t.Cleanup(func() {
		s.CloseClientConnections()
		s.Close()
	})
	return s
}
