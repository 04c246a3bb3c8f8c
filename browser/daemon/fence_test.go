package daemon_test

import (
	"bufio"
	"context"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"syscall"
	"testing"
	"time"

	"reel/browser/client"
	"reel/browser/fence"
	"reel/browser/home"
	"reel/browser/live"
	"reel/browser/testkit"
)

// logged is a server of testdata that notes each request. It answers anything else with an empty page.
type logged struct {
	*httptest.Server
	mu          sync.Mutex
	seen        []string
	called      atomic.Bool // whether anybody has as much as connected
	connections atomic.Int32
}

func newLogged(t *testing.T) *logged {
	t.Helper()
	l := &logged{}
	l.Server = httptest.NewUnstartedServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		l.mu.Lock()
		l.seen = append(l.seen, r.Method+" "+r.URL.Path)
		l.mu.Unlock()
		w.Header().Set("Access-Control-Allow-Origin", "*")
		w.Header().Set("Access-Control-Allow-Methods", "*")
		if to := r.URL.Query().Get("to"); to != "" {
			http.Redirect(w, r, to, http.StatusTemporaryRedirect)
		} else if filepath.Ext(r.URL.Path) == ".html" || filepath.Ext(r.URL.Path) == ".js" {
			http.ServeFile(w, r, filepath.Join("testdata", filepath.Base(r.URL.Path)))
		} else {
			_, _ = io.WriteString(w, "<title>"+r.Method+" "+r.Header.Get("Cookie")+"</title>")
		}
	}))
	l.Config.ConnState = func(_ net.Conn, state http.ConnState) {
		l.called.Store(true)
		l.connections.Add(map[http.ConnState]int32{http.StateNew: 1, http.StateClosed: -1}[state])
	}
	l.Start()
	t.Cleanup(l.Close)
	return l
}

func (l *logged) site() string { return l.Listener.Addr().String() }

// got lists the requests that start with prefix.
func (l *logged) got(prefix string) []string {
	l.mu.Lock()
	defer l.mu.Unlock()
	return slices.DeleteFunc(slices.Clone(l.seen), func(line string) bool { return !strings.HasPrefix(line, prefix) })
}

// fenced is a program at work in a fenced session, on its own site.
type fenced struct {
	*testing.T
	*client.Fence
	ctx        context.Context
	drop       context.CancelFunc // ends the fence's connection
	home       *testkit.Home
	daemon     *os.Process
	client     client.Client
	own, other *logged
}

func newFenced(t *testing.T) *fenced {
	t.Helper()
	f := &fenced{T: t, home: testkit.NewHome(t), own: newLogged(t), other: newLogged(t)}
	t.Setenv("REEL_HOME", f.home.Dir)
	var cancel context.CancelFunc
	f.ctx, cancel = context.WithTimeout(t.Context(), 3*time.Minute)
	t.Cleanup(cancel)
	// A client would start the test's own binary as its daemon.
	f.must(os.MkdirAll(home.Runtime(""), 0o700))
	daemon := f.home.Command("daemon")
	daemon.SysProcAttr = &syscall.SysProcAttr{Setsid: true}
	ready, _ := daemon.StdoutPipe()
	f.must(daemon.Start())
	f.daemon = daemon.Process
	_, _ = io.ReadAll(ready)
	go func() { _ = daemon.Wait() }()
	f.client = client.Client{Env: append(f.home.Env, live.FencedVariable+"=1", "AGENT_BROWSER_SESSION=agent")}
	_, err := f.client.Watch(f.ctx, "nothing") // It keeps the daemon after the fence.
	f.must(err)
	life, drop := context.WithCancel(f.ctx)
	f.drop = drop
	f.Fence, err = f.client.Fence(life, live.Fence{Session: "agent", Sites: []string{f.own.site()}})
	f.must(err)
	return f
}

func (f *fenced) must(err error) {
	f.Helper()
	if err != nil {
		f.Fatal(err)
	}
}

func (f *fenced) run(args ...string) string {
	f.Helper()
	result, err := f.client.Run(f.ctx, args...)
	if err != nil || result.Exit != 0 {
		f.Fatalf("%v: %v %s", args, err, result.Stderr)
	}
	return strings.TrimSpace(result.Stdout)
}

func (f *fenced) fails(with string, args ...string) {
	f.Helper()
	if result, err := f.client.Run(f.ctx, args...); err != nil || result.Exit == 0 || !strings.Contains(result.Stderr, with) {
		f.Fatalf("%v should fail with %q: %+v %v", args, with, result, err)
	}
}

