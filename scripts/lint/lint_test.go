package lint_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"reel/browser/commands"
	"reel/scripts/lint"
)

func TestCheck(t *testing.T) {
	for script, want := range map[string]string{
		"if true; then a\n":                                "1:1-2 `if` statement must end with `fi`",
		"echo é; reel clik a":                              "1:14-18 Unknown command: clik",
		"x=$(agent-browser get colour \"$a\")":             "1:23-29 Unknown subcommand: get colour",
		"reel click \"$a\" --force":                        "1:17-24 Unknown flag: --force",
		"reel fill \"$a\"":                                 "1:1-15 Missing arguments for: fill. Usage: reel fill <selector> <text>",
		"reel click #save":                                 "1:1-11 An unquoted # starts a comment; put the selector in quotes",
		"reel fill a \\ \n  b":                             "1:13-15 A space follows the backslash, so the command does not go on in the next line",
		"reel\u00a0back":                                   "1:1-10 A no-break space does not separate words; type a plain one",
		"reel fill a “b c”; echo '“' a\\ b":                "1:13-15 Curly quotes do not quote in bash; type straight ones",
		"reel open x\nreel click @e1":                      "2:12-15 @e1 is a ref, and no snapshot of this page comes before it",
		"reel snapshot\nreel open x\nreel get text @e2":    "3:15-18 @e2 is a ref, and no snapshot of this page comes before it",
		"f() { reel click @e1; }\nf\nreel snapshot -i\nf":  "1:18-21 @e1 is a ref, and no snapshot of this page comes before it",
		"if a; then reel snapshot; else reel hover e1; fi": "1:43-45 @e1 is a ref, and no snapshot of this page comes before it",

		"f() { reel click @e1; }\nlook() { S=$(reel snapshot -i \"$@\"); }\nlook; f": "",
		"reel snapshot; if a; then reel open x; exit; fi; reel click @e1":            "",
		". ./helpers.sh; reel open x; look; reel click @e1":                          "",
		"reel \"$verb\" a --name b; reel fill \"$@\"; reel scroll \"$way\" $more":    "",
		"reel fill a @e1; reel press \"$KEY\"; echo reel bogus; f() { f; }; f":       "",
	} {
		var got []string
		for _, p := range lint.Check(commands.Table(), script) {
			got = append(got, fmt.Sprintf("%d:%d-%d %s", p.Line, p.Column, p.End, p.Message))
		}
		if strings.Join(got, "\n") != want {
			t.Errorf("%q:\n got %q\nwant %q", script, got, want)
		}
	}
}

func TestSelectorAt(t *testing.T) {
	script := "reel wait 500\nreel --session a fill \\\n  \"label=E\"mail x\nreel click \"$it\"\nreel scroll -s .pane\nif"
	var got []string
	for line := range 6 {
		got = append(got, lint.SelectorAt(commands.Table(), script, line+1))
	}
	if want := []string{"", "label=Email", "label=Email", "", ".pane", ""}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestReplaceRefs(t *testing.T) {
	use := func(meaning string, args ...string) lint.Use {
		return lint.Use{Args: args, Meanings: map[string]string{args[1]: meaning}}
	}
	got := lint.ReplaceRefs(commands.Table(), `reel fill @e1 "$PASSWORD" # first
reel click @e2
reel click '@e2'
for i in 1 2; do reel hover @e3; done
reel check @e4
`, []lint.Use{
		use("label=Password", "fill", "@e1", "••••••"),
		use(`role=button[name="Next"]`, "click", "@e2"), use("text=It's $(done)", "click", "@e2"),
		use("text=a", "hover", "@e3"), use("text=b", "hover", "@e3"),
	})
	want := `reel fill 'label=Password' "$PASSWORD" # first
reel click 'role=button[name="Next"]'
reel click "text=It's \$(done)"
for i in 1 2; do reel hover @e3; done
reel check @e4
`
	left := []string{"Line 4: @e3 named more than one element in the last run.", "Line 5: @e4 was not used in the last run."}
	if got.Text != want || got.Count != 3 || !slices.Equal(got.Left, left) {
		t.Errorf("got %+v", got)
	}
}
