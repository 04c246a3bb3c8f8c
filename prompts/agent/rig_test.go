package agent_test

import (
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
	"testing"
	"time"

	"reel/browser/commands"
	"reel/browser/testkit"
	"reel/prompts/agent"
	"reel/prompts/model"
	"reel/prompts/modeltest"
	"reel/scripts/runs"
)

// TestMain doubles as the dev server that the agent starts.
func TestMain(m *testing.M) {
	if address := os.Getenv("SERVE_AT"); address != "" {
		panic(http.ListenAndServe(address, http.FileServer(http.Dir("."))))
	}
	testkit.Main(m)
}

var pages = map[string]string{
	"/": `<h1>Shop</h1><form method=post action=/login><label>Email <input name=email></label>
		<label>Password <input type=password name=password></label><button>Sign in</button></form>
		<button onclick="fetch('/buy', {method: 'POST', body: 'item=7'}).then(() => state.textContent = 'Bought')">Buy</button><p id=state>Open</p>
		<a href="OTHER/files">Partner</a> <button onclick="console.error('cart broke'); fetch('/missing')">Cart</button>`,
	"/files": `<h1>Files</h1><label>Photo <input type=file onchange="files[0].text().then(text => shown.textContent = text)"></label>
		<p id=shown>Nothing</p><a href="/report" download="report.txt">Report</a>`,
	"/puzzle":      `<h1>Prove it</h1><img alt="captcha" width=120 height=40 src="data:image/svg+xml,<svg xmlns='http://www.w3.org/2000/svg'/>"><input name=captcha aria-label=Answer>`,
	"/framed":      `<a href=/unsubscribe>Unsubscribe</a><iframe src="OTHER/"></iframe>`,
	"/unsubscribe": `<body><script>fetch('/buy', {method: 'POST'}).then(() => document.body.append('Done', ' and Go' + 'ne'))</script>`,
	"/cookie":      `<p></p><button onclick="document.cookie = 'sid=' + (document.querySelector('p').textContent = 'numbat' + Math.random())">Renew</button>`,
	"/report":      "figures",
	"/huge":        "<h1>Index</h1>" + strings.Repeat("<p><a href=/>An ordinary link</a> among much else</p>", 3000) + "<button>Launch rocket</button>",
}

// rig is a site, a scripted model, and the agent between them.
type rig struct {
	*testing.T
	home    *testkit.Home
	url     string
	options agent.Options
	model   *modeltest.Server
	agent   *agent.Agent

	mu   sync.Mutex
	seen []string
}

// newHome keeps a daemon of the real binary running, since a client would start the test's own.
func newHome(t *testing.T) *testkit.Home {
	home := testkit.NewHome(t)
	home.Run(t, "open", "--session", "keeper")
	t.Setenv("REEL_HOME", home.Dir)
	t.Setenv("HOME", filepath.Dir(home.Dir))
	return home
}

func newRig(t *testing.T, home *testkit.Home) *rig {
	r := &rig{T: t, home: home}
	site := httptest.NewServer(http.HandlerFunc(r.serve))
	t.Cleanup(site.Close)
	r.url = site.URL
	r.options = agent.Options{Table: commands.Table(), Store: runs.Home(), Dir: t.TempDir(), Env: []string{"SHOP=" + r.url}}
	return r
}

func (r *rig) serve(w http.ResponseWriter, request *http.Request) {
	r.mu.Lock()
	r.seen = append(r.seen, request.Method+" "+request.Host+request.URL.Path)
	r.mu.Unlock()
	w.Header().Set("Content-Type", "text/html")
	switch page, known := pages[request.URL.Path]; {
	case known:
		_, _ = io.WriteString(w, strings.ReplaceAll(page, "OTHER", strings.Replace(r.url, "127.0.0.1", "localhost", 1)))
	case request.URL.Path == "/login" && strings.Contains(request.FormValue("email"), "@"):
		_, _ = fmt.Fprintf(w, "<h1>Welcome</h1><p>Your password is %s</p>", request.FormValue("password"))
	case request.URL.Path == "/login":
		_, _ = io.WriteString(w, "<p role=alert>That is no address</p>"+pages["/"])
	case request.URL.Path == "/list":
		n, _ := strconv.Atoi(request.FormValue("page"))
		_, _ = fmt.Fprintf(w, `<h1>List</h1><p>=Item %d costs 1,25%d</p><a href="?page=%d">Next</a>`, n, n, n+1)
	case request.URL.Path != "/buy":
		http.NotFound(w, request)
	}
}

func (r *rig) count(pattern string) (n int) {
	r.mu.Lock()
	defer r.mu.Unlock()
	return len(slices.DeleteFunc(slices.Clone(r.seen), func(seen string) bool { return !regexp.MustCompile(pattern).MatchString(seen) }))
}

