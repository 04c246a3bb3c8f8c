package ui_test

import (
	"fmt"
	"io"
	"net/http"
	"net/url"
	"os"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/coder/websocket"
	"golang.org/x/sys/unix"
)

// send calls the workbench's API, and returns the status and the answer.
func (s *server) send(method, path, body string) string {
	address, _ := url.Parse(s.url)
	request, _ := http.NewRequest(method, "http://"+address.Host+path, strings.NewReader(body))
	request.Header.Set("Authorization", "Bearer "+address.Query().Get("token"))
	request.Header.Set("Content-Type", "application/json")
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		return err.Error()
	}
	defer response.Body.Close()
	answer, _ := io.ReadAll(response.Body)
	return fmt.Sprint(response.StatusCode, " ", string(answer))
}

func TestAWorkbenchWithADeafPageAFullDiskAndAKill(t *testing.T) {
	s := newServer(t)
	temp := s.home.OwnTemp(t)
	const script = `reel open 'data:text/html,<title>Kept</title>'
yes flood | head -n 500000
nohup sleep 600 >/dev/null 2>&1 &
timeout 600 sleep 600 &
reel get title >ready
reel wait 600000
`
	s.writeScript("a.sh", script)
	s.start()
	for _, path := range []string{"/ws/desk", "/ws/view"} {
		page, _, err := websocket.Dial(t.Context(), strings.Replace(s.url, "/?", path+"?", 1), nil) //nolint:bodyclose // The library closes it.
		s.must(err)
		defer func() { _ = page.CloseNow() }()
	}
	go s.send("POST", "/api/run", `{"name": "a.sh"}`) // It is answered when the run ends.
	s.equals(s.script("ready"), "Kept\n")

	_, version, _ := strings.Cut(s.send("GET", "/api/script?name=a.sh", ""), `"version":`)
	save := func(size int) string {
		return s.send("PUT", "/api/script?name=a.sh", `{"text": "`+strings.Repeat("#", size)+`", "version":`+version)
	}
	if got := save(1<<20 + 1); !strings.Contains(got, "limit of 1 MiB") {
		t.Errorf("a script over the limit gave %s", got)
	}
	s.must(unix.Prlimit(s.process.Process.Pid, unix.RLIMIT_FSIZE, &unix.Rlimit{Cur: 500_000, Max: unix.RLIM_INFINITY}, nil))
	if got := save(1 << 20); !strings.Contains(got, "cannot save a.sh") {
		t.Errorf("a full disk gave %s", got)
	}
	if left, _ := os.ReadDir(s.scripts); s.script("a.sh")() != script || len(left) != 2 {
		t.Errorf("the failed save damaged the script, or left files: %v", left)
	}

	s.must(s.process.Process.Kill())
	_ = s.process.Wait()
	s.process = nil
	if got := s.reel("get", "title"); got != "Kept" {
		t.Errorf("after the kill the page is %q", got)
	}
	s.shows(func() string { return s.home.Run(t, "runs") }, `killed.*a\.sh|a\.sh.*killed`)
	s.reel("close")
	s.home.AwaitNothingLeft(t, temp)
}

func TestAWorkbenchKilledInMidSaveLeavesAWholeScript(t *testing.T) {
	s := newServer(t)
	temp := s.home.OwnTemp(t)
	older, newer := "echo older\n", strings.Repeat("#", 1<<20-1)
	s.writeScript("a.sh", older)
	s.start()
	save := func(text string) string {
		_, version, _ := strings.Cut(s.send("GET", "/api/script?name=a.sh", ""), `"version":`)
		return s.send("PUT", "/api/script?name=a.sh", `{"text": "`+text+`", "version":`+version)
	}
	events, err := unix.InotifyInit1(unix.IN_CLOEXEC | unix.IN_NONBLOCK)
	s.must(err)
	writes := os.NewFile(uintptr(events), "inotify")
	defer writes.Close()
	_, err = unix.InotifyAddWatch(events, s.scripts, unix.IN_MODIFY)
	s.must(err)
	var saving sync.WaitGroup
	saving.Go(func() { save(newer) })
	s.must(writes.SetReadDeadline(time.Now().Add(patience)))
	_, err = writes.Read(make([]byte, 4096))
	s.must(err)
	s.must(s.process.Process.Kill())
	_ = s.process.Wait()
	saving.Wait()
	if got := s.script("a.sh")(); got != older && strings.TrimSpace(got) != newer {
		t.Errorf("the kill left a script of %d bytes", len(got))
	}

	s.start()
	if got := save("echo again"); !strings.HasPrefix(got, "200") || strings.TrimSpace(s.script("a.sh")()) != "echo again" {
		t.Errorf("the next save gave %s", got)
	}
	if left, _ := os.ReadDir(s.scripts); len(left) != 1 {
		t.Errorf("files are left: %v", left)
	}
	s.stop()
	s.reel("close")
	s.home.AwaitNothingLeft(t, temp)
}
