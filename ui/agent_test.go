package ui_test

import (
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/go-rod/rod/lib/input"
	"github.com/go-rod/rod/lib/proto"

	"reel/prompts/modeltest"
)

// agentRig is a workbench whose model waits until the test gives it a reply, and a shop that counts its orders.
type agentRig struct {
	*server
	model   *modeltest.Server
	replies chan string
	shop    string
	orders  atomic.Int32
}

func newAgentRig(t *testing.T) *agentRig {
	r := &agentRig{replies: make(chan string, 10)}
	r.model = modeltest.Serve(t, func(request modeltest.Request) string {
		select {
		case reply := <-r.replies:
			return reply
		case <-request.Left:
			return ""
		}
	})
	shop := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, request *http.Request) {
		title := "Stranger"
		if _, err := request.Cookie("member"); err == nil {
			title = "Member"
		}
		if request.Method == http.MethodPost {
			title = fmt.Sprint("Order ", r.orders.Add(1))
		}
		_, _ = fmt.Fprintf(w, `<!doctype html><title>%[1]s</title><h1>%[1]s</h1><p>&lt;b>Mug 7<form method=post><button>Buy</button></form>`, title)
	}))
	t.Cleanup(shop.Close)
	r.shop, r.server = shop.URL, newServer(t, r.model.Env()...).start()
	return r
}

func (r *agentRig) plans(actions ...string) {
	var steps []map[string]string
	for _, action := range actions {
		steps = append(steps, map[string]string{"action": action})
	}
	reply, _ := json.Marshal(map[string]any{"sites": []string{r.shop}, "steps": steps})
	r.replies <- string(reply)
}

// decides gives the model a turn, with more members of its JSON.
func (r *agentRig) decides(then, more string, commands ...string) {
	list, _ := json.Marshal(commands)
	r.replies <- fmt.Sprintf(`{"thought": "I <i>think</i>", "commands": %s, "then": %q%s}`, list, then, more)
}

func (r *agentRig) prompt() string {
	requests := r.model.Requests()
	if len(requests) == 0 {
		return ""
	}
	return requests[len(requests)-1].User
}

func (s *screen) agentIs(status string) {
	s.Helper()
	s.equals(s.text("#agent-phase"), status)
}

// use clicks a control that may first have to be scrolled to.
func (s *screen) use(role, name string) {
	s.Helper()
	target := s.find(role, name)
	target.MustEval(`() => this.scrollIntoView({block: "nearest"})`)
	s.click(target)
}

func (s *screen) catchDownloads() (only func(pattern string) string) {
	folder := s.TempDir()
	s.must(proto.BrowserSetDownloadBehavior{Behavior: "allow", DownloadPath: folder}.Call(s.page.Browser()))
	return func(pattern string) string {
		s.Helper()
		return s.shows(func() string {
			paths, _ := filepath.Glob(filepath.Join(folder, pattern))
			return strings.Join(paths, "\n")
		}, "^.+$")
	}
}

func TestAgentPanelTurnsATaskIntoAScript(t *testing.T) {
	r := newAgentRig(t)
	s := show(r.server)
	r.agreeOnAPlan(s)
	r.steer(s)
	r.takeTheResults(s)
}

func (r *agentRig) agreeOnAPlan(s *screen) {
	s.reel("open", r.shop)
	s.reel("cookies", "set", "member", "yes")
	s.press("Agent")
	s.fill("Task", "Buy a <b>mug</b>")
	s.use("checkbox", "Lend my logins")
	s.audit()
	r.plans("Wrong")
	s.shortcut(input.ControlLeft, input.Enter)
	s.equals(s.value("Action of step 1"), "Wrong")
	r.plans("Buy", "Needless", "Read <u>all</u>")
	s.submit("Message to the agent", "Read first")
	s.equals(s.value("Action of step 1"), "Buy")
	s.use("button", "Delete step 2")
	s.use("button", "Move step 2 up")
	s.fill("Constraint of step 2", "only one")
	s.use("button", "Add step")
	s.press("Approve")
	s.shows(s.text(".toast"), "(?i)step 3 has no action")
	s.page.MustReload().MustWaitLoad() // The edits outlast it.
	s.use("button", "Delete step 3")
	s.audit()
	s.press("Approve")
}

