package agentcli_test

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
)

func TestAtATerminal(t *testing.T) {
	t.Parallel()
	shop := newShop(t)
	u := newUser(t, plan("Dawdle"), plan("Order rope", "Dawdle", "Look around"), hang,
		turn(`"thought": "Odd \u001b[2J\u202e\nAllow it?", "say": "Blue it is",`, "next", "get text p"),
		turn(`"say": "What is the password?",`, "ask"),
		turn("", "next", "fill #password {{PASSWORD}}", "click button"),
		turn("", "next", "reload", "shell touch never"),
		turn(`"say": "It is ordered",`, "next", "open "+shop.URL, "fill #password {{PASSWORD}}", "click button", "expect text h1 Thanks"))
	editor := `f() { if grep -q oops "$1"; then sed -i.old 's/oops//; s/^expect: $/expect: Done/' "$1"; else echo oops >> "$1"; fi; }; f`
	u.Env = append(u.Env, "EDITOR="+editor)
	term := u.sitsAt("agent", "Order rope", "--url", shop.URL, "--save", "rope.sh")
	term.on(`1\. Dawdle.*Run this plan\?`, "Order it too\n")
	term.on(`3\. Look around.*Run this plan\?`, "/delete 7\n")
	term.on(`no step "7".*Run this plan\?`, "/delete 2\n/move 2 1\n/add 3 Wave twice\n/delete 3\n/constrain 2 only one\n/edit\n")
	term.on(`line \d+ is none of.*Run this plan\?`, "/edit\n")
	term.on(`1\. Look around -> Done\s+2\. Order rope -> Done; constraint: only one\s+Run this plan\?`, "y\n")
	u.await(term.screen.String, func() bool { return len(u.model.Requests()) == 3 })
	term.on(`Step 1\. Look around`, "Take the blue one\n")
	term.on(`Agent: Blue it is.*Password, hidden`, "gull-77-secret\n")
	term.on(`POST \S+/order.*Allow it\? y, n, t `, "n\n")
	term.on(`touch never.*Allow it\? y, n, or`, "yes please do not\n")
	u.lacks(shop.seen.String(), "POST")
	term.on(`POST \S+/order.*Allow it\? y, n, t `, "y\n")
	term.on(`Passed.*reel run rope.sh`, "")
	term.ends(0)

	u.matches(term.stdout.String(), `^It is ordered\n$`)
	u.lacks(term.screen.String(), "gull-77", "\x1b", "\u202e", "\nAllow it?\r")
	u.lacks(fmt.Sprint(u.model.Requests())+u.read("rope.sh"), "gull-77")
	u.matches(u.model.Requests()[3].User, "Order it too.*Take the blue one.*only one")
	u.matches(shop.seen.String(), `POST /order.*gull-77-secret`)
	if _, err := os.Stat(u.path("never")); err == nil {
		t.Error("a shell command ran with no consent")
	}
	u.matches(u.read("rope.sh"), `reel fill .* "\$\{PASSWORD:\?\}"`)
	shown := u.reel("runs", "show")
	u.matches(shown, `passed.*turns: \d+ · tokens: about \d+ in.*plan: approved.*interjection: Take the blue one.*Answer: Blue it is.*· +\d+ +result: Step 1: unchecked.*✓ +\d+ +result: Step 2: passed`)
	u.lacks(shown, "gull-77", "\x1b")
}

func TestPausingAndStopping(t *testing.T) {
	t.Parallel()
	u := newUser(t, plan("Wait"), hang)
	term := u.sitsAt("agent", "Wait", "--yes", "--save", "wait.sh")
	term.on(`Step 1\. Wait`, "\n")
	term.on(`You have paused.*Your answer`, "/password\n")
	term.on(`Password, hidden`, "half\x03")
	term.on(`Stopped.*No script was saved`, "")
	term.ends(130)
	u.matches(term.stdout.String()+u.read("wait.sh"), "^$")
	u.lacks(u.reel("session", "list"), "agent-")

	term = u.sitsAt("agent", "--from", "agent")
	term.on(`Run this plan\?`, "\x04")
	term.on(`Handed off.*--resume`, "")
	term.ends(3)
}

