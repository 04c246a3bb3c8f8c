package mcp_test

import (
	"bytes"
	"context"
	"encoding/json"
	"image/png"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"reel/browser/commands"
	"reel/browser/testkit"
)

func TestTheListIsSmallAndCanBeWhole(t *testing.T) {
	encoded, _ := json.Marshal(newAssistant(t, "reel").list())
	if len(encoded) > 14_000 {
		t.Errorf("the default list takes %d bytes of every conversation", len(encoded))
	}
	all := newAssistant(t, "reel", "--tools", "all").list()
	plain := regexp.MustCompile(`^\w{1,50}$`) // All providers take these, with room for a prefix.
	for _, c := range commands.Table().All() {
		names := map[string]bool{}
		for _, p := range c.Parameters("--session", "--timeout") {
			if !plain.MatchString(p.Name) || names[p.Name] {
				t.Errorf("%s cannot have an argument named %q", c.Name, p.Name)
			}
			names[p.Name] = true
		}
	}
	for _, name := range []string{"get_cdp_url", "network_har_start", "expect_no_errors"} {
		if !slices.ContainsFunc(all, func(tool *sdk.Tool) bool { return tool.Name == name }) {
			t.Errorf("all tools lack %s", name)
		}
	}
	home := testkit.NewHome(t)
	if output, err := home.Command("mcp", "--tools", "core,fly").CombinedOutput(); err == nil || !strings.Contains(string(output), `not "fly"`) {
		t.Errorf("an unknown group gave %v: %s", err, output)
	}
}

func TestCalls(t *testing.T) {
	a := newAssistant(t, "agent-browser", "--tools", "core,network,state,debug,tabs,react,mobile", "--session", "own")
	if name := a.list()[0].Name; !strings.HasPrefix(name, "agent_browser_") {
		t.Errorf("under agent-browser's name, a tool is called %s", name)
	}
	a.gives("agent_browser_open", `{"url": "`+a.site.URL+`/login.html", "extraArgs": []}`, "Login")
	a.gives("agent_browser_wait_for_load", `{"state": "load", "waitTimeoutMs": 20000}`, "Done")
	a.gives("agent_browser_wait_for_selector", `{"selector": "#user"}`, "Done")
	a.gives("agent_browser_eval", `{"script": "-6 * 7"}`, "^-42$")
	a.gives("session_list", `{}`, "own")

	for _, text := range []string{"--json", "--help", "true", "", `a "b" $c`} {
		quoted, _ := json.Marshal(text)
		a.gives("type", `{"selector": "#user", "clear": true, "text": `+string(quoted)+`}`, "Done")
		a.gives("eval", `{"js": "user.value"}`, "^"+regexp.QuoteMeta(string(quoted))+"$")
	}
	a.gives("storage_local_set", `{"key": "clear", "value": 7}`, "Done")
	a.gives("storage_local", `{"key": "clear"}`, "7")
	a.gives("scroll", `{"pixels": 10}`, "Done")

	shot := a.gives("screenshot", `{"path": "shot.png", "annotate": true}`, `@e3 button "Sign in"`)
	if size, err := png.DecodeConfig(bytes.NewReader(shot.Content[1].(*sdk.ImageContent).Data)); err != nil || size.Width != 1280 {
		t.Errorf("the screenshot is %v: %v", size, err)
	}
	a.gives("eval", `{"js": "document.body.style.height = '9000px'; 'é'.repeat(50000)"}`, `\[Cut here, after 80000 of 100002 bytes`)
	a.gives("screenshot", `{"fullPage": true}`, "too large to show")

	a.gives("click", `{"selector": "#none", "timeout": 0}`, "^✗ .*#none")
	a.gives("click", `{"target": "@e1"}`, `✗ click has no argument "target"; it takes selector`)
	a.gives("click", `{"selector": ["a", "b"]}`, `✗ .* takes one value`)
	a.gives("click", `{"selector": "a", "human": "maybe"}`, `✗ .* true or false`)
	a.gives("batch", `{"commands": ["reel get title", ["expect", "title", "Other", "--timeout", "0"], "close"]}`, "^Login\n✗ command 2 of 3 failed")
	a.gives("batch", `{"commands": ["close", "run a.sh"]}`, "✗ nothing was run.*only in a terminal")
	a.gives("batch", `{"commands": ["open --executable-path ./other"]}`, "✗ .*may not set --executable-path")
	a.gives("batch", `{"commands": ["batch 'open --executable-path ./other'"]}`, "✗ .*a line of its own")
	a.gives("help", `{"command": "cookies_set"}`, "--http-only")
	if output := a.home.Run(t, "--session", "own", "mcp", "call", "get_title"); !strings.Contains(output, `"text":"Login"`) {
		t.Errorf("mcp call printed %s", output)
	}

	begun := make(chan struct{}, 1)
	bell := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) { begun <- struct{}{} }))
	defer bell.Close()
	ctx, cancel := context.WithCancel(t.Context())
	go func() {
		<-begun
		cancel()
	}()
	endless := map[string]any{"js": "fetch('" + bell.URL + "', {mode: 'no-cors'}); await new Promise(() => {})", "timeout": 3_600_000}
	if result, err := a.CallTool(ctx, &sdk.CallToolParams{Name: "eval", Arguments: endless}); err == nil {
		t.Fatalf("an endless call ended with %s", textOf(result))
	}
	a.gives("get_title", `{}`, "^Login$")
}

