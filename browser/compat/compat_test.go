//go:build compat

// Package compat_test sends the same command lines to Reel and to agent-browser. `make compat` runs it.
package compat_test

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"reel/browser/testkit"
)

func TestMain(m *testing.M) { testkit.Main(m) }

const pageState = `eval 'JSON.stringify([location.href, document.title, localStorage.length,
	[...document.querySelectorAll("input,select,textarea")].map(e => [e.value, e.checked])])'`

// observation maps an aspect (exit, text, fields or state) to what one binary showed of it.
type observation map[string]string

// Each line of lines.txt is a command. After " ## " come the aspects known to differ; docs/compatibility.md says why.
func TestSameAsAgentBrowser(t *testing.T) {
	listing, err := os.ReadFile("testdata/lines.txt")
	if err != nil {
		t.Fatal(err)
	}
	lines := strings.Split(strings.TrimSpace(string(listing)), "\n")
	var ours, theirs []observation
	var both sync.WaitGroup
	both.Go(func() { ours = observe(t, testkit.Binary(), lines) })
	both.Go(func() { theirs = observe(t, os.Getenv("AGENT_BROWSER"), lines) })
	both.Wait()
	for i, line := range lines {
		command, known, _ := strings.Cut(line, " ## ")
		for _, aspect := range []string{"exit", "text", "fields", "state"} {
			if ours[i][aspect] != theirs[i][aspect] && !strings.Contains(known, aspect) {
				t.Errorf("line %d, %s: %s\n ours:   %.240q\n theirs: %.240q", i+1, aspect, command, ours[i][aspect], theirs[i][aspect])
			}
		}
	}
}

// observe runs all lines twice, for the text and for the JSON.
func observe(t *testing.T, binary string, lines []string) []observation {
	seen := make([]observation, len(lines))
	plain, structured := runner(t, binary), runner(t, binary)
	for i, line := range lines {
		command, _, _ := strings.Cut(line, " ## ")
		text, exit := plain(command)
		seen[i] = observation{"text": text, "exit": fmt.Sprint(exit)}
		if !strings.HasPrefix(command, "close") && !strings.HasPrefix(command, "session") { // Asking would start a browser.
			seen[i]["state"], _ = plain(pageState)
		}
		answer, _ := structured("--json " + command)
		seen[i]["fields"] = fieldsOf(answer)
	}
	return seen
}

func fieldsOf(answer string) string {
	var envelope struct{ Data map[string]any }
	_ = json.Unmarshal([]byte(answer), &envelope)
	delete(envelope.Data, "lifecycle") // agent-browser's account of its own daemon
	return strings.Join(slices.Sorted(maps.Keys(envelope.Data)), " ")
}

// runner gives a binary a home and a site of its own, and hides their names in what it prints.
func runner(t *testing.T, binary string) func(line string) (output string, exit int) {
	pages, _ := filepath.Abs("testdata")
	site, home := testkit.NewSite(pages), testkit.NewHome(t)
	t.Cleanup(site.Close)
	work := filepath.Dir(home.Dir)
	browser, _ := exec.LookPath("chromium")
	env := append(slices.Clone(home.Env), "SITE="+site.URL, "WORK="+work, "PAGES="+pages, "AGENT_BROWSER_NO_VERSION_CHECK=1",
		"AGENT_BROWSER_EXECUTABLE_PATH="+cmp.Or(os.Getenv("AGENT_BROWSER_EXECUTABLE_PATH"), browser),
		"AGENT_BROWSER_ARGS=--no-sandbox,"+strings.Join(testkit.QuietFlags, ","))
	names, ids := strings.NewReplacer(site.URL, "$SITE", work, "$WORK"), regexp.MustCompile(`[0-9A-F]{32}`)
	run := func(line string) (string, int) {
		ctx, cancel := context.WithTimeout(context.Background(), time.Minute)
		defer cancel()
		cmd := exec.CommandContext(ctx, "sh", "-c", `exec "$0" `+line, binary)
		cmd.Env, cmd.Dir, cmd.WaitDelay = env, work, time.Second
		output, _ := cmd.Output()
		return ids.ReplaceAllString(names.Replace(string(output)), "ID"), cmd.ProcessState.ExitCode()
	}
	t.Cleanup(func() { run("close --all") })
	return run
}