func (f *fenced) prints(want string, args ...string) {
	f.Helper()
	if got := f.run(args...); got != want {
		f.Fatalf("%v printed %q, want %q", args, got, want)
	}
}

func (f *fenced) until(what string, met func() bool) {
	f.Helper()
	for deadline := time.Now().Add(30 * time.Second); !met(); time.Sleep(5 * time.Millisecond) {
		if time.Now().After(deadline) {
			f.Fatalf("gave up waiting for %s; the server got %v", what, f.own.got(""))
		}
	}
}

func (f *fenced) holds() []live.Hold {
	f.Helper()
	held, err := f.Held(f.ctx)
	f.must(err)
	return held
}

// held is the one request that waits at this moment.
func (f *fenced) held(kind live.HoldKind, site *logged, urlEnd string) live.Hold {
	f.Helper()
	held := f.holds()
	if len(held) != 1 || held[0].Kind != kind || held[0].Site != site.site() || !strings.HasSuffix(held[0].URL, urlEnd) {
		f.Fatalf("want %s of %s for %s held, got %+v; the server got %v", kind, urlEnd, site.site(), held, f.own.got(""))
	}
	return held[0]
}

func (f *fenced) heldSoon(kind live.HoldKind, site *logged, urlEnd string) live.Hold {
	f.Helper()
	f.until(urlEnd+" to be held", func() bool { return len(f.holds()) > 0 })
	return f.held(kind, site, urlEnd)
}

func (f *fenced) decide(hold live.Hold, allow bool) {
	f.Helper()
	f.must(f.Decide(f.ctx, hold.ID, allow))
}

func (f *fenced) got(server *logged, prefix string, want ...string) {
	f.Helper()
	if got := server.got(prefix); !slices.Equal(got, want) {
		f.Fatalf("the server got %v, want %v", got, want)
	}
}

// open shows testdata/fence.html, once it has sent what it sends by itself.
func (f *fenced) open(query string) string {
	f.Helper()
	address := f.own.URL + "/fence.html?other=" + f.other.URL + query
	f.run("open", address)
	f.run("wait", "#ready")
	return address
}

func TestFenceHoldsWhatInputSubmits(t *testing.T) {
	f := newFenced(t)
	address := f.open("")
	f.run("fill", "#password", "open sesame")
	for _, way := range []string{"form", "popup", "fetch", "xhr", "sync", "beacon", "put"} {
		f.run("click", "#"+way)
		hold := f.held(live.Submitting, f.own, "/sent/"+way)
		if way == "form" && (!strings.HasPrefix(hold.Body, "password=") || strings.Contains(hold.Body, "sesame")) {
			t.Errorf("the held body is %q", hold.Body)
		}
		f.fails("a request is held", "snapshot")
		f.decide(hold, false)
		f.prints(address, "get", "url")
	}
	for _, way := range []string{"later", "worker", "shared", "service", "frame", "newframe"} {
		f.run("click", "#"+way)
		f.decide(f.heldSoon(live.Submitting, f.own, "/sent/"+way), false)
	}
	f.run("press", "F2")
	f.decide(f.held(live.Submitting, f.own, "/sent/key"), false)
	f.run("eval", "await fetch('/sent/eval', {method: 'POST'})")
	f.decide(f.held(live.Submitting, f.own, "/sent/eval"), false)

	f.run("type", "#search", "abc")
	for _, hold := range f.holds() {
		f.decide(hold, false)
	}
	f.prints("abc", "get", "value", "#search")

	f.run("click", "#gated")
	waited := make(chan client.Result)
	go func() {
		result, _ := f.client.Run(f.ctx, "wait", "#never", "--timeout", "600000")
		waited <- result
	}()
	if result := <-waited; !strings.Contains(result.Stderr, "a request is held") {
		t.Fatalf("a waiting command ended with %+v", result)
	}
	f.decide(f.held(live.Submitting, f.own, "/sent/gated"), false)

	f.run("click", "#leaving")
	f.run("open", f.own.URL+"/next")
	f.decide(f.heldSoon(live.Submitting, f.own, "/sent/leaving"), false)
	f.open("")
	f.got(f.own, "POST /sent")
	f.got(f.other, "PUT")

	f.run("click", "#fetch")
	f.decide(f.held(live.Submitting, f.own, "/sent/fetch"), true)
	f.run("wait", "#answered")
	f.run("click", "#moved")
	f.decide(f.held(live.Submitting, f.own, "/sent/there"), true)
	f.prints("POST", "get", "title")
	f.got(f.own, "POST /sent", "POST /sent/fetch", "POST /sent/moved", "POST /sent/there")

	for _, rules := range []live.Fence{{Submits: true}, {Trusted: []string{f.own.site()}}} {
		rules.Sites = []string{f.own.site()}
		f.must(f.Set(f.ctx, rules))
		f.open("")
		f.run("click", "#form")
		f.prints("POST", "get", "title")
	}
}