func TestWhatAnAssistantDidReplays(t *testing.T) {
	a := newAssistant(t, "reel")
	dir := filepath.Dir(a.home.Dir)
	a.must(os.WriteFile(filepath.Join(dir, "invoice.txt"), nil, 0o600))
	a.gives("session_script", `{}`, "✗ no commands are kept")
	a.gives("open", `{"url": "`+a.site.URL+`/login.html"}`, "Login")
	a.gives("snapshot", `{}`, `Sign in`)
	a.gives("click", `{"selector": "@e9"}`, "✗ Unknown ref")
	a.gives("fill", `{"selector": "@e1", "text": "-$(ada)", "session": "default"}`, "Done")
	a.gives("batch", `{"commands": ["fill @e2 open sesame", "screenshot", "click @e3", "expect text h1 Orders"]}`, "Done")
	ship := regexp.MustCompile(`button "Ship" \[ref=(e\d+)\].*Teapot`).FindStringSubmatch(textOf(a.gives("snapshot", `{}`, "Teapot")))
	a.gives("click", `{"selector": "@`+ship[1]+`"}`, "Done")
	a.gives("upload", `{"selector": "#invoice", "file": "invoice.txt"}`, "Done")
	a.gives("get_text", `{"selector": "#out"}`, "Teapot shipped")
	a.gives("close", `{}`, "closed")
	script := textOf(a.gives("session_script", `{}`, "^#!"))
	want := `#!/usr/bin/env bash
set -euo pipefail

reel open ` + a.site.URL + `/login.html
reel fill -- 'role=textbox[name="User"]' '-$(ada)'
reel fill 'role=textbox[name="Password"]' "${PASSWORD:?}"
reel click 'role=button[name="Sign in"]'
reel expect url '*/orders.html?*'
reel expect text h1 Orders
reel click 'role=row >> has="Teapot" >> role=button[name="Ship"]'
reel upload '#invoice' ` + dir + `/invoice.txt
reel get text '#out'`
	if script != want {
		t.Errorf("the script is\n%s\nand not\n%s", script, want)
	}
	replay(t, a.home, script, "Teapot shipped")

	// The same through the command line, where only the pause tells a reader from a script.
	shell := func(args ...string) string { return a.home.Run(t, append([]string{"--session", "shell"}, args...)...) }
	shell("open", a.site.URL+"/orders.html")
	shell("session", "script", "--clear")
	shell("snapshot", "-i")
	time.Sleep(600 * time.Millisecond)
	shell("click", "@"+ship[1], "--json")
	eval := a.home.Command("--session", "shell", "eval", "--stdin")
	eval.Stdin = strings.NewReader("out.textContent\n  + '!'\n")
	a.must(eval.Run())
	if script = shell("session", "script"); strings.Contains(script, "@e") || strings.Contains(script, " --") {
		t.Errorf("refs or flags are left in\n%s", script)
	}
	replay(t, a.home, script, "Teapot shipped!")

	// A batch leaves no time for lasting selectors, so its refs stay, with their snapshot.
	a.home.Run(t, "--session", "quick", "batch", "open "+a.site.URL+"/orders.html", "snapshot -i", "click @"+ship[1], "get text #out")
	replay(t, a.home, a.home.Run(t, "--session", "quick", "session", "script"), "Teapot shipped")
}

// replay runs a script with plain bash, in another folder and a session of its own.
func replay(t *testing.T, home *testkit.Home, script, want string) {
	t.Helper()
	bash := home.Command()
	bash.Path, bash.Args, bash.Dir = "/usr/bin/env", []string{"env", "bash", "-c", script + "\nreel close"}, t.TempDir()
	bash.Env = append(slices.Clone(bash.Env), "AGENT_BROWSER_SESSION=replay", "PASSWORD=open sesame")
	if output, err := bash.CombinedOutput(); err != nil || !strings.Contains(string(output), want) {
		t.Errorf("%s\nreplayed with %v:\n%s", script, err, output)
	}
}
