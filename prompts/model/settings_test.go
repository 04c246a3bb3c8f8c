package model

import (
	"encoding/json"
	"fmt"
	"net/http"
	"os"
	"slices"
	"strings"
	"testing"
)

// startWith gives a test a new home with this config.json, if any, and only these variables.
func startWith(t *testing.T, file string, variables ...string) {
	t.Helper()
	t.Setenv("REEL_HOME", t.TempDir())
	for _, name := range []string{modelVariable, addressVariable, contextVariable, imagesVariable} {
		t.Setenv(name, "")
	}
	for _, preset := range presets {
		if preset.KeyVariable != "" {
			t.Setenv(preset.KeyVariable, "")
		}
	}
	for _, pair := range variables {
		name, value, _ := strings.Cut(pair, "=")
		t.Setenv(name, value)
	}
	if file == "" {
		return
	}
	if err := os.WriteFile(configPath(), []byte(file), 0o644); err != nil {
		t.Fatal(err)
	}
}

// inForce is the name, address, key and context that are set, found without a request.
func inForce() string {
	c, err := current()
	if err != nil {
		return err.Error()
	}
	m := c.endpoint()
	return fmt.Sprintf("%s %s key=%s %d", m.Name, m.BaseURL, m.APIKey, c.Context)
}

func TestSettingsAndWhereKeysGo(t *testing.T) {
	const file = "\ufeff{\"version\": 1,\r\n\"model\": \"m\", \"baseUrl\": \"http://a.test/v1/\", \"apiKey\": \"k\", \"context\": 4000}"
	const groq = `{"model": "m", "baseUrl": "https://api.groq.com/openai/v1"}`
	for _, c := range []struct{ file, variables, want string }{
		{"", "", "no model is set: choose one"},
		{"", "BROWSER_MODEL=e\r OPENAI_API_KEY=ek\n", "e https://api.openai.com/v1 key=ek 0"},
		{file, "", "m http://a.test/v1 key=k 4000"},
		{file, "OPENAI_API_KEY=for-openai", "m http://a.test/v1 key=k 4000"},
		{file, "BROWSER_MODEL=e OPENAI_BASE_URL=http://b.test/v1/chat/completions OPENAI_API_KEY=ek REEL_MODEL_CONTEXT=9000", "e http://b.test/v1 key=ek 9000"},
		{file, "OPENAI_BASE_URL=http://b.test", "m http://b.test key= 4000"},
		{`{"model": "m", "apiKey": "for-openai"}`, "OPENAI_BASE_URL=http://b.test", "key= 0"},
		{groq, "OPENAI_API_KEY=for-openai", "key= 0"},
		{groq, "OPENAI_API_KEY=for-openai GROQ_API_KEY=gk", "key=gk 0"},
		{file, "OPENAI_BASE_URL=localhost:11434", "the endpoint in OPENAI_BASE_URL must be an address"},
		{file, "OPENAI_BASE_URL=http://me:pw@b.test", "no login"},
		{file, "REEL_MODEL_CONTEXT=8k", "must be a number"},
		{file, "REEL_MODEL_CONTEXT=8", "the context size in REEL_MODEL_CONTEXT must be from 1000"},
		{file, "REEL_MODEL_IMAGES=maybe", "must be 1 or 0"},
		{`{"version": 2}`, "", "version 2"},
		{`{"model": }`, "", "config.json is not the JSON expected"},
	} {
		startWith(t, c.file, strings.FieldsFunc(c.variables, func(r rune) bool { return r == ' ' })...)
		if got := inForce(); !strings.Contains(got, c.want) {
			t.Errorf("%+v gave %s", c, got)
		}
	}
}

func TestSavingKeepsKeysApartAndLosesNothing(t *testing.T) {
	startWith(t, `{"model": "mine", "baseURL": "http://a.test", "apiKey": "key-a", "later": {"n": 12345678901234567890}}`,
		"BROWSER_MODEL=e", "GROQ_API_KEY=key-groq")
	for _, c := range []struct {
		address string
		key     *string
		want    string
	}{
		{"http://b.test", nil, "e http://b.test key= 8000"},
		{"http://b.test", new(" key-b\n"), "e http://b.test key=key-b 8000"},
		{"http://b.test", new("“key”"), "special character"},
		{"b.test", nil, "must be an address"},
		{"http://b.test", new(""), "e http://b.test key= 8000"},
		{"http://a.test/", nil, "e http://a.test key=key-a 8000"},
	} {
		err := Draft{Settings{Model: "e", BaseURL: c.address, Context: 8000}, c.key}.Save()
		if got := fmt.Sprint(inForce(), err); !strings.Contains(got, c.want) {
			t.Errorf("%+v gave %s", c, got)
		}
	}
	text, _ := os.ReadFile(configPath())
	for _, want := range []string{`"version": 1`, `"model": "mine"`, "12345678901234567890"} {
		if !strings.Contains(string(text), want) {
			t.Errorf("no %s in %s", want, text)
		}
	}
	if info, _ := os.Stat(configPath()); info.Mode() != 0o600 {
		t.Errorf("the mode is %v", info.Mode())
	}
	form, err := ReadForm()
	shown, _ := json.Marshal(form)
	want := `"fixed":{"model":"BROWSER_MODEL"},"keys":{"http://a.test":"","https://api.groq.com/openai/v1":"GROQ_API_KEY"}`
	if err != nil || strings.Contains(string(shown), "key-") || !strings.Contains(string(shown), want) {
		t.Errorf("got %s, %v", shown, err)
	}

	startWith(t, `{"model": "half`)
	err = Draft{BaseURL: "http://a.test"}.Save()
	if text, _ := os.ReadFile(configPath()); err == nil || string(text) != `{"model": "half` {
		t.Errorf("a broken file became %s, %v", text, err)
	}
}

