package manual_test

import (
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"sync"
	"testing"

	"reel/browser/testkit"
	"reel/prompts/modeltest"
	"reel/ui/demo"
)

// write puts a file in the folder where a home's commands run.
func write(home *testkit.Home, name, text string) {
	path := filepath.Join(filepath.Dir(home.Dir), name)
	_ = os.MkdirAll(filepath.Dir(path), 0o700)
	must(0, os.WriteFile(path, []byte(text), 0o600))
}

var (
	workflowStep  = regexp.MustCompile(`run: (reel .*)`)
	workflowValue = regexp.MustCompile(`\$\{\{.*?\}\}`)
)

// commandsIn gives the shell code that a block holds.
func commandsIn(t *testing.T, b block) (code string) {
	switch {
	case b.isShell():
		return b.code
	case b.language == "yaml":
		for _, step := range workflowStep.FindAllStringSubmatch(b.code, -1) {
			code += workflowValue.ReplaceAllString(step[1], "1") + "\n"
		}
	case b.claim == "mcp":
		var settings struct {
			Servers map[string]struct {
				Command string
				Args    []string
			} `json:"mcpServers"`
		}
		if err := json.Unmarshal([]byte(b.code), &settings); err != nil || settings.Servers["reel"].Command != "reel" {
			t.Errorf("these settings do not start Reel (%v):\n%s", err, b.code)
		}
		return "reel " + strings.Join(settings.Servers["reel"].Args, " ")
	}
	return code
}

func TestEveryCommandLineIsOneThatReelTakes(t *testing.T) {
	t.Parallel()
	home, args := testkit.NewHome(t), []string{"lint", "--json"}
	sources := map[string]string{}
	add := func(name, code string) {
		name = fmt.Sprint(name, ".", len(args))
		write(home, name, code)
		args, sources[name] = append(args, name), code
	}
	for _, p := range pages() {
		for _, b := range p.blocks {
			add(p.name+".block", commandsIn(t, b))
		}
		for _, span := range p.spans {
			if strings.HasPrefix(span, "reel ") {
				add(p.name+".span", strings.TrimSuffix(span, " ..."))
			}
		}
	}
	var report struct {
		Data struct {
			Problems []struct{ File, Message string }
		}
	}
	output, _ := home.Command(args...).Output()
	if err := json.Unmarshal(output, &report); err != nil || report.Data.Problems == nil {
		t.Fatalf("lint printed %s", output)
	}
	for _, problem := range report.Data.Problems {
		// A sentence may name a command without its arguments.
		if !strings.Contains(problem.File, ".span") || strings.HasPrefix(problem.Message, "Unknown") {
			t.Errorf("%s: %s, in:\n%s", problem.File, problem.Message, sources[problem.File])
		}
	}
}

func TestJSONIsWhatItClaims(t *testing.T) {
	t.Parallel()
	const doctor = "doctor --quick --offline"
	kinds := map[string]struct{ file, command, want string }{
		"settings": {"agent-browser.json", doctor, "✓ settings"},
		"policy":   {"policy.json", doctor + " --action-policy policy.json", "✓ settings"},
		"model":    {"home/config.json", doctor, "qwen2.5-coder"},
		"run":      {"home/runs/1/events.jsonl", "runs show", "passed"},
	}
	for _, p := range pages() {
		for _, b := range p.blocks {
			if !strings.HasPrefix(b.language, "json") || b.claim == "mcp" {
				continue
			}
			kind, known := kinds[b.claim]
			if !known {
				t.Errorf("%s: name the kind of this JSON after its language:\n%s", p.name, b.code)
				continue
			}
			home := testkit.NewHome(t)
			write(home, kind.file, b.code)
			output, err := home.Command(strings.Fields(kind.command)...).CombinedOutput()
			if err != nil || !strings.Contains(string(output), kind.want) || strings.Contains(string(output), kind.file+":") {
				t.Errorf("%s: Reel does not take this as %s:\n%s\n%s", p.name, b.claim, b.code, output)
			}
		}
	}
}

// reader starts each page's examples. With no terminal to ask at, --yes stands for the approval of a plan.
const reader = `set -euo pipefail
reel() { if [ "$1" = agent ]; then command reel "$@" --yes; else command reel "$@"; fi; }
`

// before is what a page takes for granted.
var before = map[string]string{
	"docs/runs.md":     "reel run login.sh",
	"docs/testing.md":  "reel state save login.json",
	"docs/visual.md":   "reel open https://shop.example",
	"docs/handoff.md":  "command reel agent 'List the products' || [ $? = 3 ]",
	"docs/security.md": "exec <<< $PASSWORD",
}

const signIn = `set -e
reel open "$REEL_DEMO_URL/login"
reel fill label=Email demo@example.com
reel fill label=Password "$PASSWORD"
reel click 'role=button[name="Sign in"]'
`

func modelFor(t *testing.T, shop string) *modeltest.Server {
	return modeltest.Serve(t, func(request modeltest.Request) string {
		switch {
		case strings.Contains(request.System, `"steps"`):
			return fmt.Sprintf(`{"sites": [%q], "steps": [{"action": "Look at the products"}]}`, strings.TrimPrefix(shop, "http://"))
		case !strings.Contains(request.System, `"then"`):
			return signIn
		case !strings.Contains(request.User, "Ridge tent"):
			return fmt.Sprintf(`{"commands": ["open %s"], "then": "continue"}`, shop)
		}
		return `{"data": [{"name": "Ridge tent"}], "commands": ["expect visible testid=tent"], "then": "next"}`
	})
}

func TestExamplesRunOnTheDemoShop(t *testing.T) {
	t.Setenv("REEL_HOME", t.TempDir())
	shop := must(demo.Start())
	defer shop.Close()
	// An example that names another host gets no further than this.
	proxy := httptest.NewServer(http.NotFoundHandler())
	defer proxy.Close()
	model := modelFor(t, shop.URL)
	onTheShop := strings.NewReplacer("https://shop.example", shop.URL, "shop.example", shop.URL)

	var running sync.WaitGroup // They mostly wait, so all go at once.
	for _, p := range pages() {
		var code string
		for _, b := range p.blocks {
			if b.isShell() && b.claim == "tested" {
				code += b.code
			}
		}
		if code == "" {
			continue
		}
		running.Go(func() {
			t.Run(p.name, func(t *testing.T) {
				home := testkit.NewHome(t)
				write(home, "login.sh", signIn)
				write(home, "tests/blank.sh", "reel get url")
				write(home, "smoke.sh", "reel session")
				write(home, "home/scripts/smoke.sh", "reel session")
				bash := exec.Command("bash", "-xc", onTheShop.Replace(reader+before[p.name]+"\n"+code))
				bash.Dir = filepath.Dir(home.Dir)
				bash.Env = append(append(home.Env, model.Env()...), shop.Env(), "HTTP_PROXY="+proxy.URL,
					"PASSWORD=trail-mix-42", "SHOP_PASSWORD=trail-mix-42", "AGENT_BROWSER_DEFAULT_TIMEOUT=60000", "AGENT_BROWSER_TIMEOUT=180")
				if output, err := bash.CombinedOutput(); err != nil {
					t.Errorf("%v:\n%s", err, output)
				}
			})
		})
	}
	running.Wait()
}
