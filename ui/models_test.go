package ui_test

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"testing"
)

func TestSettingsPageChoosesAModelAndKeepsItsKey(t *testing.T) {
	const key = "sk-only-for-the-first"
	serve := func() string {
		server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			switch sent := r.Header.Get("Authorization"); {
			case sent != "Bearer "+key:
				http.Error(w, fmt.Sprintf("got %q", sent), http.StatusUnauthorized)
			case r.Method == http.MethodGet:
				_, _ = fmt.Fprint(w, `{"data": [{"id": "<b>large</b>"}, {"id": "small", "context_window": 8192}]}`)
			default:
				_, _ = fmt.Fprint(w, `{"choices": [{"message": {"content": "OK"}, "finish_reason": "stop"}]}`)
			}
		}))
		t.Cleanup(server.Close)
		return server.URL + "/v1"
	}
	first, second := serve(), serve()
	s := newScreen(t, "GROQ_API_KEY=gsk-from-a-variable")
	outcome, keyHint := s.text("#model-outcome"), s.eval(`document.getElementById("model-key").placeholder`)

	s.press("Settings")
	s.find("combobox", "Provider").MustSelect("Groq")
	s.equals(s.value("Endpoint"), "https://api.groq.com/openai/v1")
	s.equals(keyHint, "Taken from GROQ_API_KEY")

	s.fill("Endpoint", first)
	s.press("List models")
	s.shows(outcome, "no key yet")
	s.fill("API key", key)
	s.press("List models")
	s.shows(s.text("#model-names"), "<b>large</b>")
	s.find("listbox", "The endpoint's models").MustSelect("small")
	s.equals(s.value("Model"), "small")
	s.press("Test")
	s.shows(outcome, "8,192 tokens of context, without pictures")
	s.press("Save settings")
	s.equals(s.eval(`document.getElementById("model-settings").open`), "false")
	s.shows(fileText(s.home.Dir, "config.json"), key)

	s.press("Settings")
	s.equals(s.value("API key"), "")
	s.shows(keyHint, "Stored")
	s.press("Test")
	s.shows(outcome, "answered")
	s.fill("Endpoint", second)
	s.press("Test")
	s.shows(outcome, `got ""`)
}
