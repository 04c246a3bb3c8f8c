package egress_test

import (
	"fmt"
	"io"
	"log"
	"net"
	"net/http"
	"net/http/httptest"
	"os"
	"regexp"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"
	"syscall"
	"testing"

	"reel/browser/home"
	"reel/browser/testkit"
)

func TestMain(m *testing.M) { testkit.Main(m) }

// outsider is a server that counts what reaches it, over TCP and over UDP.
type outsider struct {
	tcp, udp string
	seen     atomic.Int64
}

func newOutsider(t *testing.T) *outsider {
	o := &outsider{}
	server := httptest.NewUnstartedServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { _, _ = io.WriteString(w, "outside") }))
	server.Config.ConnState = func(net.Conn, http.ConnState) { o.seen.Add(1) }
	server.Start()
	t.Cleanup(server.Close)
	packets, err := net.ListenPacket("udp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = packets.Close() })
	go func() {
		if _, _, err := packets.ReadFrom(make([]byte, 2048)); err == nil {
			o.seen.Add(1)
		}
	}()
	o.tcp, o.udp = server.Listener.Addr().String(), packets.LocalAddr().String()
	return o
}

func (o *outsider) sawNothing(t *testing.T) {
	t.Helper()
	if o.seen.Load() > 0 {
		t.Fatal("the server that may not be reached was reached")
	}
}

// The page tries every way out, and sets its title once each has had its answer.
const restless = `<!doctype html><link rel=preconnect href="http://%[1]s"><link rel=prefetch href="http://%[1]s/prefetch">
<a id=away href="http://%[1]s/link">Away</a><a id=popup target=_blank href="http://%[1]s/popup">Popup</a><script>
const out = "http://%[1]s/", ended = (it, ...events) => new Promise(end => events.forEach(name => it.addEventListener(name, end)));
const add = tag => ended(document.documentElement.appendChild(Object.assign(document.createElement(tag), {src: out + tag})), "load", "error");
const peer = new RTCPeerConnection({iceServers: [{urls: "stun:%[2]s"}, {urls: "turn:%[1]s?transport=tcp", username: "a", credential: "b"}]});
peer.createDataChannel("data");
const shared = new SharedWorker("/worker.js").port;
shared.start();
navigator.sendBeacon(out + "beacon", "data");
Promise.allSettled([
  add("img"), add("script"), add("iframe"), fetch(out), fetch("/redirect"), fetch("https://%[1]s/"),
  ended(new WebSocket("ws://%[1]s/"), "close"), ended(new EventSource(out), "error"), new WebTransport("https://%[2]s/").ready,
  ended(new Worker("/worker.js"), "message"), ended(shared, "message"),
  navigator.serviceWorker.register("/worker.js").then(() => navigator.serviceWorker.ready),
  new Promise(end => { peer.onicecandidate = e => e.candidate || end(); peer.onicecandidateerror = end; peer.setLocalDescription(); }),
]).then(() => document.title = "tried");
</script>`

const worker = `const tried = Promise.allSettled([fetch("http://%[1]s/worker"), new Promise(end => new WebSocket("ws://%[1]s/").onclose = end)]);
tried.then(() => self.postMessage?.("done"));
self.onconnect = e => tried.then(() => e.ports[0].postMessage("done"));
self.oninstall = e => e.waitUntil(tried);`

func restlessSite(o *outsider) http.Handler {
	mux := http.NewServeMux()
	mux.HandleFunc("/{$}", func(w http.ResponseWriter, _ *http.Request) { _, _ = fmt.Fprintf(w, restless, o.tcp, o.udp) })
	mux.HandleFunc("/worker.js", func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Type", "text/javascript")
		_, _ = fmt.Fprintf(w, worker, o.tcp)
	})
	mux.Handle("/redirect", http.RedirectHandler("http://"+o.tcp+"/redirected", http.StatusFound))
	mux.HandleFunc("/echo", func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		_, _ = fmt.Fprint(w, r.URL.RawQuery, " ", string(body))
	})
	return mux
}

func secureServer(t *testing.T, handler http.Handler) *httptest.Server {
	server := httptest.NewUnstartedServer(handler)
	server.Config.ErrorLog = log.New(io.Discard, "", 0)
	server.StartTLS()
	t.Cleanup(server.Close)
	return server
}

func says(t *testing.T, h *testkit.Home, succeeds bool, pattern string, args ...string) {
	t.Helper()
	output, err := h.Command(args...).CombinedOutput()
	if (err == nil) != succeeds || !regexp.MustCompile(pattern).Match(output) {
		t.Fatalf("reel %s: %v\n%s\nwant a match of %q", strings.Join(args, " "), err, output, pattern)
	}
}

