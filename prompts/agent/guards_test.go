package agent_test

import (
	"strings"

	"reel/browser/secret"
	"reel/prompts/agent"
	"reel/scripts/runs"
)

func keepsToGuards(r *rig) {
	r.options.URL = r.url
	r.options.Env = append(r.options.Env, "AGENT_BROWSER_CONFIRM_ACTIONS=fill", "AGENT_BROWSER_CONTENT_BOUNDARIES=1",
		"AGENT_BROWSER_MAX_OUTPUT=5", "AGENT_BROWSER_ALLOWED_DOMAINS=127.0.0.1")
	r.approved("Fill it in", plan("Fill"), turn("continue", "fill <Email> refused"), turn("continue", "expect value label=Email ''", "fill <Email> allowed"),
		turn("next", "expect value label=Email allowed"))
	r.asks(agent.Guard, "fill .* refused", refuse)
	r.asks(agent.Guard, "fill .* allowed", allow)
	r.ends(runs.Passed)
	r.equals(strings.Contains(r.prompt(3), "PAGE_CONTENT") || strings.Contains(r.prompt(3), "truncated"), false)
}

func hidesACookieThatHasJustBeenSet(r *rig) {
	r.options.URL = r.url + "/cookie"
	r.approved("Renew it", plan("Renew"), turn("next", "click button", "get text p", "click button", "get text p", "click button", "get text p", "expect visible p"))
	shown := describe(r.ends(runs.Passed))
	r.matches(shown, secret.Hidden)
	r.equals(strings.Contains(shown, "numbat"), false)
}
