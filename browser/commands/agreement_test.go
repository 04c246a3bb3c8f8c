package commands_test

import (
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/cgi"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/coder/websocket"
	"github.com/go-rod/rod/lib/cdp"

	"reel/browser/devtools"
	"reel/browser/testkit"
)

const pythonDocs = "/usr/share/doc/python3/html"

var interactiveRoles = strings.Fields(`button link textbox searchbox checkbox radio switch combobox listbox option menuitem
	menuitemcheckbox menuitemradio slider spinbutton tab treeitem DisclosureTriangle`)

func TestSnapshotAgreesWithChromium(t *testing.T) {
	site, home := packageSite(t), testkit.NewHome(t)
	for _, page := range []struct{ path, ready string }{
		{"/python/index.html", "true"},
		{"/python/library/json.html", "true"},
		{"/python/tutorial/datastructures.html", "true"},
		{"/odd.html", "true"},
		{"/python/library/datetime.html", "true"},
		{"/python/search.html", "true"},
		{"/fossil/reportlist", "true"},
		{"/fossil/timeline", "true"},
		{"/fossil/login", "true"},
		{"/fossil/sitemap", "true"},
		{"/swagger.html", "!!document.querySelector('.try-out')"},
		{"/shoelace.html", "window.ready"},
	} {
		t.Run(page.path, func(t *testing.T) {
			home.Run(t, "open", site+page.path)
			home.Run(t, "wait", "--fn", page.ready)
			home.Run(t, "wait", "--load", "networkidle")
			home.Run(t, "eval", markElements)
			ours, theirs := listedByReel(t, home), listedByChromium(t, home, site)
			wrong := 0
			for mark, want := range theirs {
				if got, listed := ours[mark]; !listed {
					t.Errorf("missed %q", want)
				} else if got != want {
					wrong++
					t.Logf("got %q, want %q", got, want)
				}
			}
			t.Logf("%d of %d agree", len(theirs)-wrong, len(theirs))
			if len(theirs) == 0 || wrong*100 > len(theirs) {
				t.Fail()
			}
		})
	}
}

// The marks pair a ref with a node of Chromium's tree.
const markElements = `{ let n = 0; const mark = root => { for (const e of root.querySelectorAll('*')) {
	e.setAttribute('data-mark', ++n); if (e.shadowRoot) mark(e.shadowRoot) } }; mark(document) }`

type control struct{ Role, Name string }

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func packageSite(t *testing.T) string {
	modules := filepath.Join(os.Getenv("PAGE_PACKAGES"), "node_modules")
	fossil, _ := exec.LookPath("fossil")
	for _, path := range []string{pythonDocs, fossil, modules + "/swagger-ui-dist", modules + "/@shoelace-style/shoelace"} {
		if _, err := os.Stat(path); err != nil {
			t.Skip("needs `apt-get install python3-doc fossil`, `npm install --prefix DIR swagger-ui-dist @shoelace-style/shoelace` and PAGE_PACKAGES=DIR")
		}
	}
	dir := t.TempDir()
	env, repository, script := []string{"FOSSIL_HOME=" + dir, "USER=ada"}, dir+"/site.fossil", dir+"/site.cgi"
	create := exec.Command(fossil, "init", repository)
	create.Env = env
	must(t, create.Run())
	must(t, os.WriteFile(script, []byte("repository: "+repository+"\n"), 0o600))
	mux := http.NewServeMux()
	mux.Handle("/fossil/", &cgi.Handler{Path: fossil, Root: "/fossil", Args: []string{"cgi", script}, Env: env})
	mux.Handle("/python/", http.StripPrefix("/python", http.FileServer(http.Dir(pythonDocs))))
	mux.Handle("/modules/", http.StripPrefix("/modules", http.FileServer(http.Dir(modules))))
	mux.Handle("/", http.FileServer(http.Dir("testdata/agreement")))
	server := httptest.NewServer(mux)
	t.Cleanup(server.Close)
	return server.URL
}

func listedByReel(t *testing.T, home *testkit.Home) map[string]control {
	var snapshot struct {
		Data struct{ Refs map[string]control }
	}
	must(t, json.Unmarshal([]byte(home.Run(t, "--json", "snapshot", "-i")), &snapshot))
	batch, controls := []string{"--json", "batch"}, []control{}
	for ref, found := range snapshot.Data.Refs {
		batch, controls = append(batch, fmt.Sprintf("get attr @%s data-mark", ref)), append(controls, found)
	}
	var answers []struct{ Result struct{ Value string } }
	must(t, json.Unmarshal([]byte(home.Run(t, batch...)), &answers))
	listed := map[string]control{}
	for i, answer := range answers {
		listed[answer.Result.Value] = controls[i]
	}
	return listed
}

// attach returns a way to call the protocol on the tab that shows site.
func attach(t *testing.T, home *testkit.Home, site string) func(method string, params devtools.Params, result any) {
	socket, _, err := websocket.Dial(t.Context(), strings.TrimSpace(home.Run(t, "get", "cdp-url")), nil) //nolint:bodyclose // the socket owns it
	must(t, err)
	t.Cleanup(func() { _ = socket.CloseNow() })
	socket.SetReadLimit(-1)
	client := cdp.New().Start(devtools.NewSocket(socket))
	go func() {
		for range client.Event() { // unread events would block replies
		}
	}()
	var session struct{ SessionID string }
	call := func(method string, params devtools.Params, result any) {
		reply, err := client.Call(t.Context(), session.SessionID, method, params)
		must(t, err)
		must(t, json.Unmarshal(reply, result))
	}
	var targets struct {
		TargetInfos []struct{ TargetID, URL string }
	}
	call("Target.getTargets", devtools.Params{}, &targets)
	for _, target := range targets.TargetInfos {
		if strings.HasPrefix(target.URL, site) {
			call("Target.attachToTarget", devtools.Params{"targetId": target.TargetID, "flatten": true}, &session)
		}
	}
	return call
}

type domNode struct {
	BackendNodeID         int
	Attributes            []string
	Children, ShadowRoots []domNode
}

func (n domNode) collectMarks(marks map[int]string) {
	if at := slices.Index(n.Attributes, "data-mark"); at >= 0 {
		marks[n.BackendNodeID] = n.Attributes[at+1]
	}
	for _, child := range slices.Concat(n.Children, n.ShadowRoots) {
		child.collectMarks(marks)
	}
}

func listedByChromium(t *testing.T, home *testkit.Home, site string) map[string]control {
	call := attach(t, home, site)
	var document struct{ Root domNode }
	call("DOM.getDocument", devtools.Params{"depth": -1, "pierce": true}, &document)
	marks := map[int]string{}
	document.Root.collectMarks(marks)
	var tree struct {
		Nodes []struct {
			Ignored          bool
			BackendDOMNodeID int
			Role, Name       struct{ Value string }
		}
	}
	call("Accessibility.getFullAXTree", devtools.Params{}, &tree)
	listed := map[string]control{}
	for _, node := range tree.Nodes {
		// Only the parts inside Chromium's own widgets have no mark.
		if mark := marks[node.BackendDOMNodeID]; mark != "" && !node.Ignored && slices.Contains(interactiveRoles, node.Role.Value) {
			listed[mark] = control{node.Role.Value, strings.Join(strings.Fields(node.Name.Value), " ")}
		}
	}
	return listed
}
