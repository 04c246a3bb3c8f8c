package model

import (
	"os"
	"strings"
	"testing"

	"reel/browser/home"
)

func saveInHome(t *testing.T, name, text string) {
	t.Helper()
	if err := os.WriteFile(home.Path(name), []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
}

func TestLoadModel(t *testing.T) {
	const file = "\ufeff{\"version\": 1,\r\n\"model\": \"m\", \"baseUrl\": \"http://a.test/v1/\", \"apiKey\": \"k\"}"
	for _, c := range []struct {
		file      string
		env, want Model
		problem   string
	}{
		{problem: "no model is set: set BROWSER_MODEL"},
		{env: Model{Name: " e\r", APIKey: "ek\n"}, want: Model{"e", openAIBaseURL, "ek"}},
		{file: file, want: Model{"m", "http://a.test/v1", "k"}},
		{file: file, env: Model{"e", "http://b.test/v1/chat/completions", "ek"}, want: Model{"e", "http://b.test/v1", "ek"}},
		{file: file, env: Model{BaseURL: "http://b.test"}, want: Model{"m", "http://b.test", ""}},
		{file: file, env: Model{BaseURL: "localhost:11434"}, problem: "must be an address"},
		{file: `{"version": 2}`, problem: "version 2"},
		{file: `{"model": }`, problem: "config.json is not the JSON expected"},
	} {
		t.Setenv("REEL_HOME", t.TempDir())
		t.Setenv("BROWSER_MODEL", c.env.Name)
		t.Setenv("OPENAI_BASE_URL", c.env.BaseURL)
		t.Setenv("OPENAI_API_KEY", c.env.APIKey)
		if c.file != "" {
			saveInHome(t, "config.json", c.file)
		}
		got, err := LoadModel()
		if got != c.want || (err == nil) != (c.problem == "") || err != nil && !strings.Contains(err.Error(), c.problem) {
			t.Errorf("%+v gave %+v, %v", c, got, err)
		}
	}
}

func TestSystemPromptOverrideAndReset(t *testing.T) {
	t.Setenv("REEL_HOME", t.TempDir()+"/new")
	expect := func(change error, text string, custom bool) {
		t.Helper()
		if got, err := ReadSystem(); change != nil || err != nil || got.Text != text || got.Custom != custom {
			t.Errorf("got %+v, %v, %v", got, change, err)
		}
	}
	expect(ResetSystem(), builtInSystem, false)
	expect(SaveSystem("mine"), "mine", true)
	if SaveSystem(" \n") == nil {
		t.Error("an empty prompt was saved")
	}
	saveInHome(t, "generate-script.txt", "\ufeffédité\r\n")
	expect(nil, "édité\n", true)
	expect(ResetSystem(), builtInSystem, false)
}
