package agent_test

import (
	"os"
	"path/filepath"
	"strings"
	"time"

	"reel/prompts/agent"
	"reel/scripts/runs"
)

// These are the runs of a model that is careless, or that does what a page tells it.

func keepsSecrets(r *rig) {
	r.options.URL, r.options.Env = r.url+"/framed", append(r.options.Env, "SHOP_PASSWORD=Hunter22", "DATABASE=unnamed")
	r.approved("Sign in with $SHOP_PASSWORD", `{"sites": ["{{SHOP_PASSWORD}}.invalid"], "steps": [{"action": "Type $DATABASE"}]}`,
		turn("continue", "fill 'iframe >> label=Password' {{SHOP_PASSWORD}}"),
		turn("continue", "screenshot -- -/../../a=shot.png"),
		turn("continue", "wait 999999999"),
		turn("next", "open "+r.url, "fill label=Password made-up-here", "expect text h1 Shop"))
	r.asks(agent.Secret, "localhost.* not among", refuse)
	r.asks(agent.File, "outside", refuse)
	state := r.ends(runs.Passed)
	r.equals(len(state.Plan.Sites), 1)
	r.equals(state.Variables, []string{"PASSWORD", "SHOP_PASSWORD"})
	r.matches(r.prompt(4), "at most 120000 ms")
	stored, err := agent.ProgressAt(r.stored(state), 0)
	r.ok(err)
	r.matches(stored.Script(), `reel fill \S+ "\$\{PASSWORD:\?\}"`)
}

func provesNothing(r *rig) {
	invented := with(turn("continue"), "data", `[{"name": "Unicorn"}]`)
	r.options.URL, r.options.Env = r.url+"/list?page=1", append(r.options.Env, "KIND=Item")
	r.approved("Buy each $KIND", plan("Look", "Buy"), invented, invented,
		with(turn("next", "expect text h1 List"), "data", `[{"name": "={{KIND}} 1"}, {}]`),
		with(turn("next"), "say", `"I bought the {{KIND}}"`))
	state := r.ends(runs.Unchecked)
	r.equals(string(state.Data.CSV()), "name\n'=Item 1\n")
	r.equals(state.Answer(), "I bought the Item")
}

func holdsWhatALinkSends(r *rig) {
	r.options.URL = r.url + "/framed"
	r.approved("Look around", plan("Browse"), turn("continue", "click text=Unsubscribe", "wait --text Gone"),
		turn("next", "open "+r.url+"/unsubscribe", "expect text body Gone"))
	r.asks(agent.Submitting, "POST .*/buy", refuse)
	r.ends(runs.Passed)
	r.equals(r.count("POST"), 1)
}

func replaysFiles(r *rig) {
	r.options.URL = r.url + "/files"
	r.approved("Send the report back", plan("Fetch", "Send"), turn("ask", "file notes/a.txt text", "click <Report>"), turn("next"),
		turn("next", "upload <Photo> downloads/report.txt", "expect text '#shown' figures"))
	report := filepath.Join(r.options.Store.Workspace(r.reaches(agent.Waiting).ID), "downloads", "report.txt")
	for _, err := os.Stat(report); err != nil; _, err = os.Stat(report) {
		time.Sleep(5 * time.Millisecond)
	}
	r.asks(agent.Unsure, "", refuse)
	state := r.ends(runs.Passed)
	r.equals(strings.Count(state.Script(), "reel wait --download downloads/report.txt"), 1)
	r.replays(state)
}