func TestHandingOnWithNobodyToAsk(t *testing.T) {
	t.Parallel()
	shop := newShop(t)
	first := newUser(t, plan("Read the price", "Order"),
		turn(`"data": [{"item": "Rope", "price": 12}],`, "next", "open "+shop.URL+"/enter?as=ada", "file note.txt ahoy", "open "+shop.URL),
		turn("", "next", "click button"))
	stdout, stderr := first.exits(3, "agent", "Order <b>rope</b>", "--url", shop.URL, "--handoff", "plan.zip")
	first.matches(stderr, `1\. Read the price.*Nothing was done.*reel agent --resume \S+plan.zip`)
	first.matches(stdout+shop.seen.String(), "^$")
	stdout, _ = first.exits(3, "agent", "--resume", "plan.zip", "--yes", "--json", "--handoff", "half.zip", "--handoff-login")
	first.matches(stdout, `"outcome":"handoff".*"problem":"The page is about to send POST.*"handoff":"[^"]+half.zip"`)
	first.lacks(shop.seen.String(), "POST")
	if info, err := os.Stat(first.path("half.zip")); err != nil || info.Mode().Perm() != 0o600 {
		t.Fatal(info, err)
	}
	first.matches(first.reel("runs", "show"), `Goes on from: \d.*Handed off:.*about to send POST`)
	first.matches(first.reel("runs", "data", "--format", "csv"), "^item,price\nRope,12$")

	second := newUser(t, turn("", "next", "upload #file note.txt", "click button", "expect text h1 Thanks"))
	stdout, _ = second.exits(0, "agent", "--resume", first.path("half.zip"), "--yes", "--trust", shop.URL)
	second.matches(stdout, `^\[\s+\{"item": "Rope", "price": 12\}\s+\]\n$`)
	second.matches(shop.seen.String(), `POST /order "[^\n]*ahoy[^\n]*" user=ada`)
	second.matches(second.reel("runs"), `^\S+ +passed [^\n]*agent: Order <b>rope</b>\n\S+ +handoff [^\n]*\n\S+ +handoff [^\n]*$`)
	second.reel("runs", "export", "-o", "run.html")
	second.matches(second.read("run.html"), `Order &lt;b&gt;rope.*tokens: about.*The prompt and the reply.*data:image/jpeg`)
	second.reel("runs", "export", "-o", "report")
	second.matches(second.read("report/report.md"), "## Summary.*`plan: approved`.*`result: Step 2: passed`")

	_ = os.WriteFile(second.path("order.sh"), []byte(second.reel("runs", "script")), 0o600)
	second.reel("run", "order.sh")
	second.matches(shop.seen.String(), `POST /order "[^\n]*ahoy.*POST /order "[^\n]*ahoy`)

	// From the end of its first step, the commands of that step are given again.
	step := regexp.MustCompile(`(\d+) +result: Step 1`).FindStringSubmatch(first.reel("runs", "show"))[1]
	entered := strings.Count(shop.seen.String(), "GET /enter")
	first.exits(3, "agent", "--from", strings.Fields(first.reel("runs"))[0], "--step", step, "--yes")
	if strings.Count(shop.seen.String(), "GET /enter") != entered+1 {
		t.Errorf("it did not repeat the first step:\n%s", &shop.seen)
	}
}

func TestOnlyAFlagLendsALogin(t *testing.T) {
	t.Parallel()
	shop := newShop(t)
	look := []string{plan("Look"), turn("", "next", "expect text h1 Shop")}
	u := newUser(t, look[0], look[1], look[0], look[1], look[0], look[1], look[0], look[1])
	u.reel("--session", "workbench", "open", shop.URL+"/enter?as=workbench")
	u.reel("--profile", "./profile", "open", shop.URL+"/enter?as=profile")
	u.reel("--profile", "./profile", "close")
	u.reel("open", shop.URL+"/enter?as=state")
	u.reel("state", "save", "state.json")
	u.Env = append(u.Env, "AGENT_BROWSER_STATE="+u.path("state.json"), "AGENT_BROWSER_PROFILE="+u.path("profile"))
	for flag, cookie := range map[string]string{"--user-agent=Tern": "", "--lend-logins": "user=workbench", "--profile=profile": "user=profile", "--state=state.json": "user=state"} {
		page := "/" + strings.Trim(flag, "-")
		u.exits(0, "agent", "Look", "--yes", "--url", shop.URL+page, flag)
		u.matches(shop.seen.String(), "GET "+page+` "" `+cookie+"\n")
	}
}

func TestMistakesAreNamedBeforeAnythingRuns(t *testing.T) {
	t.Parallel()
	u := newUser(t, hang)
	for line, want := range map[string]string{
		"agent": "give one of a task", "agent x --from y": "give one of a task", "agent x --step 2": "--step goes with",
		"agent x --max-turns 0": "at least 1", "agent x --session s": "--session does not apply", "agent x --trust a|b": "is not a site",
		"agent x --profile ./none": "no profile to lend", "agent x --state none.json": "cannot read the state file",
		"agent x --lend-logins --state s": "one of --lend-logins", "agent --resume none.zip": "no handoff file", "runs script": "no runs yet",
	} {
		_, stderr := u.exits(1, strings.Fields(line)...)
		u.matches(stderr, want)
	}
	u.matches(u.reel("runs"), "^No runs$")
}

func TestAPasswordInTheTaskIsKeptNowhere(t *testing.T) {
	t.Parallel()
	shop := newShop(t)
	// The shell has put in the first password, and only its field tells that the second is one.
	u := newUser(t, plan("Enter tern-88-other"),
		turn("", "next", "fill #password {{SHOP_PASSWORD}}", "fill #password tern-88-other", "expect text h1 Shop"))
	u.Env = append(u.Env, "SHOP_PASSWORD=gull-77-secret")
	u.reel("agent", "Enter as ada with 'gull-77-secret', or else just tern-88-other", "--yes", "--url", shop.URL, "--save", "enter.sh")
	logs, _ := filepath.Glob(u.Dir + "/runs/*/events.jsonl")
	log, _ := os.ReadFile(logs[0])
	u.lacks(string(log)+u.reel("runs")+u.read("enter.sh"), "gull-", "tern-")
	u.matches(u.read("enter.sh"), `"\$\{SHOP_PASSWORD:\?\}".*"\$\{PASSWORD:\?\}"`)
}
