package suite_test

import (
	"encoding/json"
	"encoding/xml"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"syscall"
	"testing"
	"time"

	"reel/browser/testkit"
	"reel/scripts/suite"
)

func TestMain(m *testing.M) { testkit.Main(m) }

// project is a folder of scripts, with a site at $SITE.
type project struct {
	*testing.T
	home *testkit.Home
	dir  string
}

func newProject(t *testing.T, files map[string]string) *project {
	t.Parallel()
	p := &project{T: t, home: testkit.NewHome(t), dir: t.TempDir()}
	site := testkit.NewSite(p.dir)
	t.Cleanup(site.Close)
	p.home.Env = append(p.home.Env, "SITE="+site.URL+"/page.html")
	files["page.html"] = `<title>Page</title><label>Word <input type=password></label>`
	for name, text := range files {
		path := filepath.Join(p.dir, name)
		p.must(os.MkdirAll(filepath.Dir(path), 0o700))
		p.must(os.WriteFile(path, []byte(text), 0o600))
	}
	return p
}

func (p *project) must(err error) {
	p.Helper()
	if err != nil {
		p.Fatal(err)
	}
}

func (p *project) command(args ...string) *exec.Cmd {
	cmd := p.home.Command(args...)
	cmd.Dir = p.dir
	return cmd
}

// expect runs a command line, and checks its exit status and that its output matches the patterns.
func (p *project) expect(line string, exit int, patterns ...string) string {
	p.Helper()
	cmd := p.command(strings.Fields(line)...)
	output, _ := cmd.CombinedOutput()
	if cmd.ProcessState.ExitCode() != exit {
		p.Fatalf("reel %s: %v, but wanted %d\n%s", line, cmd.ProcessState, exit, output)
	}
	p.matches(string(output), patterns...)
	return string(output)
}

func (p *project) matches(text string, patterns ...string) {
	p.Helper()
	for _, pattern := range patterns {
		if !regexp.MustCompile(pattern).MatchString(text) {
			p.Errorf("no %s in:\n%s", pattern, text)
		}
	}
}

func (p *project) read(name string) string {
	text, _ := os.ReadFile(filepath.Join(p.dir, name))
	return string(text)
}

func (p *project) await(what string, condition func() bool) {
	p.Helper()
	for deadline := time.Now().Add(2 * time.Minute); !condition(); time.Sleep(20 * time.Millisecond) {
		if time.Now().After(deadline) {
			p.Fatal("never saw ", what)
		}
	}
}

func TestParallelScriptsShareNoSession(t *testing.T) {
	const start = "set -ex\nmeet() { touch $1; until [ -e $2 ]; do sleep 0.02; done; }\nexport AGENT_BROWSER_SESSION=admin\nreel open $SITE\n"
	p := newProject(t, map[string]string{
		"a.sh": start + "reel cookies set who a\nmeet a-ready b-closed\nreel cookies | grep who=a\n[ $(reel session) = admin ]\nreel --namespace other open $SITE",
		"b.sh": start + `meet b-open a-ready; [ -z "$(reel cookies | grep who)" ]
[ "$(agent-browser close --all)" = "✓ Closed session: admin" ]; touch b-closed`,
	})
	p.expect("--session admin open about:blank", 0)
	p.expect("run -j 2 --timeout 3m .", 0, "2 passed in")
	p.expect("session list --json", 0, `"sessions":\["admin"\]`)
	p.expect("--namespace other session list", 0, "No active sessions")
}

func TestSettingsReachScriptsInOneWarmBrowser(t *testing.T) {
	const script = `set -ex; agent-browser open $SITE; [ "$(reel eval navigator.userAgent)" = '"Tester"' ]; reel cookies | grep who=ada
[ $REEL_UPDATE_BASELINES = 1 ]; ls $REEL_HOME/daemon/scratch >>../browsers; reel expect screenshot page`
	p := newProject(t, map[string]string{
		"tests/a.sh": script, "tests/b.sh": script,
		"login.json": `{"cookies": [{"name": "who", "value": "ada", "domain": "127.0.0.1", "path": "/", "expires": -1}], "origins": []}`,
	})
	p.expect("--user-agent Tester run tests -j 1 --timeout 3m --state login.json --json --update-baselines", 0, `"success":true`,
		`a.sh passed .*\n    ⚠ page had no baseline`, `"warnings":\["page had no`)
	if browsers := strings.Fields(p.read("browsers")); len(browsers) != 2 || browsers[0] != browsers[1] {
		t.Errorf("the scripts ran in %q", browsers)
	}
}