func (r *agentRig) steer(s *screen) {
	session := s.eval(`document.querySelector("#session").value`)
	s.equals(s.title, "Member")
	s.shows(session, "^agent-")
	s.shows(r.prompt, `(?s)Read first.*1\. Read <u>all</u>\n2\. Buy; constraint: only one\n`)
	s.press("Interject")
	s.shows(s.text("#checkpoint"), "Paused")
	s.submit("Message to the agent", "Take notes")
	s.shows(r.prompt, "Take notes")
	r.decides("ask", `, "say": "Which <b>code</b>?", "data": [{"name": "<b>Mug", "code": 12345678901234567891}]`, "file notes.html <script>1</script>")
	s.shows(s.text("#checkpoint"), "Which <b>code</b>")
	s.use("checkbox", "Password")
	s.submit("Message to the agent", "open-sesame")
	s.shows(r.prompt, `\{\{PASSWORD\}\}`)

	s.press("Back to the editor")
	s.equals(session, "workbench")
	r.decides("next", "")
	r.decides("next", `, "say": "Bought"`, "click text=Buy", "expect text h1 Order")
	s.shows(s.text(".toast"), "The agent needs you")
	s.page.MustReload().MustWaitLoad()
	s.equals(s.text("#agent-sign"), "Needs you")
	s.press("Agent")
	s.shows(s.text("#checkpoint"), `(?s)Last step\s+1\. Read.*POST`)
	s.equals(s.eval(`document.querySelector("#elements-empty").textContent`), "Waiting for the page.")
	s.page.Keyboard.MustType(input.Enter)
	s.audit()
	s.equals(func() string { return fmt.Sprint(r.orders.Load()) }, "0")
	s.press("Allow")
	s.agentIs("Passed")
	s.equals(session, "workbench")
}

func (r *agentRig) takeTheResults(s *screen) {
	downloaded := s.catchDownloads()
	s.shows(s.text("#agent-steps"), `(?s)1\. Read <u>all</u>\s+unchecked.*2\. Buy\s+passed\s+expect text h1 Order`)
	s.shows(s.text("#agent-result"), `(?s)Bought.*name\s+code\s+<b>Mug\s+12345678901234567891.*notes\.html`)
	s.shows(s.text("#agent-cost"), `^6 turns · about [\d,]+ tokens$`)
	s.equals(s.eval(`document.querySelector("#agent").innerHTML.match(/open-sesame|<[biu]>(think|mug|all|code)/i)`), "null")
	s.audit()
	s.press("Download CSV")
	s.equals(fileText(downloaded("*.csv")), "name,code\n<b>Mug,12345678901234567891\n")
	s.press("Save notes.html")
	s.shows(fileText(downloaded("notes.html")), "^<script>1</script>")

	s.press("Open timeline")
	s.shows(s.text("#timeline-head"), "(?s)Buy a <b>mug</b>.*scripted · about .* tokens")
	s.chooseStep("1")
	s.shows(s.text("#sheet-a .sections"), `The user said\s+Read first\s+The agent said\s+Here is a new plan`)
	s.chooseStep("2")
	s.shows(s.text("#sheet-a .sections"), `(?s)Needless.*\d+ read, \d+ written.*Prompt`)
	s.audit()
	s.press("Save as script")
	s.equals(s.value("Script name"), "buy-a-b-mug-b.sh")
	s.press("Run")
	s.equals(s.outcomes, "Passed Passed")
	s.equals(s.title, "Order 2")
}

