package daemon_test

import (
	"bytes"
	"encoding/json"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"sync"
	"syscall"
	"testing"
	"time"

	"golang.org/x/sys/unix"

	"reel/browser/testkit"
	"reel/browser/wire"
)

// victim is a home that faults are brought upon.
type victim struct {
	*testing.T
	*testkit.Home
	root, temp, page string
	site             testkit.Site
}

func newVictim(t *testing.T) *victim {
	t.Parallel()
	v := &victim{T: t, Home: testkit.NewHome(t)}
	v.root, v.temp = filepath.Dir(v.Dir), v.OwnTemp(t)
	v.must(os.WriteFile(filepath.Join(v.root, "page.html"), []byte("<title>Form</title>"+form), 0o600))
	v.site = testkit.NewSite(v.root)
	t.Cleanup(v.site.Close)
	v.page = v.site.URL + "/page.html"
	return v
}

func (v *victim) must(err error) {
	v.Helper()
	if err != nil {
		v.Fatal(err)
	}
}

// start begins a command; the function returned waits for it, and checks its exit status and all that it printed.
func (v *victim) start(cmd *exec.Cmd) (ends func(exit int, pattern string)) {
	var output bytes.Buffer
	cmd.Stdout, cmd.Stderr = &output, &output
	v.must(cmd.Start())
	return func(exit int, pattern string) {
		v.Helper()
		_ = cmd.Wait()
		if got := cmd.ProcessState.ExitCode(); got != exit || !regexp.MustCompile("(?s)"+pattern).Match(output.Bytes()) {
			v.Fatalf("%.200s ended with %d, want %d and a match of %q:\n%.2000s", strings.Join(cmd.Args[1:], " "), got, exit, pattern, &output)
		}
	}
}

func (v *victim) works(pattern string, args ...string) {
	v.Helper()
	v.start(v.Command(args...))(0, pattern)
}

func (v *victim) fails(pattern string, args ...string) {
	v.Helper()
	v.start(v.Command(args...))(1, pattern)
}

func (v *victim) await(what string, condition func() bool) {
	v.Helper()
	for deadline := time.Now().Add(time.Minute); !condition(); time.Sleep(5 * time.Millisecond) {
		if time.Now().After(deadline) {
			v.Fatalf("waited in vain for %s", what)
		}
	}
}

// midCommand returns once a script runs in the page that does not end: a promise, or else an endless loop.
func (v *victim) midCommand(script string) (cmd *exec.Cmd, ends func(int, string)) {
	begun := make(chan struct{}, 1)
	bell := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) { begun <- struct{}{} }))
	v.Cleanup(bell.Close)
	cmd = v.Command("--timeout", "120000", "eval", "try { const bell = new XMLHttpRequest(); bell.open('GET', '"+bell.URL+"', false); bell.send() } catch {}; "+script)
	ends = v.start(cmd)
	select {
	case <-begun:
	case <-time.After(time.Minute):
		v.Fatal("the command did not begin")
	}
	return cmd, ends
}

const (
	neverEnds = "new Promise(() => {})"
	loops     = "for (;;);"
)

func (v *victim) kill(matches func(line string) bool) {
	v.Helper()
	var killed int
	for id, line := range v.Processes() {
		if matches(line) && syscall.Kill(id, syscall.SIGKILL) == nil {
			killed++
		}
	}
	if killed == 0 {
		v.Fatalf("nothing to kill in %v", v.Processes())
	}
}

func isRenderer(line string) bool { return strings.Contains(line, "--type=renderer") }
func isDaemon(line string) bool   { return strings.HasSuffix(line, " daemon ") }
func isBrowser(line string) bool {
	return strings.Contains(line, "--no-startup-window") && !strings.Contains(line, "--type=")
}

func (v *victim) read(name string) string {
	data, _ := os.ReadFile(filepath.Join(v.root, name))
	return string(data)
}

func TestKillsInMidCommand(t *testing.T) {
	v := newVictim(t)
	v.works("Form", "open", v.page)
	v.works("saved", "state", "save", "login.json")

	cmd, ends := v.midCommand(neverEnds)
	v.must(cmd.Process.Signal(os.Interrupt))
	ends(-1, "^$")
	v.works("^Form\n$", "get", "title")

	_, ends = v.midCommand(neverEnds)
	v.kill(isRenderer)
	ends(1, "the page has crashed")
	v.works("page.html", "reload")

	_, ends = v.midCommand(loops)
	v.kill(isBrowser)
	ends(1, "the browser has ended")
	v.fails("browser of session default has ended.*tabs.*lost", "expect", "hidden", "#error")
	v.fails("are lost", "state", "save", "login.json")
	v.works("Form.*⚠ the browser of session default has ended.*tabs.*lost", "open", v.page)

	_, ends = v.midCommand(loops)
	v.kill(isDaemon)
	ends(1, "the daemon ended during the command")
	v.await("the browser to follow", func() bool { return len(v.Processes()) == 0 })
	v.works("No active sessions", "session", "list") // over a stale socket, by a daemon that ends at once
	v.works("about:blank.*⚠ the daemon of session default was killed.*lost", "get", "url")
	v.works("^about:blank\n$", "get", "url")

	v.works("Done", "kill")
	v.AwaitNothingLeft(t, v.temp)
	if left, _ := filepath.Glob(v.Dir + "/daemon/*"); len(left) != 2 {
		t.Errorf("more than a lock and a log: %v", left)
	}
}