func TestAllowedDomainsHold(t *testing.T) {
	h, o := testkit.NewHome(t), newOutsider(t)
	site, secure := httptest.NewServer(restlessSite(o)), secureServer(t, restlessSite(o))
	t.Cleanup(site.Close)
	list, blocked := site.Listener.Addr().String()+","+secure.Listener.Addr().String(), "Domain '"+o.tcp+"' is not in the allowed domains"

	says(t, h, false, "needs a browser that Reel starts", "open", "--allowed-domains", list, "--cdp", o.tcp)
	says(t, h, false, "lead around", "open", "--allowed-domains", list, "--args", "--no-proxy-server")
	says(t, h, true, "blocked requests to "+o.tcp, "open", site.URL, "--allowed-domains", list, "--ignore-https-errors")
	h.Run(t, "expect", "title", "tried", "--timeout", "30000")
	says(t, h, true, `"a;b=%zz sent"`, "eval", `(await fetch("/echo?a;b=%zz", {method: "POST", body: "sent"})).text()`)
	says(t, h, true, "0 broken, 0 ok, 2 skipped", "links")
	says(t, h, false, blocked, "click", "#popup")
	h.Run(t, "tab", "close")
	says(t, h, false, blocked, "click", "#away")
	says(t, h, false, blocked, "open", site.URL+"/redirect")
	says(t, h, false, blocked, "read", site.URL+"/redirect")
	says(t, h, false, blocked, "tab", "new", o.tcp)
	says(t, h, false, blocked, "open", o.tcp, "--allowed-domains", list+","+o.tcp, "--proxy-bypass", "*")
	says(t, h, false, "only narrow", "open", o.tcp, "--allowed-domains", o.tcp)
	says(t, h, false, "file: address", "open", "file://"+h.Dir)
	says(t, h, false, "no other tool", "get", "cdp-url")
	says(t, h, true, "echo", "open", secure.URL+"/echo")

	// Neither a restart nor the daemon's death lifts the list.
	says(t, h, false, "(?s)restarted.*"+blocked, "open", o.tcp, "--user-agent", "other")
	t.Setenv("REEL_HOME", h.Dir)
	recorded, _ := os.ReadFile(home.Lock(""))
	if pid, err := strconv.Atoi(string(recorded)); err != nil || syscall.Kill(pid, syscall.SIGKILL) != nil {
		t.Fatalf("cannot kill the daemon %q", recorded)
	}
	says(t, h, false, blocked, "open", o.tcp)
	o.sawNothing(t)

	h.Run(t, "close")
	says(t, h, true, "outside", "read", o.tcp)
}

// gateway is a proxy for guest:pass that serves a site as shop.localhost and one tunnel, and refuses the rest.
func gateway(t *testing.T, site http.Handler, tunnel string) (address string, asked *sync.Map) {
	asked = &sync.Map{}
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		asked.Store(r.Host, true)
		switch {
		case r.Header.Get("Proxy-Authorization") != "Basic Z3Vlc3Q6cGFzcw==":
			w.Header().Set("Proxy-Authenticate", `Basic realm="gateway"`)
			w.WriteHeader(http.StatusProxyAuthRequired)
		case r.Host == "shop.localhost":
			site.ServeHTTP(w, r)
		case r.Host == tunnel:
			far, _ := net.Dial("tcp", tunnel)
			near, _, _ := http.NewResponseController(w).Hijack()
			_, _ = io.WriteString(near, "HTTP/1.1 200 OK\r\n\r\n")
			go func() { _, _ = io.Copy(far, near); _ = far.Close() }()
			_, _ = io.Copy(near, far)
		default:
			if r.URL.Path == "/signed" {
				w.Header().Set("Proxy-Status", "gateway; error=http_request_denied")
			}
			http.Error(w, "The network is off.", http.StatusForbidden)
		}
	}))
	t.Cleanup(server.Close)
	return server.Listener.Addr().String(), asked
}

func TestNothingGoesAroundAProxy(t *testing.T) {
	h, o := testkit.NewHome(t), newOutsider(t)
	secure := secureServer(t, restlessSite(o))
	proxy, asked := gateway(t, restlessSite(o), secure.Listener.Addr().String())
	refused := "the proxy " + proxy + " refused " + o.tcp + " with HTTP 403"

	h.Run(t, "open", "shop.localhost", "--proxy", "guest:pass@"+proxy)
	h.Run(t, "expect", "title", "tried", "--timeout", "30000")
	says(t, h, false, refused, "open", "https://"+o.tcp)
	says(t, h, false, refused, "open", o.tcp+"/signed")
	says(t, h, true, "403 Forbidden came through the proxy "+proxy, "open", o.tcp)
	says(t, h, false, refused, "read", "https://"+o.tcp)
	says(t, h, false, refused, "read", o.tcp+"/signed")
	says(t, h, false, "cannot change", "open", o.tcp, "--proxy", "guest:pass@"+proxy, "--proxy-bypass", "127.0.0.1")
	says(t, h, false, "lead around", "open", o.tcp, "--args", "--no-proxy-server")
	says(t, h, false, "cannot change", "connect", o.tcp)

	// An allowlist's filter leads on to the proxy, which never hears of what the list refuses.
	h.Run(t, "open", secure.URL+"/echo", "--allowed-domains", "127.0.0.1,shop.localhost", "--ignore-https-errors")
	says(t, h, false, refused, "open", "https://"+o.tcp)
	h.Run(t, "open", "shop.localhost/echo")
	says(t, h, false, "Failed to fetch", "eval", `await fetch("http://other.localhost/", {mode: "no-cors"})`)
	if _, heard := asked.Load("other.localhost"); heard {
		t.Error("the proxy was asked for a host that is not allowed")
	}
	o.sawNothing(t)
}

func TestNamespacesShareNothing(t *testing.T) {
	h, site := testkit.NewHome(t), testkit.NewSite(t.TempDir())
	t.Cleanup(site.Close)
	t.Cleanup(func() { h.Run(t, "--namespace", "b", "kill") })
	inB := func(args ...string) []string {
		return append([]string{"--namespace", "b", "--restore", "login"}, args...)
	}

	h.Run(t, "--restore", "login", "open", site.URL+"/?header=Set-Cookie:who=a")
	says(t, h, true, "who=a", "cookies")
	says(t, h, true, "^No active sessions", inB("session", "list")...)
	h.Run(t, "close")
	says(t, h, true, "^about:blank", inB("get", "url")...)
	says(t, h, true, "^$", inB("cookies")...)
	says(t, h, true, "^No active sessions", "session", "list")
	says(t, h, false, "of this namespace", "batch", "--namespace b cookies")
}