func TestAgentPanelGoesOn(t *testing.T) {
	r := newAgentRig(t)
	s := show(r.server)
	downloaded := s.catchDownloads()
	s.press("Agent")
	s.fill("Task", "Buy at "+r.shop)
	r.plans("Open", "Buy")
	s.press("Make a plan")
	s.press("Approve")
	r.decides("next", "", "open "+r.shop, "expect text h1 Stranger")
	s.shows(r.prompt, `Current step: 2`)
	s.press("Hand off")
	s.press("Save handoff")
	s.agentIs("Handed off")
	bundle := downloaded("*.handoff.zip")

	choose := s.page.MustHandleFileDialog()
	s.press("Open handoff")
	choose(bundle)
	s.equals(s.value("Action of step 2"), "Buy")
	s.use("checkbox", "Step 2 submits")
	s.press("Approve")
	r.decides("fail", `, "say": "Too dear"`, "click text=Buy")
	s.agentIs("Failed")
	s.shows(s.text("#agent-result"), "Too dear")
	s.press("Go on")
	s.press("Review the rest")
	s.agentIs("Review the plan")
	s.press("Stop")
	s.agentIs("Stopped")

	s.shows(s.outcomes, "^Stopped Failed")
	s.press("Open timeline")
	s.press("Earlier run")
	s.shows(s.text("#timeline-head .facts"), "^Failed.*from a handoff")
	s.chooseStep("0")
	s.use("button", "Re-run from here")
	s.press("Review the rest")
	s.press("Approve")
	s.shows(s.text("#agent-entries"), `(?s)open .*expect text h1 Stranger.*2\. Buy`)
	s.press("Kill all")
	s.agentIs("Stopped")
	s.equals(func() string { return fmt.Sprint(r.orders.Load()) }, "1")
}

// call sends a request as docs/handoff.md shows, and gives the status and then the answer.
func (s *server) call(method, path, body string) string {
	s.Helper()
	origin, token, _ := strings.Cut(s.url, "/?token=")
	request, err := http.NewRequestWithContext(s.Context(), method, origin+"/api/"+path, strings.NewReader(body))
	s.must(err)
	request.Header.Set("Authorization", "Bearer "+token)
	response, err := http.DefaultClient.Do(request)
	s.must(err)
	defer response.Body.Close()
	answer, err := io.ReadAll(response.Body)
	s.must(err)
	return fmt.Sprintf("%d %s", response.StatusCode, answer)
}

func TestHandoffOverHTTP(t *testing.T) {
	from, to := newAgentRig(t), newAgentRig(t)
	answers := func(r *agentRig, method, path, body, pattern string) string {
		t.Helper()
		answer := r.call(method, path, body)
		return r.shows(func() string { return answer }, pattern)[len("200 "):]
	}
	approve := func(r *agentRig, started string) (id string) {
		t.Helper()
		var state struct {
			ID   string
			Plan json.RawMessage
		}
		r.must(json.Unmarshal([]byte(started), &state))
		id = "?id=" + state.ID
		inReview := r.shows(func() string { return r.call("GET", "agent"+id, "") }, `"phase":"review"`)
		r.must(json.Unmarshal([]byte(inReview[len("200 "):]), &state))
		answers(r, "POST", "agent/approve"+id, string(state.Plan), "^200")
		return id
	}
	from.reel("open", from.shop)
	from.reel("cookies", "set", "member", "yes")
	from.reel("close")
	from.plans("Look")
	id := approve(from, answers(from, "POST", "agent", `{"task": "Look", "lend": true}`, "^200"))
	from.decides("continue", "", "open "+from.shop)
	from.shows(from.prompt, "Member")
	answers(from, "POST", "agent", `{"task": "More"}`, "^409 .*busy")
	answers(from, "POST", "agent/stop?id=another", "", "^404")
	answers(from, "GET", "handoff"+id, "", "^422 .*still going")
	answers(from, "POST", "agent/handoff"+id, `{"login": true}`, `"outcome":"handoff"`)
	if strings.Contains(answers(from, "GET", "handoff"+id, "", "^200 PK"), "login.json") {
		t.Error("a handoff holds the login unasked")
	}

	answers(to, "POST", "handoff", strings.Repeat("x", 17<<20), "^422 this is not a handoff")
	id = approve(to, answers(to, "POST", "handoff", answers(from, "GET", "handoff"+id+"&login=true", "", "^200 PK"), "1 to do"))
	to.shows(to.prompt, "Member")
	to.stop()
	to.shows(fileText(to.home.Dir, "runs", strings.TrimPrefix(id, "?id="), "events.jsonl"), `"outcome":"stopped"`)
}