func TestARendererKilledInMidSaveLeavesTheOlderLogin(t *testing.T) {
	v := newVictim(t)
	v.works("Form", "open", v.page)
	v.works("", "eval", "sessionStorage.member = 'Ann'")
	v.works("saved", "state", "save", "login.json")
	login := v.read("login.json")
	// The save waits for a transaction that never ends.
	v.works("", "eval", `new Promise(held => {
		const opening = indexedDB.open("cart");
		opening.onupgradeneeded = () => opening.result.createObjectStore("items");
		opening.onsuccess = () => {
			const items = opening.result.transaction("items", "readwrite").objectStore("items");
			const spin = () => { items.count().onsuccess = spin };
			held(spin());
		};
	})`)
	saved := v.start(v.Command("--timeout", "120000", "state", "save", "login.json"))
	time.Sleep(500 * time.Millisecond) // Nothing shows how far it is. A kill that comes too early must end the same way.
	v.kill(isRenderer)
	if saved(1, "the page has crashed"); v.read("login.json") != login {
		t.Error("the failed save changed the login")
	}
	v.works("page.html", "reload")
	v.works("saved", "state", "save", "login.json")
	v.works("closed", "close")
	v.AwaitNothingLeft(t, v.temp)
}

func TestAShortLimitGetsPastALoopAndASilentServer(t *testing.T) {
	v := newVictim(t)
	v.works("Form", "open", v.page)
	cmd, ends := v.midCommand(loops)
	v.must(cmd.Process.Signal(os.Interrupt))
	ends(-1, "")
	_ = v.Command("--timeout", "1900", "open", v.page).Run() // It may need longer to load, but frees the page.
	v.works("^Form\n$", "get", "title")

	silent := v.site.URL + "/_/delay?ms=600000"
	v.works("", "eval", "void setTimeout(() => location = '"+silent+"')")
	v.await("the navigation", func() bool {
		output, _ := v.Command("--timeout", "200", "get", "text", "button").CombinedOutput()
		return strings.Contains(string(output), "still waiting for "+silent)
	})
	v.works("closed", "close")
	v.AwaitNothingLeft(t, v.temp)
}

func TestALoginOutlivesAFullDiskAKillAndAStaleLock(t *testing.T) {
	v := newVictim(t)
	v.Env = append(v.Env, "AGENT_BROWSER_SESSION=workbench")
	v.works("Form", "open", v.page)
	v.works("", "eval", "document.cookie = 'member=1'; void (localStorage.cart = 'x'.repeat(2e6))")
	v.works("saved", "state", "save", "login.json")
	v.works("saved", "screenshot", "page.png")
	v.await("the cookie on disk", func() bool { return strings.Contains(v.read("home/state.json"), "member") })
	login, picture := v.read("login.json"), v.read("page.png")

	// A limit on the size of files fails a write halfway, as a full disk does, and needs no privilege.
	v.must(unix.Prlimit(daemonID(t, v.Home), unix.RLIMIT_FSIZE, &unix.Rlimit{Cur: 100, Max: unix.RLIM_INFINITY}, nil))
	v.fails(`cannot write \S+/login.json: file too large`, "state", "save", "login.json")
	v.fails(`cannot write \S+/page.png: file too large`, "screenshot", "page.png")
	if left, _ := filepath.Glob(v.root + "/.[lp][oa]g*"); v.read("login.json") != login || v.read("page.png") != picture || left != nil {
		t.Fatalf("a failed save damaged a file, or left %v", left)
	}
	v.must(unix.Prlimit(daemonID(t, v.Home), unix.RLIMIT_FSIZE, &unix.Rlimit{Cur: unix.RLIM_INFINITY, Max: unix.RLIM_INFINITY}, nil))

	events, err := unix.InotifyInit1(unix.IN_CLOEXEC | unix.IN_NONBLOCK)
	v.must(err)
	writes := os.NewFile(uintptr(events), "inotify")
	defer writes.Close()
	_, err = unix.InotifyAddWatch(events, v.root, unix.IN_CREATE|unix.IN_MODIFY)
	v.must(err)
	group, saving := daemonID(t, v.Home), v.Command("state", "save", "login.json")
	v.must(saving.Start())
	v.must(writes.SetReadDeadline(time.Now().Add(time.Minute)))
	_, err = writes.Read(make([]byte, 4096))
	v.must(err)
	v.must(syscall.Kill(-group, syscall.SIGKILL))
	if _ = saving.Wait(); !json.Valid([]byte(v.read("login.json"))) {
		t.Error("a kill in mid-save damaged the login")
	}

	lock := filepath.Join(v.Dir, "profile", "SingletonLock")
	v.must(os.Remove(lock))
	v.must(os.Symlink("the-last-container-7", lock))
	v.works("Form.*was killed", "open", v.page)
	v.works("member=1", "eval", "document.cookie")
	v.fails("another browser is using the profile", "--namespace", "other", "--profile", filepath.Dir(lock), "open")
	v.works("closed", "close")
	v.AwaitNothingLeft(t, v.temp)
}

