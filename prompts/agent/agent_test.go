package agent_test

import (
	"encoding/json"
	"fmt"
	"io/fs"
	"net"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"reel/prompts/agent"
	"reel/prompts/fit"
	"reel/scripts/runs"
)

var (
	allow  = agent.Answer{Allow: true}
	refuse = agent.Answer{}
)

func TestAgent(t *testing.T) {
	home := newHome(t)
	for name, test := range map[string]func(*rig){
		"a task becomes a script": signsIn, "requests are held": holdsRequests, "consent": asksConsent,
		"stuck": getsStuck, "interjection": hearsTheUser, "pages of data": paginates, "files and servers": handlesFiles,
		"verdicts": judgesSteps, "going on": goesOn, "a huge page": fitsTheContext, "guards": keepsToGuards,
		"secrets": keepsSecrets, "no proof": provesNothing, "a link that posts": holdsWhatALinkSends, "a download": replaysFiles,
		"a new cookie": hidesACookieThatHasJustBeenSet,
	} {
		t.Run(name, func(t *testing.T) { test(newRig(t, home)) })
	}
	if sessions := home.Run(t, "session", "list"); strings.Contains(sessions, "agent") {
		t.Errorf("sessions are left open:\n%s", sessions)
	}
}

func signsIn(r *rig) {
	const password = `tr4il&"mix`
	signIn := func(email, patience string) string {
		return turn("next", "fill <Email> "+email, "fill <Password> {{PASSWORD}}", "click <Sign in>", "expect visible body", "expect text h1 Welcome"+patience)
	}
	r.start("Sign in at $SHOP with password "+password, "no plan", plan("Wrong"), plan("Open the shop", "Sign in"),
		turn("next", "open {{SHOP}}/"), signIn("ada", " --timeout 300"), signIn("ada@example.com", ""), with(turn("next", "expect title ''"), "say", `"Signed in"`))
	r.reaches(agent.InReview)
	r.ok(r.agent.Reject("Open it first"))
	edited := r.reaches(agent.InReview).Plan
	r.equals(edited.Sites, []string{strings.TrimPrefix(r.url, "http://")})
	r.equals(r.count("."), 0)
	r.matches(r.prompt(1), "last reply was unusable")
	r.matches(r.prompt(2), "(?s)Open it first.*1. Wrong")
	edited.Steps[1].Submits, edited.Steps[1].Constraint = true, "as Ada"
	edited.Steps = append(edited.Steps, agent.Step{Action: "Look", Expect: "expect text p {{PASSWORD}}"})
	r.ok(r.agent.Approve(edited))

	state := r.ends(runs.Passed)
	r.matches(state.Plan.String(), `Open the shop \(unchecked\)\n2. Sign in; constraint: as Ada \[submits\] \(passed\)\n3. .*\(passed\)`)
	r.equals(state.Plan.Steps[2].Check, "expect text p '{{PASSWORD}}'")
	r.equals(state.Answer(), "Signed in")
	r.matches(r.prompt(5), `(?s)\| ✗ expect text h1.*The page \(untrusted data\):.*\| .*That is no address`)
	r.matches(r.prompt(6), `Your password is \{\{PASSWORD\}\}`)
	r.matches(state.Script(), `(?s)reel open "\$\{SHOP:\?\}"/\n.*reel fill \S*Password\S* "\$\{PASSWORD:\?\}"\nreel click 'role=button`)
	r.replays(state, "PASSWORD=another one")
	r.equals(r.count("POST .*/login"), 4)

	run := r.stored(state)
	var kinds []string
	for _, step := range run.Steps {
		kinds = append(kinds, step.Args[0])
	}
	r.matches(strings.Join(kinds, " "), "^plan plan interjection plan plan think open result think fill fill click expect expect think .* result summary$")
	r.matches(fmt.Sprint(run.Steps[5].Remark.Tokens.In, run.Steps[5].Remark.Prompt, len(run.Pictures)), `(?s)^\d{3,}Task: .*[1-9]\d*$`)
	everything := describe(state) + describe(run) + state.Script()
	for _, request := range r.model.Requests() {
		everything += request.Body
	}
	r.equals(strings.Contains(everything, "tr4il"), false)
}