// plan makes a step of each text. One that ends in ! submits.
func plan(steps ...string) string {
	var p agent.Plan
	for _, step := range steps {
		p.Steps = append(p.Steps, agent.Step{Action: strings.TrimSuffix(step, "!"), Submits: strings.HasSuffix(step, "!")})
	}
	text, _ := json.Marshal(p)
	return "Here it is:\n```json\n" + string(text) + "\n```"
}

// turn is a reply. In a command, <Name> stands for the ref of the element with that name.
func turn(then string, commands ...string) string {
	text, _ := json.Marshal(map[string]any{"thought": "I will " + then, "commands": commands, "then": then})
	return strings.NewReplacer(`\u003c`, "<", `\u003e`, ">").Replace(string(text))
}

func with(reply, key, value string) string { return `{"` + key + `": ` + value + ", " + reply[1:] }

const hang = "hang"

func (r *rig) start(task string, replies ...string) {
	next := modeltest.InOrder(replies...)
	r.model = modeltest.Serve(r, func(request modeltest.Request) string {
		reply := next(request)
		if reply == hang {
			<-request.Left
		}
		return regexp.MustCompile(`<[A-Z][\w ]*>`).ReplaceAllStringFunc(reply, func(name string) string {
			matches := regexp.MustCompile(`- \w+ "`+strings.Trim(name, "<>")+`" \[[^\]]*ref=(e\d+)`).FindAllStringSubmatch(request.User, -1)
			if matches == nil {
				r.Errorf("no %s in:\n%s", name, request.User)
				return name
			}
			return "@" + matches[len(matches)-1][1]
		})
	})
	r.options.Task, r.options.Model = task, model.Model{Name: "scripted", BaseURL: r.model.URL, Context: 4000, Images: true}
	var err error
	r.agent, err = agent.Start(r.Context(), r.options)
	r.ok(err)
	running := r.agent
	r.Cleanup(func() { running.Stop() })
}

func (r *rig) approved(task string, replies ...string) {
	r.start(task, replies...)
	r.ok(r.agent.Approve(r.reaches(agent.InReview).Plan))
}

func (r *rig) ok(err error) {
	r.Helper()
	if err != nil {
		r.Fatal(err)
	}
}

// reaches waits until the agent needs the user or has finished, which must be in this phase.
func (r *rig) reaches(phase agent.Phase) agent.State {
	r.Helper()
	for patience := time.After(90 * time.Second); ; {
		state, changed := r.agent.State()
		if state.Phase == phase {
			return state
		}
		if state.Phase == agent.Planning || state.Phase == agent.Working {
			select {
			case <-changed:
				continue
			case <-patience:
			}
		}
		r.Fatalf("wanted the phase %s, but have %s", phase, describe(state))
	}
}

func describe(value any) string {
	text, _ := json.MarshalIndent(value, "", " ")
	return string(text)
}

// asks expects a checkpoint, and answers it.
func (r *rig) asks(reason agent.Reason, pattern string, answer agent.Answer) {
	r.Helper()
	state := r.reaches(agent.Waiting)
	r.matches(string(state.Checkpoint.Reason)+": "+state.Checkpoint.Decision+" "+state.Checkpoint.Question, "(?s)^"+string(reason)+": .*"+pattern)
	answer.Checkpoint = state.Checkpoint.ID
	r.ok(r.agent.Answer(answer))
}

func (r *rig) ends(outcome runs.Outcome) agent.State {
	r.Helper()
	state := r.reaches(agent.Finished)
	if state.Outcome != outcome {
		r.Fatalf("wanted the outcome %s, but have %s", outcome, describe(state))
	}
	return state
}

func (r *rig) matches(text, pattern string) {
	r.Helper()
	if !regexp.MustCompile(pattern).MatchString(text) {
		r.Fatalf("wanted %s in:\n%s", pattern, text)
	}
}

func (r *rig) equals(got, want any) {
	r.Helper()
	if fmt.Sprint(got) != fmt.Sprint(want) {
		r.Fatalf("wanted %v, but have %v", want, got)
	}
}

func (r *rig) prompt(n int) string { return r.model.Requests()[n].User }

func (r *rig) stored(state agent.State) *runs.Run {
	run, err := r.options.Store.Read(state.ID)
	r.ok(err)
	return run
}

// replays runs a state's script with the real binary and no model.
func (r *rig) replays(state agent.State, env ...string) (dir string) {
	r.Helper()
	dir = r.TempDir()
	r.ok(os.WriteFile(filepath.Join(dir, "saved.sh"), []byte(state.Script()), 0o600))
	replay := r.home.Command("run", dir)
	replay.Env = slices.Concat(replay.Env, r.options.Env, env)
	if output, err := replay.CombinedOutput(); err != nil {
		r.Fatalf("%s\n%s", state.Script(), output)
	}
	return dir
}
