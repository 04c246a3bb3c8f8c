package links_test

import (
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"sync"
	"testing"

	"reel/browser/links"
	"reel/browser/testkit"
)

func TestMain(m *testing.M) { testkit.Main(m) }

const start = `<!doctype html><h1 id="é">Links</h1>
<nav><a href="/fine">fine</a> <a href="#é">here</a> <a href="mailto:a@b.example">mail</a></nav>
<a href="/gone">gone</a> <a href="#nowhere">nowhere</a> <a href="#/route">route</a>
<a href="/doc#part">part</a> <a href="/doc#lost">lost</a> <a href="/app#drawn">drawn</a>
<a href="/members">members</a> <a href="/no-head">no head</a> <a href="/file">file</a> <a href="/busy">busy</a>
<a href="/to?/fine">moved</a> <a href="/to?/gone">moved away</a> <a href="/loop">loop</a> <a href="/hangs-up">hangs up</a>
<a href="/logout">bye</a> <a href="/s/9">Sign out</a> <a href="/leave">leave</a> <a href="/item" data-method="delete">x</a>
<div id="host"></div><iframe loading="lazy" style="margin-top: 20000px" src="%s/frame"></iframe>
<script>host.attachShadow({mode: "closed"}).innerHTML = '<a href="/shadow">shadow</a>'</script>`

// site notes each request as "METHOD /path".
type site struct {
	mu    sync.Mutex
	asked []string
}

func (s *site) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	s.mu.Lock()
	again := slices.Contains(s.asked, "GET "+r.URL.Path)
	s.asked = append(s.asked, r.Method+" "+r.URL.Path)
	s.mu.Unlock()
	w.Header().Set("Content-Type", "text/html; charset=utf-8")
	pages := map[string]string{
		"/fine": "fine", "/logout": "bye", "/frame": `<a href="/framed">framed</a>`, "/slow": `<a href="/silent">silent</a>`,
		"/doc": `<p id="part"><img src="/subresource">`, "/app": `<script src="/subresource"></script>`,
		"/": fmt.Sprintf(start, "http://"+strings.Replace(r.Host, "127.0.0.1", "localhost", 1)),
	}
	redirects := map[string]string{"/to": r.URL.RawQuery, "/loop": "/loop", "/leave": "/logout"}
	switch path := r.URL.Path; {
	case pages[path] != "":
		http.SetCookie(w, &http.Cookie{Name: "member", Value: "yes", SameSite: http.SameSiteStrictMode})
		_, _ = io.WriteString(w, pages[path])
	case redirects[path] != "":
		http.Redirect(w, r, redirects[path], http.StatusFound)
	case path == "/members" && r.Header.Get("Cookie") == "member=yes" && r.Header.Get("X-Team") == "a":
	case path == "/no-head" && r.Method == http.MethodGet:
	case path == "/busy":
		if !again {
			w.WriteHeader(http.StatusServiceUnavailable)
		}
	case path == "/file":
		w.Header().Set("Content-Disposition", "attachment")
	case path == "/silent":
		<-r.Context().Done()
	case path == "/hangs-up":
		panic(http.ErrAbortHandler)
	default:
		w.WriteHeader(http.StatusNotFound)
	}
}

func TestLinks(t *testing.T) {
	served := &site{}
	server := httptest.NewServer(served)
	t.Cleanup(server.Close)
	home := testkit.NewHome(t)
	home.Run(t, "open", server.URL, "--headers", `{"X-Team": "a"}`)

	output, err := home.Command("links", "--json").Output()
	var report struct{ Data struct{ Links []links.Link } }
	if err == nil || json.Unmarshal(output, &report) != nil {
		t.Fatalf("want a report and a failure, got %v: %s", err, output)
	}
	got := map[links.State]string{}
	for _, link := range report.Data.Links {
		got[link.State] += link.Text + ","
	}
	for state, want := range map[links.State]string{
		links.Fine:    "fine,here,route,part,members,no head,file,busy,moved,",
		links.Broken:  "gone,nowhere,lost,moved away,loop,hangs up,shadow,framed,",
		links.Skipped: "mail,drawn,bye,Sign out,leave,x,",
	} {
		if got[state] != want {
			t.Errorf("%s: got %q, want %q\n%s", state, got[state], want, output)
		}
	}
	served.mu.Lock()
	for _, request := range served.asked {
		if _, path, _ := strings.Cut(request, " "); request == "GET /fine" || slices.Contains([]string{"/logout", "/s/9", "/item", "/subresource"}, path) {
			t.Errorf("the check asked for %s", request)
		}
	}
	served.mu.Unlock()

	if got := home.Run(t, "links", "-s", "nav"); got != "✓ 0 broken, 2 ok, 1 skipped" {
		t.Errorf("in a scope: %s", got)
	}
	if tabs := home.Run(t, "tab"); strings.Contains(tabs, "\n") {
		t.Errorf("tabs are left: %s", tabs)
	}
	home.Run(t, "expect", "no-failed-requests")
	home.Run(t, "open", server.URL+"/slow")
	for limit, want := range map[string]string{"--timeout=300": "no answer within 300ms", "--max-time=0": "1 unchecked"} {
		if output, err := home.Command("links", limit).CombinedOutput(); err == nil || !strings.Contains(string(output), want) {
			t.Errorf("%s: got %v, %s", limit, err, output)
		}
	}
}