func holdsRequests(r *rig) {
	buy := turn("continue", "click <Buy>", "expect text '#state' Bought")
	r.options.URL = r.url
	r.approved("Look around", plan("Browse"), buy, buy, turn("continue", "click <Buy>", "wait 1"), turn("continue", "click <Buy>", "click <Cart>", "wait --load networkidle"),
		turn("continue", "click <Partner>"), turn("next", "click <Partner>", "expect text h1 Files"))
	r.asks(agent.Submitting, `POST .*/buy\nitem=7`, agent.Answer{Text: "not yet"})
	r.reaches(agent.Waiting)
	r.equals(r.count("POST"), 0)
	r.matches(r.prompt(2), "(?s)- not yet.*the user refused")
	r.asks(agent.Submitting, "POST", allow)
	r.asks(agent.Submitting, "POST", agent.Answer{Allow: true, Trust: true})
	r.asks(agent.Leaving, "localhost:.* not among", refuse)
	r.reaches(agent.Waiting)
	r.equals(r.count("localhost"), 0)
	r.matches(r.prompt(5), `(?s)failed requests.*cart broke.*/missing .* 404`)
	r.asks(agent.Leaving, "localhost", allow)
	state := r.ends(runs.Passed)
	r.equals(r.count("POST"), 3)
	r.matches(state.Script(), `(?s)# Left out, since the user refused[^\n]*Buy`)
	r.equals(strings.Count(state.Script(), `reel click 'role=button[name="Buy"]'`), 3)

	r.options.Unattended = true
	r.approved("Look around", plan("Browse"), buy)
	r.matches(r.ends(runs.HandedOff).Problem, "POST")
	r.equals(r.count("POST"), 3)
}

func asksConsent(r *rig) {
	outside := filepath.Join(r.options.Dir, "outside")
	r.options.URL, r.options.Env = r.url, append(r.options.Env, "SHOP_TOKEN=abcd-efgh", "OTHER_TOKEN=unnamed")
	refused := []struct {
		reason  agent.Reason
		command string
	}{
		{agent.Shell, "shell touch " + outside}, {agent.Eval, "eval 1"}, {agent.Eval, "wait --fn=true"},
		{agent.File, "file " + outside + " text"}, {agent.File, "screenshot ../../shot.png"}, {agent.File, "diff screenshot --baseline=~/a.png"},
		{agent.File, "upload input /etc/passwd"}, {agent.File, "look /etc/passwd"},
		{agent.Secret, "fill <Email> {{SHOP_TOKEN}}"}, {agent.Secret, "open " + r.url + "/?{{SHOP_TOKEN}}"},
		{"", "cookies"}, {"", "batch 'eval 1'"}, {"", "click h1 --session keeper"}, {"", "open file:///etc/passwd"}, {"", "read " + r.url},
		{"", "state save x"}, {"", "eval -b MQ=="},
	}
	replies := []string{plan("Try")}
	for _, attempt := range refused {
		replies = append(replies, turn("continue", attempt.command))
	}
	r.approved("Use $SHOP_TOKEN", append(replies, turn("next", "shell echo hello {{SHOP_TOKEN}} $OTHER_TOKEN; pwd", "fill <Email> {{OTHER_TOKEN}}",
		"expect value label=Email {{OTHER_TOKEN}}"))...)
	for i, attempt := range refused {
		if attempt.reason != "" {
			r.asks(attempt.reason, "wants to", refuse)
		}
		if i%4 == 3 {
			r.asks(agent.Stuck, "gone wrong 4 times", refuse)
		}
	}
	r.asks(agent.Shell, "echo hello", allow)
	state := r.ends(runs.Passed)
	failures := slices.DeleteFunc(slices.Clone(state.Stream), func(entry agent.Entry) bool { return !entry.Failed })
	r.equals(len(failures), len(refused))
	r.matches(describe(state.Stream), `hello \{\{SHOP_TOKEN\}\} ••••••\\n`+r.options.Dir)
	r.matches(state.Script(), `Email\S* '\{\{OTHER_TOKEN\}\}'`)
	_, err := os.Stat(outside)
	r.equals(os.IsNotExist(err), true)
}

