package cli_test

import (
	"encoding/json"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"reel/browser/testkit"
)

func TestMain(m *testing.M) { testkit.Main(m) }

func write(t *testing.T, path, text string) {
	t.Helper()
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(path, []byte(text), 0o700); err != nil {
		t.Fatal(err)
	}
}

// fails runs a command that must fail, and say what each pattern matches.
func fails(t *testing.T, cmd *exec.Cmd, patterns ...string) {
	t.Helper()
	output, err := cmd.CombinedOutput()
	for _, pattern := range patterns {
		if err == nil || !regexp.MustCompile("(?s)"+pattern).Match(output) {
			t.Errorf("%v: want a failure with %q, got %v:\n%s", cmd.Args[1:], pattern, err, output)
		}
	}
}

func TestDoctorPassesASoundInstallation(t *testing.T) {
	t.Parallel()
	endpoint := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		_, _ = io.WriteString(w, `{"data":[{"id":"small"}]}`)
	}))
	defer endpoint.Close()
	home := testkit.NewHome(t)
	home.Env = append(home.Env, "BROWSER_MODEL=small", "OPENAI_BASE_URL="+endpoint.URL)
	output := home.Run(t, "doctor")
	sandbox := "✓ browser .*sandbox"
	if os.Geteuid() == 0 {
		sandbox = "⚠ browser .*sandbox is off.*root"
	}
	for _, want := range []string{`✓ browser .* starts: \w+/\d+`, sandbox, "✓ bash", "✓ path", "✓ link", "✓ model .*lists small", "Problems: 0"} {
		if !regexp.MustCompile(want).MatchString(output) {
			t.Errorf("no %q in:\n%s", want, output)
		}
	}
}

func TestDoctorNamesEachProblemAndItsCure(t *testing.T) {
	t.Parallel()
	home := testkit.NewHome(t)
	root := filepath.Dir(home.Dir)
	write(t, filepath.Join(root, "agent-browser.json"), "{\n\"headed\": false,\n}")
	write(t, filepath.Join(home.Dir, "config.json"), `{"context": "8000"}`)
	write(t, filepath.Join(root, "chrome"), "#!/bin/sh\necho 'FATAL: No usable sandbox! Update your kernel' >&2")
	if err := os.Chmod(home.Dir, 0o755); err != nil {
		t.Fatal(err)
	}
	home.Env = append(home.Env, "AGENT_BROWSER_EXECUTABLE_PATH="+filepath.Join(root, "chrome"), "PATH="+root)
	const sandbox = "set up its sandbox: .*To keep the sandbox, .*--no-sandbox"
	fails(t, home.Command("doctor"), "✗ settings .*agent-browser.json.*line 3", "⚠ home .*chmod 700", sandbox,
		"✗ bash", "- ffmpeg", "⚠ path", "reel link", "✗ model .*context must be a whole number", "Problems: 4")

	output, _ := home.Command("doctor", "--fix", "--quick", "--offline", "--json").Output()
	var report struct {
		Summary struct{ Fail int }
		Fixed   []string
	}
	if info, _ := os.Stat(home.Dir); json.Unmarshal(output, &report) != nil || len(report.Fixed) != 1 || report.Summary.Fail != 3 || info.Mode().Perm() != 0o700 {
		t.Errorf("after --fix the home has mode %v, and the report is %s", info.Mode(), output)
	}
	write(t, filepath.Join(root, "agent-browser.json"), "{}")
	fails(t, home.Command("open", "about:blank"), sandbox)
	fails(t, home.Command("doctor", "--quick", "--action-policy", "rules.json", "--state", "login.json"), "✗ settings .*rules.json.*login.json")
}

func TestLinkSparesOtherPrograms(t *testing.T) {
	t.Parallel()
	home, dir := testkit.NewHome(t), t.TempDir()
	link := filepath.Join(dir, "agent-browser")
	home.Run(t, "link", dir)
	home.Run(t, "link", dir)
	if version, err := exec.Command(link, "--version").Output(); err != nil || !strings.HasPrefix(string(version), "reel ") {
		t.Errorf("the link printed %q, %v", version, err)
	}
	home.Run(t, "link", "--remove", dir)
	if err := os.Symlink("/bin/sh", link); err != nil {
		t.Fatal(err)
	}
	fails(t, home.Command("link", dir), "stays as it is")
	fails(t, home.Command("link", "--remove", dir), "stays as it is")
	if target, _ := os.Readlink(link); target != "/bin/sh" {
		t.Errorf("the other program's link leads to %q", target)
	}
}

func TestBashCompletesFromTheTable(t *testing.T) {
	t.Parallel()
	home := testkit.NewHome(t)
	home.Env = append(home.Env, "AGENT_BROWSER_JSON=1", "AGENT_BROWSER_COLOR_SCHEME=wrong")
	for line, want := range map[string]string{
		"reel snaps":                        "snapshot",
		"A=b reel --session 'a-b' get ti":   "title",
		"reel completion ":                  "bash zsh fish",
		"reel doctor --of":                  "--offline",
		"reel open a:1 --color-scheme ":     "dark light no-preference",
		"reel open a:1 --color-scheme=l":    "light",
		"reel daem":                         "",
		"reel --session ":                   "",
		"reel fill 'role=textbox[name=\"sn": "",
	} {
		bash := exec.Command("bash", "-c", `eval "$(reel completion bash)"; COMP_LINE=$1 COMP_POINT=${#1}; _reel; printf %s "${COMPREPLY[*]}"`, "bash", line)
		bash.Env = home.Env
		if got, err := bash.CombinedOutput(); err != nil || string(got) != want {
			t.Errorf("%q gave %q, %v; want %q", line, got, err, want)
		}
	}
}