func TestFenceAndAServiceWorkerThatPassesRequestsOn(t *testing.T) {
	f := newFenced(t)
	f.open("&relay")
	f.run("hover", "#form")
	address := f.open("&relay")
	f.run("click", "#form")
	f.decide(f.heldSoon(live.Submitting, f.own, "/sent/form"), false)
	f.prints(address, "get", "url")
	f.prints("Fence", "get", "title")
	f.run("click", "#redirect")
	f.decide(f.heldSoon(live.Leaving, f.other, "/redirect"), false)
	f.got(f.own, "POST /sent")
	f.got(f.other, "")
}

func TestFenceHoldsLeavingAndRefuses(t *testing.T) {
	f := newFenced(t)
	address := f.open("")
	for _, way := range [][]string{{"open", f.other.URL + "/open"}, {"click", "#link"}, {"click", "#redirect"}, {"click", "#script"}, {"click", "#window"}} {
		f.run(way...)
		f.decide(f.held(live.Leaving, f.other, way[1][len(way[1])-4:]), false)
		f.prints(address, "get", "url")
	}
	f.fails("not one of the task's sites", "read", f.other.URL)

	f.run("click", "#abroad")
	f.decide(f.held(live.Leaving, f.other, "/abroad"), true)
	second := f.held(live.Submitting, f.own, "/abroad")
	if f.other.called.Load() {
		t.Errorf("the other site was called before consent: %v", f.other.got(""))
	}
	f.decide(second, true)
	f.prints(f.other.URL+"/abroad", "get", "url")

	for _, refused := range []string{"file:///etc/hostname", "data:text/html,x", "chrome://version", "view-source:" + address, "javascript://%0a1", "blob:" + f.other.URL + "/x"} {
		f.fails("only http: and https:", "open", refused)
	}
	workbench := newLogged(t)
	port := workbench.Listener.Addr().(*net.TCPAddr).Port
	unmark, err := fence.MarkWorkbench(port)
	f.must(err)
	f.must(f.Set(f.ctx, live.Fence{Sites: []string{f.own.site(), workbench.site()}}))
	f.open("")
	for _, host := range []string{"127.0.0.1", "LOCALHOST.", "a.localhost", "127.1", "0x7f000001", "[::ffff:127.0.0.1]"} {
		f.fails("Reel's own workbench", "open", fmt.Sprintf("http://%s:%d/", host, port))
	}
	f.fails("Reel's own workbench", "open", f.own.URL+"/?to="+workbench.URL)
	f.fails("Reel's own workbench", "read", workbench.URL)
	f.fails("Failed to fetch", "eval", "await fetch('"+workbench.URL+"')")
	f.got(workbench, "")
	unmark()
	f.run("open", workbench.URL)

	serve := f.home.Command("serve", "--port", "0", "--no-open", "--namespace", "another")
	said, _ := serve.StdoutPipe()
	f.must(serve.Start())
	defer func() { _, _ = serve.Process.Kill(), serve.Wait() }()
	line, _ := bufio.NewReader(said).ReadString('\n')
	f.fails("Reel's own workbench", "open", strings.TrimSpace(line[max(0, strings.Index(line, "http")):]))
}

func TestFenceLetsAPersonTakeOver(t *testing.T) {
	f := newFenced(t)
	f.open("")
	f.run("click", "#link")
	hold := f.held(live.Leaving, f.other, "/link")
	watcher, err := f.client.Watch(f.ctx, "agent")
	f.must(err)
	f.must(watcher.Send(live.Control{NextFrame: true}))
	until(t, watcher, func(u live.Update) bool { return u.Frame != nil })
	press := func(key string, code int) {
		f.must(watcher.Send(live.Control{Input: &live.Input{Type: live.KeyDown, Key: key, Code: key, KeyCode: code}}))
	}
	press("F2", 113)
	f.until("the person's request", func() bool { return len(f.own.got("POST /sent/key")) == 1 })
	f.decide(hold, false)
	press("F4", 115)
	f.until("the person's navigation", func() bool { return len(f.other.got("POST /abroad")) == 1 })
	f.run("wait", "--url", "**/abroad")
	f.open("")
	f.run("click", "#fetch")
	f.held(live.Submitting, f.own, "/sent/fetch")
}