// copyOfReel is the binary as of another time; a changed byte in the linker's id makes it another build.
func (v *victim) copyOfReel(name string, age time.Duration, rebuilt bool) func(args ...string) *exec.Cmd {
	binary, err := os.ReadFile(testkit.Binary())
	v.must(err)
	if rebuilt {
		binary[bytes.Index(binary, []byte("Go\x00\x00"))+4] ^= 1
	}
	path := filepath.Join(v.root, name)
	syscall.ForkLock.RLock() // A process that inherited the open file would keep it from being run.
	err = os.WriteFile(path, binary, 0o700)
	syscall.ForkLock.RUnlock()
	v.must(err)
	v.must(os.Chtimes(path, time.Time{}, time.Now().Add(-age)))
	return func(args ...string) *exec.Cmd {
		cmd := v.Command(args...)
		cmd.Path = path
		return cmd
	}
}

func TestANewerBuildReplacesTheDaemonOnce(t *testing.T) {
	v := newVictim(t)
	v.Env = append(v.Env, "AGENT_BROWSER_RESTORE=true")
	older, twin := v.copyOfReel("older", 24*time.Hour, true), v.copyOfReel("twin", -time.Hour, false)
	v.start(older("open", v.page))(0, "Form")
	v.start(older("eval", "localStorage.member = 'Ann'"))(0, "Ann")
	first := daemonID(t, v.Home)

	var calls sync.WaitGroup
	for range 5 {
		calls.Go(func() {
			if output, err := v.Command("session", "list").CombinedOutput(); err != nil {
				t.Errorf("%v: %s", err, output)
			}
		})
	}
	calls.Wait()
	v.works("Form.*replaced by a newer build, so its tabs", "open", v.page)
	second := daemonID(t, v.Home)
	v.start(older("eval", "localStorage.member"))(0, `^"Ann"\n$`)
	v.start(twin("get", "title"))(0, "^Form\n$")
	if last := daemonID(t, v.Home); second == first || last != second {
		t.Errorf("the daemons were %d, %d and %d", first, second, last)
	}
}

func TestLimitsAndAViewerThatStopsReading(t *testing.T) {
	v := newVictim(t)
	v.Env = append(v.Env, "TMPDIR="+filepath.Join(t.TempDir(), strings.Repeat("long", 30)))
	v.must(os.Mkdir(strings.TrimPrefix(v.Env[len(v.Env)-1], "TMPDIR="), 0o700))
	v.works("Form", "open", v.page)
	viewer, err := wire.Dial(v.Dir + "/daemon/socket")
	v.must(err)
	defer viewer.Close()
	v.must(wire.Write(viewer, wire.Watch, []byte("default")))
	// Their events are several times what a socket holds.
	batch := v.Command("batch")
	batch.Stdin = strings.NewReader("[" + strings.Repeat(`["eval", "'x'.repeat(4000)"],`, 300) + `["get", "title"]]`)
	v.start(batch)(0, "Form")

	endless := v.Command("eval", "--stdin")
	zeros, err := os.Open("/dev/zero")
	v.must(err)
	defer zeros.Close()
	endless.Stdin = zeros
	v.start(endless)(1, "limit of 32 MiB")

	v.works("", "eval", "document.body.style = 'margin: 0; height: 2000000px'")
	v.fails("1280 x 2000000 pixels, over the limit", "screenshot", "--full")
	v.works("", "eval", "document.body.style.height = '20000px'")
	v.fails("webp holds at most 16383", "screenshot", "--full", "tall.webp")
	v.works("", "eval", "void (document.body.innerHTML = `<div style='content-visibility: auto'>${'<hr>'.repeat(200_100)}`)")
	v.fails("limit of 200,000 lines", "--timeout", "120000", "snapshot")
	full := exec.Command("sh", "-c", "reel --version >/dev/full")
	full.Env = v.Env
	v.start(full)(1, "no space left")
	v.works("^Form\n$", "get", "title")
}