func TestReports(t *testing.T) {
	p := newProject(t, map[string]string{
		"Déjà & vu.SH":   "\ufeffset -e\r\nif read -r line; then exit 9; fi\r\n[ \"$API_TOKEN $NAME\" = 'pa$5word Zoë Z' ]\r\n",
		"deep/broken.sh": "set -e\nprintf ']]> <a> \\0\\1\\377\\357\\277\\277 %s\\n' \"$API_TOKEN\"\nfalse\n",
		"flaky.sh":       "[ -e tried ] || { touch tried; exit 3; }",
		"_helper.sh":     "exit 1",
		".env":           "\ufeff# mine\r\nexport API_TOKEN=pa$5word\r\nNAME = \"Zoë Z\" # note\r\n",
	})
	const line = "run . --env-file .env --retries 1 --junit out/junit.xml"
	text := p.expect(line, 1, `✓ \[./3\] Déjà & vu.SH passed`, "flaky.sh flaky", "deep/broken.sh:3: ", "1 passed, 1 flaky, 1 failed in", "<a> .*••••••")
	junit := p.read("out/junit.xml")
	p.matches(junit, `tests="3" failures="1"`, "<flakyFailure", `(?s)<rerunFailure.*<failure message="deep/broken.sh:3`, "&lt;a&gt;")
	p.must(xml.Unmarshal([]byte(junit), new(struct{})))

	output, _ := p.command(append(strings.Fields(line), "--json")...).Output()
	var answer struct {
		Success bool
		Data    struct{ Scripts []suite.Result }
	}
	p.must(json.Unmarshal(output, &answer))
	if broken := answer.Data.Scripts[1]; answer.Success || broken.Status != suite.Failed || broken.Attempts[1].Failure.Line != 3 {
		t.Errorf("JSON: %s", output)
	}
	if all := text + junit + string(output); strings.Contains(all, "5word") {
		t.Errorf("the token leaked:\n%s", all)
	}
}

func TestShardsAndBadInput(t *testing.T) {
	p := newProject(t, map[string]string{
		"a.sh": "echo a >>ran", "b.sh": "echo b >>ran", "c.sh": "echo c >>ran", "empty/note.txt": "", "_slow.sh": "set -e\nsleep 600",
		"bad.env": "A=1\nPASSWORD=\"hunter22\nB=2\n",
	})
	p.expect("run . a.sh -j 1 --shard 2/2", 0, "1 passed")
	p.expect("run . a.sh -j 1 --shard 1/2", 0, "2 passed")
	p.expect("run . --shard 4/4", 0, "is empty")
	p.expect("run _slow.sh --timeout 0.2", 1, "reached the time limit")
	for line, pattern := range map[string]string{
		"run": "no scripts found", "run empty": "no scripts found", "run a.sh gone.sh": "gone.sh does not exist",
		"run . --shard 3/2": "must be I/N", "run . -j 0": "at least 1", "run . --timeout 0": "above 0", "--timeout 5 run .": "after `run`",
		"run . --env-file bad.env": "bad.env:2: expected NAME=VALUE, with any quote closed\n$", "run . --junit empty": "cannot write",
	} {
		p.expect(line, 1, pattern)
	}
	p.matches(p.read("ran"), "^b\na\nc\n$")
}

func TestInterruptLeavesNothing(t *testing.T) {
	for _, signal := range []syscall.Signal{syscall.SIGINT, syscall.SIGKILL} {
		t.Run(signal.String(), func(t *testing.T) {
			p := newProject(t, map[string]string{"a.sh": "reel open $SITE; sleep 600 & touch ready; wait", "b.sh": "touch ran"})
			cmd := p.command("run", ".", "-j", "1", "--timeout", "3m", "--retries", "2", "--junit", "junit.xml")
			cmd.Env = append(cmd.Env, "TMPDIR="+filepath.Dir(p.home.Dir))
			p.must(cmd.Start())
			p.await("the script's page", func() bool {
				_, err := os.Stat(filepath.Join(p.dir, "ready"))
				return err == nil
			})
			p.must(cmd.Process.Signal(signal))
			if cmd.Wait() == nil {
				t.Error("an interrupted run passed")
			}
			p.await("the sessions close", func() bool { return p.home.Run(t, "session", "list") == "No active sessions" })
			if signal == syscall.SIGINT {
				p.matches(p.read("junit.xml"), `failures="0" errors="1" skipped="1"`)
			}
		})
	}
}
