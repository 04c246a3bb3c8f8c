package ui_test

import (
	"net/http"
	"net/url"
	"strings"
	"testing"
)

// statusOf sends a request with headers given in pairs.
func (s *server) statusOf(method, address string, headers ...string) int {
	s.Helper()
	request, err := http.NewRequestWithContext(s.Context(), method, address, strings.NewReader("{}"))
	s.must(err)
	for i := 0; i < len(headers); i += 2 {
		request.Header.Set(headers[i], headers[i+1])
	}
	if host := request.Header.Get("Host"); host != "" {
		request.Host = host
	}
	response, err := http.DefaultTransport.RoundTrip(request)
	s.must(err)
	defer response.Body.Close()
	if len(response.Cookies()) > 0 {
		s.Errorf("%s sets a cookie", address)
	}
	return response.StatusCode
}

func TestEveryRouteIsBehindTheGate(t *testing.T) {
	s := newServer(t).start()
	own, err := url.Parse(s.url)
	s.must(err)
	origin, token := "http://"+own.Host, "?"+own.RawQuery
	for _, route := range []string{
		"GET /", "GET /static/dist/workbench.js", "GET /ws/view", "GET /ws/desk", "GET /ws/ask", "GET /nowhere", "GET /API/model/",
		"POST /api/command", "POST /api/save-session", "POST /api/kill-all", "POST /api/run", "POST /api/stop", "GET /api/model",
		"GET /api/script", "PUT /api/script", "PATCH /api/script", "DELETE /api/script", "GET /api/prompt", "PUT /api/prompt", "DELETE /api/prompt",
		"GET /ws/agent", "POST /api/agent", "POST /api/agent/approve", "GET /api/handoff", "POST /api/handoff",
	} {
		method, path, _ := strings.Cut(route, " ")
		for name, attempt := range map[string]struct {
			query   string
			headers []string
			want    int
		}{
			"no token":         {"", nil, 401},
			"a wrong token":    {token + "X", nil, 401},
			"an empty ticket":  {"?ticket=", nil, 401},
			"a cookie":         {"", []string{"Cookie", own.RawQuery}, 401},
			"another host":     {token, []string{"Host", "shop.test:" + own.Port(), "X-Forwarded-Host", own.Host}, 403},
			"another site":     {token, []string{"Origin", "http://shop.test"}, 403},
			"another port":     {token, []string{"Origin", "http://127.0.0.1:1"}, 403},
			"an opaque origin": {token, []string{"Origin", "null"}, 403},
			"an embedding":     {token, []string{"Sec-Fetch-Site", "same-site", "Sec-Fetch-Dest", "script"}, 403},
		} {
			if got := s.statusOf(method, origin+path+attempt.query, append(attempt.headers, upgrade...)...); got != attempt.want {
				t.Errorf("%s with %s: status %d, want %d", route, name, got, attempt.want)
			}
		}
	}
	if got := s.statusOf("GET", origin+"/ws/ask"+token, append([]string{"Origin", origin}, upgrade...)...); got != http.StatusSwitchingProtocols {
		t.Errorf("the workbench's own socket got status %d", got)
	}
	if got := s.statusOf("GET", origin+"/api/script"+token+"&name=../outside.sh"); got != http.StatusUnprocessableEntity {
		t.Errorf("a name outside the folder got status %d", got)
	}
}

var upgrade = []string{
	"Connection", "Upgrade", "Upgrade", "websocket", "Sec-WebSocket-Version", "13", "Sec-WebSocket-Key", "AAAAAAAAAAAAAAAAAAAAAA==",
}

func TestRefusesToStart(t *testing.T) {
	taken, err := url.Parse(newSite(t).URL)
	if err != nil {
		t.Fatal(err)
	}
	for _, refusal := range []struct{ setting, port, reason string }{
		{"LLMS_MODE=public", "0", "runs bash"},
		{"AGENT_BROWSER_TIMEOUT=soon", "0", "AGENT_BROWSER_TIMEOUT"},
		{"LLMS_MODE=local", taken.Port(), "cannot use port " + taken.Port()},
	} {
		output, err := newServer(t, refusal.setting).home.Command("serve", "--no-open", "--port", refusal.port).CombinedOutput()
		if err == nil || !strings.Contains(string(output), refusal.reason) {
			t.Errorf("with %s: %v, %q; want a failure that says %q", refusal.setting, err, output, refusal.reason)
		}
	}
}

func TestAnotherLocalPageCannotGetInEvenWithTheToken(t *testing.T) {
	s := newScreen(t)
	s.page.MustNavigate(s.site.URL + "/pad.html").MustWaitLoad()
	socket := strings.NewReplacer("http:", "ws:", "/?", "/ws/desk?").Replace(s.url)
	s.equals(s.eval(`new Promise(done => Object.assign(new WebSocket("`+socket+`"), {onopen: () => done("in"), onerror: () => done("out")}))`), "out")
}

func TestPageTextStaysText(t *testing.T) {
	s := newScreen(t)
	s.visit("/markup.html", "<img src=x>")
	s.shows(s.text(".element"), `<img src=x> \$\(touch ran\)`)
	s.click(s.page.MustElement(".element"))
	s.shows(s.log, `● reel click .* exit 0`)
	s.equals(s.eval(`document.querySelectorAll("img[src=x]").length`), "0")

	s.reel("get", "text", "#steer")
	s.shows(s.log, `(?s)reel click.*before\S+\[2J\S+\[8mafter`)
	s.press("Clear")
	s.run("echo first; reel get text '#steer'")
	s.shows(s.log, `(?s)first.*before\S+\[2J\S+\[8mafter.*passed`)
	s.equals(s.script("ran"), noFile)
}