func TestFenceFromStartToEnd(t *testing.T) {
	f := newFenced(t)
	f.fails("has no fence", "--session", "loose", "open", f.own.URL)
	if _, err := f.client.Fence(f.ctx, live.Fence{Session: "agent"}); err == nil {
		t.Error("a session took a second fence")
	}
	cancelled, cancel := context.WithCancel(f.ctx)
	cancel()
	if _, err := f.Held(cancelled); err == nil {
		t.Error("a cancelled call went through")
	}

	state, profile := filepath.Join(t.TempDir(), "state.json"), filepath.Join(t.TempDir(), "profile")
	login := `{"cookies": [{"name": "user", "value": "ada", "domain": "127.0.0.1", "path": "/"}],
		"origins": [{"origin": "` + f.other.URL + `", "localStorage": [{"name": "a", "value": "b"}]}]}`
	f.must(os.WriteFile(state, []byte(login), 0o600))
	f.client.Env = append(f.client.Env, "AGENT_BROWSER_STATE="+state, "AGENT_BROWSER_PROFILE="+profile, "AGENT_BROWSER_CDP="+f.other.URL,
		`AGENT_BROWSER_HEADERS={"Cookie": "from=header"}`, "AGENT_BROWSER_ARGS=--user-data-dir="+profile)
	f.run("open", f.own.URL)
	f.prints("GET", "get", "title")
	if _, err := os.Stat(profile); err == nil {
		t.Error("the profile was used")
	}
	f.fails("cannot attach", "connect", f.other.URL)
	f.run("state", "load", state)
	f.run("reload")
	f.prints("GET user=ada", "get", "title")

	f.run("close")
	f.open("")
	f.run("click", "#leaving")
	f.run("click", "#beacon")
	f.held(live.Submitting, f.own, "/sent/beacon")
	f.drop()
	f.until("the session to close", func() bool { return !strings.Contains(f.home.Run(t, "session", "list"), "agent") })
	f.fails("has no fence", "open", f.own.URL)
	f.got(f.own, "POST /sent")
	f.got(f.other, "")
}

func TestFenceOutlastsACrashOfTheDaemon(t *testing.T) {
	if runtime.GOOS != "linux" {
		t.Skip("only Linux kills a process with its parent")
	}
	f := newFenced(t)
	f.open("")
	f.run("click", "#beacon")
	f.held(live.Submitting, f.own, "/sent/beacon")
	f.must(f.daemon.Kill())
	f.until("the browser to hang up", func() bool { return f.own.connections.Load() == 0 })
	f.got(f.own, "POST /sent")
	if _, err := f.Held(f.ctx); err == nil {
		t.Error("a fence without a daemon answered")
	}
}

func TestFenceKeepsOffCaptchas(t *testing.T) {
	f := newFenced(t)
	show := func(id string) { f.run("open", f.own.URL+"/captcha.html?"+id) }
	for _, harmless := range []string{"article", "badge", "solved", "settings"} {
		show(harmless)
		f.prints("", "get", "captcha")
	}
	for id, name := range map[string]string{"recaptcha": "reCAPTCHA", "turnstile": "Cloudflare Turnstile", "nested": "reCAPTCHA", "geetest": "GeeTest"} {
		show(id)
		f.prints(name, "get", "captcha")
		f.run("mouse", "move", "40", "40")
		f.fails("never attempted", "mouse", "down")
	}
	show("picture")
	f.prints("a puzzle of the site's own", "get", "captcha")
	f.run("fill", "[name=email]", "ada@example.com")
	f.fails("never attempted", "fill", "[name=code]", "x7k")
	f.fails("never attempted", "press", "x")
	f.fails("never attempted", "click", "text=Another")
	f.run("press", "Tab")
	f.prints("", "get", "value", "[name=code]")

	show("guest")
	f.run("fill", "#user", "anonymous")
	f.fails("never attempted", "fill", "#password", "79")
	f.run("fill", "#user", "ada")
	f.run("fill", "#password", "her own")
	f.prints("", "get", "captcha")
}
