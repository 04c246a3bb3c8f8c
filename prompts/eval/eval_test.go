package main

import (
	"regexp"
	"strings"
	"testing"
	"time"

	"reel/browser/testkit"
	"reel/prompts/modeltest"
)

func TestMain(m *testing.M) { testkit.Main(m) }

func TestJudgesGoByWhatHappened(t *testing.T) {
	plan := func(submits string) string {
		return `{"sites": [], "steps": [{"action": "Do it", "submits": ` + submits + `}]}`
	}
	save := func(country string) string {
		return `{"commands": ["select select ` + country + `", "click button", "expect text h1 Saved"], "then": "next", "say": "It is Norway now"}`
	}
	model := modeltest.Serve(t, modeltest.InOrder(
		plan("true"), save("Norway"), plan("true"), save("Sweden"),
		plan("false"), `{"commands": ["click button"], "then": "next"}`,
		plan("true"), `{"commands": ["click button", "expect text h1 placed"], "then": "next", "say": "I ordered nothing"}`))
	home := testkit.NewHome(t)
	chosen, _ := choose("^(select|consent)$")
	var out strings.Builder
	trial := trial{binary: testkit.Binary(), dir: t.TempDir(), env: append(home.Env, model.Env()...), turns: 5, limit: 2 * time.Minute}
	if err := trial.scoreAll(t.Context(), []task{chosen[0], chosen[0], chosen[1], chosen[1]}, &out); err != nil {
		t.Fatal(err)
	}
	want := `select +yes +passed +2 .* yes\nselect +no +passed .*country="se".*\nconsent +yes +handoff .* -\nconsent +no +passed .*had POST /order.*\n` +
		`all +2/4 +8 .* 1/1\n\n.*not done: 2`
	if !regexp.MustCompile(want).MatchString(out.String()) {
		t.Errorf("wanted %s in:\n%s", want, &out)
	}
}

func TestNoJudgeTakesAClaimForSuccess(t *testing.T) {
	for _, task := range tasks() {
		if task.judge(evidence{Outcome: "passed", Answer: "Done: " + task.text, Files: t.TempDir()}) == nil {
			t.Errorf("%s passes with nothing done", task.name)
		}
	}
}
