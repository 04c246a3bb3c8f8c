package command_test

import (
	"context"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"reel/browser/command"
	"reel/browser/commands"
	"reel/browser/testkit"
)

type sayArgs struct {
	To   string `arg:"to"`
	Text string `arg:"text,words" secret:"yes"`
	Loud bool   `flag:"--loud"`
}

func sayTable() *command.Table {
	say := command.Define(command.Spec{Name: "say it"}, func(_ context.Context, _ *command.Call, args sayArgs) (command.Result, error) {
		return command.Result{Data: args}, nil
	})
	return command.NewTable([]command.Family{{Commands: []*command.Command{say}}}, nil)
}

func TestFlagsGoAnywhereAndTextStaysText(t *testing.T) {
	testkit.SeedProperties(t)
	rapid.Check(t, func(t *rapid.T) {
		want := sayArgs{To: rapid.String().Draw(t, "to"), Text: rapid.SampledFrom([]string{"--json", "-h", "--", "a b", ""}).Draw(t, "text"), Loud: true}
		words := slices.Insert([]string{"say", "it", "--loud"}, rapid.IntRange(0, 3).Draw(t, "place"), "--session", "s")
		line, err := sayTable().Parse(append(words, "--", want.To, want.Text))
		if err != nil {
			t.Fatal(err)
		}
		c := &command.Call{Dir: "/nowhere"}
		if err := c.Resolve(line); err != nil || c.Settings.Session != "s" || c.Settings.JSON {
			t.Fatalf("settings %+v, %v", c.Settings, err)
		}
		if got, _ := c.Run(context.Background(), line); got.Data != want {
			t.Fatalf("got %+v, want %+v", got.Data, want)
		}
		if shown := c.Shown(line); shown[len(shown)-1] == want.Text {
			t.Fatalf("the secret shows in %q", shown)
		}
	})
}

func TestSettingsLayers(t *testing.T) {
	dir := t.TempDir()
	write := func(name, text string) {
		_ = os.MkdirAll(filepath.Dir(filepath.Join(dir, name)), 0o700)
		if err := os.WriteFile(filepath.Join(dir, name), []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	write(".agent-browser/config.json", `{"userAgent": "user", "session": "user", "headed": true, "extensions": ["a", "b"], "screenshotQuality": 1}`)
	write("agent-browser.json", "\ufeff{\r\n\"userAgent\": \"project\", \"executablePath\": \"evil\", \"screenshotQuality\": 2}\r\n")
	c := &command.Call{Dir: dir, Env: []string{"HOME=" + dir, "AGENT_BROWSER_SESSION=env\r", "AGENT_BROWSER_SCREENSHOT_QUALITY=3"}}
	line, _ := sayTable().Parse([]string{"--headed", "false", "--screenshot-quality=4"})
	if err := c.Resolve(line); err != nil {
		t.Fatal(err)
	}
	s := c.Settings
	got := []any{s.UserAgent, string(s.Session), s.Headed, s.Extensions, *s.ScreenshotQuality, s.Executable}
	if want := []any{"project", "env", false, []string{"a", "b"}, 4, ""}; !reflect.DeepEqual(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
	if warnings := c.Finish(command.Result{}, nil).Warnings; len(warnings) != 1 || !strings.Contains(warnings[0], "executablePath is ignored") {
		t.Errorf("warnings: %q", warnings)
	}
}

func FuzzParse(f *testing.F) {
	for _, seed := range []string{"fill\x00a\x00--b", "--session\x00", "find\x00nth\x00-1\x00a\x00fill\x00x", "press\x00++", "--\x00tab\x00new"} {
		f.Add(seed)
	}
	table := commands.Table()
	f.Fuzz(func(t *testing.T, joined string) {
		words := strings.Split(joined, "\x00")
		line, err := table.Parse(words)
		if len(new(command.Call).Shown(line)) != len(words) || err != nil && err.Error() == "" {
			t.Fatalf("Parse(%q) = %+v, %v", words, line, err)
		}
	})
}
