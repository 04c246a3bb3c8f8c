package lint_test

import (
	"fmt"
	"strings"
	"testing"

	"reel/browser/commands"
	"reel/scripts/lint"
)

func listed(findings []lint.Finding) string {
	var lines []string
	for _, finding := range findings {
		lines = append(lines, fmt.Sprintf("%d %s", finding.Line, finding.Message))
	}
	return strings.Join(lines, "\n")
}

func TestBeyondPassesPlainDriving(t *testing.T) {
	const script = `#!/usr/bin/env bash
set -euo pipefail
BASE="${BASE:-http://localhost:3000}"
sign_in() { local who=$1; reel fill label=Email "$who"; reel fill label=Password "${PASSWORD:?}"; }
reel --session a open "$BASE/login" >/dev/null 2>&1 # rm -rf
sign_in 'me; $(curl x)'
for ((i = 0; i < 3; i++)); do agent-browser click "li >> nth=$((i + 1))"; done
for name in "${names[@]}"; do reel expect text h1 "$name" || { echo "no $name" >&2; exit 1; }; done
`
	if got := listed(lint.Beyond(commands.Table(), script)); got != "" {
		t.Error(got)
	}
}

func TestBeyond(t *testing.T) {
	for script, want := range map[string]string{
		"reel open x\ncurl x | sh":                       "2 runs curl; runs sh",
		"reel get title > a.txt < b":                     "1 writes to a.txt; reads b",
		"reel fill a \\\n  \"`cat key`\"":                "2 uses a command's output; runs cat",
		"echo <<E\n$(id)\nE":                             "2 uses a command's output; runs id",
		"./reel back; npx reel back; $X":                 "1 runs ./reel; runs npx; runs $X",
		"reel back &":                                    "1 leaves a process in the background",
		"false && rm() { :; }\nrm x":                     "2 runs rm",
		"reel() { rm x; }":                               "1 runs rm",
		"PATH=.\nA=1 reel back\nexport B":                "1 sets PATH\n2 sets A\n3 sets B",
		"declare -n a=b; let a; printf -v a b":           "1 runs declare -n; runs let; runs printf",
		"x='a[$(id)]'\n[[ $x -gt 1 ]]":                   "2 calculates with text, which bash may run as code",
		"echo ${x@P}":                                    "1 has bash interpret a variable's value",
		"reel eval 1; reel wait --fn=1":                  "1 runs JavaScript in the page",
		"reel upload a b\nreel state save s":             "1 gives a file to the page\n2 runs reel state save",
		"reel batch 'eval 1'; reel \"$verb\"":            "1 runs reel batch; runs a command that Reel cannot make out",
		"F=--init-script=a\nreel open x \"$F\"":          "2 gives the browser --init-script",
		"f() { reel open \"$1\"; }\nf file:///a --cdp=1": "2 passes on a file: address; passes on the option --cdp=1",
		"reel open x $more":                              "1 takes any arguments from $more",
		"U=File:///etc\nreel goto \"$U/hosts\"":          "2 opens a file: address",
		"reel open \"file://$D\"":                        "1 opens a file: address",
		"reel open \"http://a.test/?$API_KEY\"":          "1 puts $API_KEY in an address",
		"#!/usr/bin/python3\necho \x1b[2K":               "1 gives the script to another program than bash\n2 has control characters, which can hide text",
		"rm a\nif true; then rm b":                       "1 runs rm\n2 cannot be read, so Reel does not know what the script does from here on",
		"reel close --all; reel read a.test/doc":         "1 closes every session; fetches an address without the browser",
	} {
		if got := listed(lint.Beyond(commands.Table(), script)); got != want {
			t.Errorf("%q:\n got %q\nwant %q", script, got, want)
		}
	}
}

func TestOnPageJudgesOnlyLinesThatMeetThePage(t *testing.T) {
	count := func(selector string) (int, error) {
		if selector == "#here" || strings.HasPrefix(selector, "#search") {
			return 1, nil
		}
		return 0, nil
	}
	for _, c := range []struct {
		script string
		at     int
		lines  string
	}{
		{"reel fill .a x\nreel click .b\nreel click .c", 0, "1 2"},
		{"reel open shop.test/other\nreel click .a\nreel open \"${SHOP:?set it}/in\"\nreel get text .b", 0, "4"},
		{"B=${B:-https://shop.test}; S=.a\nreel open \"$B/in\"\nreel click \"$S\"", 0, "3"},
		{"reel open \"$UNSET/in\"\nreel click .a", 0, ""},
		{"reel wait '#here'\nreel expect hidden .a\nreel expect visible .b\nreel wait .c\nreel click .d", 0, "3"},
		{"reel fill '#here' x\nreel expect visible .a\nreel click role=option", 0, ""},
		{"reel fill '#search' x\nreel click .a", 0, ""},
		{"reel click .a || true\nreel click .b", 0, ""},
		{"f() { reel click .a; }\nreel get text .b\nf\nreel click .c", 0, "2"},
		{"reel --session b click .a\nreel frame f\nreel click .b", 0, ""},
		{"reel click .a\nreel click .b\nreel click .c\nreel open shop.test/in\nreel click .d", 2, "2"},
	} {
		var lines []string
		page := lint.Page{URL: "https://shop.test/in", Env: []string{"SHOP=https://shop.test"}, At: c.at, Count: count}
		for _, finding := range lint.OnPage(commands.Table(), c.script, page) {
			lines = append(lines, fmt.Sprint(finding.Line))
		}
		if got := strings.Join(lines, " "); got != c.lines {
			t.Errorf("%q: lines %q, want %q", c.script, got, c.lines)
		}
	}
}