func serveRoutes(t *testing.T, routes map[string]string) string {
	return serveModel(t, func(w http.ResponseWriter, r *http.Request) {
		if body, ok := routes[r.URL.Path]; ok {
			fmt.Fprint(w, body)
			return
		}
		http.NotFound(w, r)
	}).BaseURL
}

func TestEndpointsTellTheirContext(t *testing.T) {
	const ollama = `{"data":[{"id":"small:latest","owned_by":"library"}]}`
	for _, c := range []struct {
		routes  map[string]string
		context int
		images  bool
	}{
		{nil, 16_000, false},
		{map[string]string{"/v1/models": `{"data":[{"id":"small","context_window":8192,"architecture":"other"}]}`}, 8192, false},
		{map[string]string{"/v1/models": `{"data":[{"id":"small","context_length":1000000,"architecture":{"input_modalities":["image"]}}]}`}, 32_000, true},
		{map[string]string{
			"/v1/models": `{"data":[{"id":"a.gguf","owned_by":"llamacpp"}]}`,
			"/props":     `{"default_generation_settings":{"n_ctx":6144},"modalities":{"vision":true}}`,
		}, 6144, true},
		{map[string]string{
			"/v1/models":     `{"data":[{"id":"small","owned_by":"organization_owner"}]}`,
			"/api/v0/models": `{"data":[{"id":"small","type":"vlm","max_context_length":131072,"loaded_context_length":9000}]}`,
		}, 9000, true},
		{map[string]string{"/v1/models": ollama, "/api/show": `{"capabilities":["vision"]}`, "/api/ps": `{"models":[]}`}, 4096, true},
		{map[string]string{"/v1/models": ollama, "/api/show": `{"parameters":"top_k 4\nnum_ctx   2048"}`, "/api/ps": `{}`}, 2048, false},
		{map[string]string{"/v1/models": ollama, "/api/show": `{}`, "/api/ps": `{"models":[{"name":"small:latest","context_length":20000}]}`}, 20_000, false},
	} {
		startWith(t, "", "BROWSER_MODEL=small", "OPENAI_BASE_URL="+serveRoutes(t, c.routes))
		if m, err := Load(); m.Context != c.context || m.Images != c.images || err != nil {
			t.Errorf("%v gave %+v, %v", c.routes, m, err)
		}
		t.Setenv(contextVariable, "4000")
		t.Setenv(imagesVariable, "0")
		if m, err := Load(); m.Room() != 3200 || m.Images || err != nil {
			t.Errorf("with variables, %v gave %+v, %v", c.routes, m, err)
		}
	}
}

func TestADraftListsAndTestsWithoutSaving(t *testing.T) {
	startWith(t, "")
	draft := Draft{Model: "b", BaseURL: serveRoutes(t, map[string]string{
		"/v1/models":           `{"data":[{"id":"b","max_model_len":5000},{"id":"models/a"}]}`,
		"/v1/chat/completions": delta("OK") + finish("stop"),
	})}
	if names, err := draft.Models(t.Context()); !slices.Equal(names, []string{"a", "b"}) || err != nil {
		t.Errorf("got %v, %v", names, err)
	}
	if trial, err := draft.Test(t.Context()); trial.Context != 5000 || err != nil {
		t.Errorf("got %+v, %v", trial, err)
	}
	draft.Context = 9000
	if _, err := draft.Test(t.Context()); err == nil || !strings.Contains(err.Error(), "5000 tokens, not 9000") {
		t.Errorf("got %v", err)
	}
	draft.BaseURL = strings.TrimSuffix(draft.BaseURL, "/v1")
	if _, err := draft.Models(t.Context()); err == nil || !strings.Contains(err.Error(), "ends in /v1") {
		t.Errorf("got %v", err)
	}
	if _, err := os.Stat(configPath()); err == nil {
		t.Error("the draft was saved")
	}
}