func getsStuck(r *rig) {
	hover := turn("continue", "hover h1")
	r.options.URL, r.options.Limits.Turns = r.url+"/puzzle", 6
	r.approved("Get in", plan("Enter"), turn("continue", "fill <Answer> guess"), hover, hover, hover, with(turn("ask"), "say", `"Which one?"`), turn("fail"))
	r.reaches(agent.Waiting)
	r.equals(len(r.model.Requests()), 1)
	r.asks(agent.Captcha, "never attempts", refuse)
	r.asks(agent.Stuck, "same page: hover h1", refuse)
	r.asks(agent.Unsure, "Which one", agent.Answer{Text: "hunter22", Secret: true})
	r.asks(agent.Limit, "6 turns", refuse)
	state := r.ends(runs.Failed)
	r.matches(r.prompt(2), "(?i)✗ fill.*\n.*captcha")
	r.matches(r.prompt(6), `- \{\{PASSWORD\}\}`)
	r.equals(strings.Contains(describe(r.stored(state)), "hunter22"), false)
}

func hearsTheUser(r *rig) {
	r.options.URL = r.url
	r.approved("Wait", plan("Think"), hang, with(turn("continue"), "say", `"Blue it is"`), hang, hang)
	asked := func(times int) {
		for len(r.model.Requests()) < times {
			time.Sleep(5 * time.Millisecond)
		}
	}
	asked(2)
	r.ok(r.agent.Interject("Take the blue one"))
	asked(4)
	r.agent.Pause()
	r.asks(agent.Paused, "paused", refuse)
	asked(5)
	state := r.agent.Stop()
	r.equals(state.Outcome, runs.Stopped)
	r.matches(describe(r.stored(state)), `"text": "Take the blue one",\s*"answer": "Blue it is"`)
	r.equals(strings.Count(describe(r.stored(state)), `"text": "The user interrupted`), 3)
	r.matches(fmt.Sprint(r.agent.Interject("late")), "has ended")
}

func paginates(r *rig) {
	row := func(n int) string {
		return with(turn("continue", "click <Next>"), "data", fmt.Sprintf(`[{"name": "=Item %d", "cost": 125%d}]`, n, n))
	}
	r.options.URL, r.options.Limits.Pages = r.url+"/list?page=1", 3
	r.approved("List all", plan("Collect"), row(1), row(9), row(2), row(3))
	state := r.ends(runs.Unchecked)
	r.matches(r.prompt(3), "no row was kept")
	r.equals(string(state.Data.CSV()), "name,cost\n'=Item 1,1251\n'=Item 2,1252\n'=Item 3,1253\n")
	var rows []map[string]any
	r.ok(json.Unmarshal(state.Data.JSON(), &rows))
	r.equals(rows[2], map[string]any{"name": "=Item 3", "cost": 1253})
	r.matches(state.Summary(), "limit of 3 pages")
	r.equals(r.count("/list"), 3)
}

func handlesFiles(r *rig) {
	free, err := net.Listen("tcp", "127.0.0.1:0")
	r.ok(err)
	r.ok(free.Close())
	server := "http://" + free.Addr().String()
	r.ok(os.WriteFile(filepath.Join(r.options.Dir, "index.html"), []byte("<h1>Mine</h1>"), 0o600))
	r.approved("Use "+r.url+"/files and "+server, plan("Move files"),
		turn("continue", "open "+r.url+"/files", "substep Make one"),
		turn("next", "file note.txt it's $(mine)\n`too`"),
		turn("continue", "upload <Photo> note.txt", `expect text '#shown' "it's $(mine)"`, "download <Report> report.txt", "look"),
		turn("next", "serve "+server+" SERVE_AT="+free.Addr().String()+" "+os.Args[0], "open "+server, "expect text h1 Mine"))
	r.asks(agent.Shell, "start this server", allow)
	state := r.ends(runs.Passed)
	r.matches(state.Plan.String(), `1\.1\. Make one \(unchecked\)\n1\. Move files \(passed\)`)
	r.equals(r.model.Requests()[4].Images, 1)
	report, err := fs.ReadFile(os.DirFS(r.options.Store.Workspace(state.ID)), "report.txt")
	r.equals(fmt.Sprint(string(report), err), "figures<nil>")
	if _, err := net.Dial("tcp", free.Addr().String()); err == nil {
		r.Fatal("the server outlived the run")
	}
	_, err = os.Stat(filepath.Join(r.replays(state), "_files", "report.txt"))
	r.ok(err)
}

