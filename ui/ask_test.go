package ui_test

import (
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

// model is an OpenAI-compatible endpoint that says what the test hands it, piece by piece.
type model struct {
	*httptest.Server
	prompts chan string // each request's body
	pieces  chan piece
}

type piece struct {
	text, finish string
	status       int
}

func newModel(t *testing.T) *model {
	m := &model{prompts: make(chan string, 16), pieces: make(chan piece, 16)}
	routes := http.NewServeMux()
	routes.HandleFunc("POST /", m.serve)
	m.Server = httptest.NewServer(routes)
	t.Cleanup(m.Close)
	return m
}

func (m *model) env() []string {
	return []string{"BROWSER_MODEL=mock", "OPENAI_BASE_URL=" + m.URL + "/v1", "OPENAI_API_KEY=test-key"}
}

func (m *model) serve(w http.ResponseWriter, r *http.Request) {
	if r.Method != http.MethodPost {
		http.NotFound(w, r)
		return
	}
	body, _ := io.ReadAll(r.Body)
	m.prompts <- string(body)
	w.Header().Set("Content-Type", "text/event-stream")
	for next := (piece{}); next.finish == ""; {
		select {
		case next = <-m.pieces:
		case <-r.Context().Done():
			m.prompts <- "cancelled"
			return
		}
		if next.status != 0 {
			http.Error(w, `{"error": {"message": "no credit"}}`, next.status)
			return
		}
		text, _ := json.Marshal(next.text)
		_, _ = fmt.Fprintf(w, "data: {\"choices\": [{\"delta\": {\"content\": %s}, \"finish_reason\": %q}]}\n\n", text, next.finish)
		_ = http.NewResponseController(w).Flush()
	}
	_, _ = io.WriteString(w, "data: [DONE]\n\n")
}

// heard checks the next request for texts, and returns it.
func (m *model) heard(s *screen, texts ...string) string {
	s.Helper()
	s.equals(func() string { return fmt.Sprint(len(m.prompts) > 0) }, "true")
	prompt := <-m.prompts
	for _, text := range texts {
		if !strings.Contains(prompt, text) {
			s.Errorf("the model did not get %q in:\n%s", text, prompt)
		}
	}
	return prompt
}

func TestAskWritesAndChangesScripts(t *testing.T) {
	model := newModel(t)
	s := newScreen(t, model.env()...)
	s.visit("/form.html", "Form")
	s.submit("Ask AI", "count to three")
	model.heard(s, "count to three", "new script", s.site.URL+"/form.html", "Sign in", "label=")
	model.pieces <- piece{text: "```bash\necho one\n"}
	s.shows(s.text("#diff .cm-changedLine"), "echo one")
	s.equals(s.eval("accept.disabled"), "true")
	model.pieces <- piece{text: "echo two\necho three\n```", finish: "stop"}
	s.press("Accept")
	s.equals(s.source, "echo one\necho two\necho three\n")
	s.equals(s.value("Ask AI"), "")

	s.selectLines(2, 2)
	s.submit("Ask AI", "fail here")
	model.heard(s, "selected lines")
	model.pieces <- piece{text: "```bash\nfalse\n```", finish: "stop"}
	s.equals(s.text("#diff .cm-deletedChunk"), "echo two")
	s.press("Accept")
	s.equals(s.source, "echo one\nfalse\necho three\n")

	const failing = "set -e\nreel --timeout 1 click '#gone'"
	s.run(failing)
	s.shows(s.text("#run-state"), "Failed")
	s.press("Fix with AI")
	model.heard(s, "Last failure, at line 2", "not found: #gone", "Sign in", "whole script")
	model.pieces <- piece{text: "```bash\nset -e\nreel click '#wrong'\n```", finish: "stop"}
	model.heard(s, "Line 2: #wrong matches nothing")
	s.equals(s.eval("accept.disabled"), "true")
	for range 2 {
		model.pieces <- piece{text: "```bash\nset -e\nreel click '#worse'\nrm '<b>'\n```", finish: "stop"}
	}
	s.equals(s.text("#diff .finding"), "Still wrong: #worse matches nothing on the page\nThis line runs rm.")
	s.equals(s.text("#review-notes li"), "Line 2 is still wrong\nLine 3 does more than drive the browser")
	model.heard(s, "#worse")
	s.press("Reject")
	s.equals(s.source, failing)

	s.click(s.find("tab", "Timeline"))
	s.shows(s.text("#sheet-a"), "Fix with AI")
	s.click(s.page.MustElementR("#sheet-a button", "Fix with AI"))
	model.heard(s, "Last failure, at line 2")
	model.pieces <- piece{text: "```bash\nreel back\n```", finish: "stop"}
	s.press("Accept")
	s.equals(s.source, "reel back\n")
}

func TestABadReplyChangesNothing(t *testing.T) {
	model := newModel(t)
	s := newScreen(t, model.env()...)
	s.fill("Source", "echo mine")
	s.fill("Ask AI", "improve it")
	for reason, reply := range map[string]piece{
		"empty":     {finish: "stop"},
		"cut off":   {text: "```bash\necho half\n", finish: "length"},
		"no credit": {status: http.StatusPaymentRequired},
	} {
		s.press("Ask")
		model.heard(s, "improve it")
		model.pieces <- reply
		s.shows(s.text("#ask-error"), reason)
		s.equals(s.source, "echo mine")
		s.equals(s.value("Ask AI"), "improve it")
	}
	s.press("Ask")
	model.heard(s, "improve it")
	s.press("Reject")
	model.heard(s, "cancelled")
	s.equals(s.source, "echo mine")
	s.equals(s.status, "Closed")
}

func TestModelSettingsAndSystemPrompt(t *testing.T) {
	model := newModel(t)
	s := newScreen(t)
	s.shows(s.text("#no-model"), "BROWSER_MODEL")
	config := fmt.Sprintf(`{"model": "from-file", "baseUrl": %q}`, model.URL)
	s.must(os.WriteFile(filepath.Join(s.home.Dir, "config.json"), []byte(config), 0o600))

	s.press("Edit the system prompt")
	s.equals(s.value("Script name"), "generate-script.txt")
	builtIn := s.text("#code .cm-line:first-child")
	firstLine := builtIn()
	s.fill("Source", "Write tersely.")
	s.press("Save")
	s.equals(fileText(s.home.Dir, "generate-script.txt"), "Write tersely.")
	s.press("New script")
	s.equals(s.value("Script name"), "untitled.sh")
	s.submit("Ask AI", "anything")
	model.heard(s, "from-file", "Write tersely.")
	s.equals(s.text("#no-model"), "")

	s.press("Edit the system prompt")
	s.press("Restore default")
	s.press("Restore")
	s.equals(fileText(s.home.Dir, "generate-script.txt"), noFile)
	s.equals(builtIn, firstLine)
}
