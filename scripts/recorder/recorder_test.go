package recorder_test

import (
	"os/exec"
	"strings"
	"testing"

	"reel/browser/live"
	"reel/scripts/recorder"
)

// written applies each edit as the editor does.
func written(t *testing.T, steps ...live.Step) (text string) {
	t.Helper()
	var r recorder.Recorder
	for _, step := range steps {
		edit := r.Add(step)
		kept, found := strings.CutSuffix(text, edit.Remove)
		if !found {
			t.Fatalf("%q does not end with %q", text, edit.Remove)
		}
		text = kept + edit.Insert
	}
	return text
}

func step(kind live.StepKind, id, target string, values ...string) live.Step {
	return live.Step{Kind: kind, ID: id, Element: target, Target: target, Values: values}
}

func TestBashKeepsPageTextAsText(t *testing.T) {
	for _, text := range []string{"$(exit 1) `exit 1` $HOME", `it's "so" \`, "a\nreel close\r", "*", "~", "#", "!!", "\x1b[2J\u202e", "{a,b}", ""} {
		script := `reel() { printf '%s|' "$@"; }; ` + written(t, step(live.Fill, "1", "text="+text, text))
		got, err := exec.Command("bash", "-c", script).Output()
		if want := "fill|text=" + text + "|" + text + "|"; err != nil || string(got) != want {
			t.Errorf("%s gave %q, %v; want %q", script, got, err, want)
		}
	}
}

func TestAnExpectedAddressLeavesOutWhatWillDiffer(t *testing.T) {
	const site = "http://127.0.0.1:8080"
	for _, c := range []struct{ before, address, want string }{
		{"/", "/orders/17/edit?token=abc", "'*/orders/*/edit?*'"},
		{"/", "/t/0b9e1c2a-77aa-4b1e-9c3d-2f6a8e5d4c10", "'*/t/*'"},
		{"/orders/17", "/orders/18", "'*/orders/18'"},
		{"/list?page=1", "/list?page=2&at=1798945200", "'*/list?page=2&at=*'"},
		{"/app", "/app#/users/4?tab=1", "'*/app#/users/*?*'"},
		{"/login", "/", site + "/"},
	} {
		got := written(t, step(live.Click, "1", "a"), step(live.Arrived, "", "", site+c.address, site+c.before))
		if want := "reel click a\nreel expect url " + c.want + "\n"; got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func TestLaterStepsTidyEarlierLines(t *testing.T) {
	password := func(number string) string { return live.PasswordMark + number + live.PasswordMark }
	fresh := step(live.Click, "2", "b")
	fresh.Fresh = true
	for want, steps := range map[string][]live.Step{
		"open b":          {step(live.Began, "", "", "a"), step(live.Command, "1", "", "open", "b")},
		"open a":          {step(live.Began, "", "", "a"), step(live.Command, "1", "", "open", "b"), step(live.Void, "1", "")},
		"click a;click b": {step(live.Click, "1", "a"), step(live.Fetched, "", ""), fresh},
		"click a":         {step(live.Click, "1", "a"), step(live.Fetched, "", ""), step(live.Polled, "", "")},
		"fill a x;wait 900;wait --load networkidle": {step(live.Fill, "1", "a", "x"), {Kind: live.Fetched, Pause: 810}},
		"focus b;press Enter":                       {step(live.Leave, "1", "a", "Tab"), step(live.Press, "2", "b", "Enter")},
		"click a;dialog accept;wait --download downloads/x.sh": {
			step(live.Click, "1", "a"), step(live.Answer, "2", "", "dialog", "accept"), step(live.Downloaded, "", "", "../x.sh"),
		},
		`fill old "${PASSWORD:?}";fill new "${NEW_PASSWORD:?}";fill again "${NEW_PASSWORD:?}"`: {
			step(live.Fill, "1", "old", password("0")), step(live.Fill, "2", "new", password("1")),
			step(live.Fill, "3", "again", password("2")), step(live.Fill, "3", "again", password("1")),
		},
	} {
		if got := written(t, steps...); got != "reel "+strings.ReplaceAll(want, ";", "\nreel ")+"\n" {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}