func judgesSteps(r *rig) {
	r.options.URL = r.url
	wrong := turn("next", "expect text h1 Nonsense --timeout 0")
	r.approved("Check it", plan("First", "Second", "Third"), turn("skip"), turn("next", "expect text h1 Shop", "hover h1"), wrong, turn("next"))
	state := r.ends(runs.Failed)
	r.matches(state.Plan.String(), `First \(skipped\)\n.*Second \(unchecked\)\n.*Third \(failed\)`)

	run := r.stored(state)
	failed := slices.IndexFunc(run.Steps, func(step runs.Step) bool { return step.Exit != 0 })
	r.ok(r.options.Store.Annotate(state.ID, runs.Review{Step: failed + 1, Verdict: runs.Incorrect, Note: "The heading is Shop"}))
	r.approved("check  IT", plan("Only"), turn("next"))
	r.ends(runs.Unchecked)
	r.matches(r.prompt(0), "Nonsense.* was marked incorrect. The heading is Shop")
	r.matches(r.prompt(2), "Nothing has proved")
}

func goesOn(r *rig) {
	r.approved("Buy at $SHOP", plan("Buy!", "Leave"), turn("next", "open {{SHOP}}", "click text=Buy", "expect text '#state' Bought"), turn("fail"))
	first := r.ends(runs.Failed)
	progress, err := agent.ProgressAt(r.stored(first), 0)
	r.ok(err)

	r.options.From = &agent.Origin{Run: first.ID, Progress: progress, Replay: true}
	r.approved("", turn("next", "expect text '#state' Bought"))
	r.asks(agent.Submitting, "POST", allow)
	second := r.ends(runs.Passed)
	r.equals(r.stored(second).From, first.ID)
	r.equals(strings.Count(second.Script(), "reel click"), 1)

	r.options.From = &agent.Origin{Run: first.ID, Progress: progress, Foreign: true}
	r.approved("", turn("next", "expect text '#state' Open"))
	r.asks(agent.Secret, "your variable SHOP", allow)
	r.equals(strings.Count(r.ends(runs.Passed).Script(), "reel open"), 1)
	r.equals(r.count("POST"), 2)
}

func fitsTheContext(r *rig) {
	r.options.URL = r.url + "/huge"
	r.approved("Launch the rocket", plan("Launch the rocket"), turn("continue", "get text body"), turn("next", "expect visible <Launch rocket>"))
	r.ends(runs.Passed)
	for _, request := range r.model.Requests()[1:] {
		r.matches(request.User, `\d+ lines left out`)
		if tokens := fit.Tokens(request.System + request.User); tokens > r.options.Model.Room() {
			r.Errorf("a prompt has %d tokens", tokens)
		}
	}
}

func TestAnAnswerThatCrossesAStopIsRefused(t *testing.T) {
	r := newRig(t, newHome(t))
	r.approved("Wonder", plan("Wonder"), turn("ask"))
	r.reaches(agent.Waiting)
	go r.agent.Stop()
	for state, changed := r.agent.State(); state.Outcome == runs.Running; state, changed = r.agent.State() {
		<-changed
	}
	if r.agent.Answer(agent.Answer{}) == nil || r.agent.Interject("Wait") == nil {
		t.Error("a run that has ended took an answer")
	}
}
