package ui_test

import (
	"archive/zip"
	"bytes"
	"context"
	"encoding/base64"
	"fmt"
	"html"
	"io"
	"io/fs"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"github.com/coder/websocket"

	"reel/prompts/modeltest"
)

// Each planted secret has a word that no encoding changes, so looking for that finds every spelling but base64.
const (
	vaultPassword = `quokka "&<é> 1`
	typedPassword = `wombat'\ +2`
	plantedCookie = "numbat-cookie-3"
	plantedKey    = "sk-bilby-4-key"
	urlPassword   = "dingo%405"
	sentHeader    = "Bearer galah-6-token"
	pagesHeader   = "Bearer kiwi-7-token"
	fileKey       = "cassowary-8-cassowary-8-cassowary-8"
)

var plantedWords = []string{
	"quokka", "wombat", "numbat", "bilby", "dingo", "galah", "kiwi-7", "cassowary", base64.StdEncoding.EncodeToString([]byte("ada:dingo@5")),
}

// tattler is a site that repeats whatever it is given: in its text, title, console, errors and requests.
func tattler(w http.ResponseWriter, r *http.Request) {
	w.Header().Set("Content-Type", "text/html; charset=utf-8")
	if r.URL.Path == "/login" {
		_, _ = io.WriteString(w, `<form method=post action=/home><input name=user><input name=password id=password type=password><button>Sign in</button></form>`)
		return
	}
	if _, _, signed := r.BasicAuth(); r.URL.Path == "/basic" && !signed {
		w.Header().Set("WWW-Authenticate", "Basic")
		w.WriteHeader(http.StatusUnauthorized)
		return
	}
	http.SetCookie(w, &http.Cookie{Name: "sid", Value: plantedCookie})
	_, _ = fmt.Fprintf(w, `<h1>Home</h1><p id=all>%s</p><input id=note><script>document.title = all.textContent; console.error(all.textContent);
		fetch("/api?" + new URLSearchParams({all: all.textContent}), {headers: {Authorization: %q}})</script>`,
		html.EscapeString(r.FormValue("password")+" "+plantedCookie+" "+r.Header.Get("Authorization")), pagesHeader)
}

const tattlingScript = `#!/bin/bash
set -e
reel auth login site
reel get html body
reel open "$SITE/login"
reel batch "fill '#password' '${WORD//\'/\'\\\'\'}'" 'click button'
reel open "${SITE/\/\//\/\/ada:$INSIDE@}/basic"
reel --headers "{\"Authorization\": \"Bearer $HEADER\"}" open "$SITE/sent"
reel fill '#note' "$OPENAI_API_KEY"
reel eval document.cookie
reel cookies
reel network requests --json --filter /api | tail -c 900
reel expect text '#all' 'something else' --timeout 0
`

// spelledScript has never run, so only its text tells what is secret.
const spelledScript = `echo quokka-a | reel auth save a --url example.com --username ada --password-stdin
reel auth save b --url example.com --username ada --password-stdin <<< quokka-b
reel auth save c --url example.com --username ada --password quokka-c
reel auth save d --url example.com --username ada --password='quokka d'
reel set credentials ada wombat-e
reel cookies set sid numbat-f-cookie
reel open http://ada:dingo-g@example.com --headers '{"Authorization": "Bearer galah-h-token", "X-Api-Key": "bilby-i-key"}'
`

func TestPlantedSecretsReachNoFileAndNoModel(t *testing.T) {
	site := httptest.NewServer(http.HandlerFunc(tattler))
	t.Cleanup(site.Close)
	const script = "```bash\nreel get title\n```"
	model := modeltest.Serve(t, modeltest.InOrder(script, script, script,
		`{"sites": [], "steps": [{"action": "Look"}, {"action": "Sign in"}]}`,
		`{"commands": ["get text #all", "console", "network requests --filter /api", "fill #none x --timeout 0"], "then": "continue"}`,
		`{"commands": ["open `+site.URL+`/login"], "then": "next"}`,
		`{"commands": ["fill #password {{PASSWORD}}", "click button"], "then": "next"}`))
	// Only the key's variable has a name that tells what it holds.
	s := newServer(t, append(model.Env(), "OPENAI_API_KEY="+plantedKey, "AGENT_BROWSER_ENCRYPTION_KEY="+fileKey, "SITE="+site.URL,
		"WORD="+typedPassword, "INSIDE="+urlPassword, "HEADER="+strings.Fields(sentHeader)[1])...).start()
	s.writeScript("tattle.sh", tattlingScript)
	tattle := filepath.Join(s.scripts, "tattle.sh")
	log := s.listen("desk", "")
	output := func(args ...string) string {
		text, _ := s.home.Command(args...).CombinedOutput()
		return string(text)
	}
	check := func(proof string, args ...string) {
		t.Helper()
		s.isClean(strings.Join(args[:min(3, len(args))], " "), output(args...), proof)
	}

	check("Done", "auth", "save", "site", "--url", site.URL+"/login", "--username", "ada", "--password="+vaultPassword)
	check("Unknown flag", "auth", "save", "site", "--passwort="+vaultPassword)
	check("something else", "run", tattle, "--json", "--junit", "junit.xml")
	check("something else", "runs", "show")
	check("run.html", "runs", "export", "-o", "run.html")
	check("run.zip", "runs", "export", "-o", "run.zip")

	// The same lines, as an assistant gives them in a shell, in the workbench's session.
	bash := s.home.Command()
	bash.Path, bash.Args, bash.Env = "/bin/bash", []string{"bash", tattle}, append(bash.Env, "AGENT_BROWSER_SESSION=workbench")
	if printed, _ := bash.CombinedOutput(); !bytes.Contains(printed, []byte("sid="+plantedCookie)) || bytes.Contains(printed, []byte("quokka")) {
		t.Errorf("a command's own output should hold all but the vault's password:\n%s", printed)
	}
	check("auth login site", "--session", "workbench", "session", "script")
	s.reel("state", "save", "login.json")
	check(`sid=••••••`, "--session", "workbench", "mcp", "call", "batch", `{"bail": false, "commands": ["snapshot", "get value #note", "get url", "console",
		"cookies", "eval document.cookie", "network requests --json", "state show login.json --json", "expect title other --timeout 0"]}`)
	s.isClean("Ask AI", s.shows(s.listen("ask", `{"Prompt": "Print the title"}`), "proposal|error"), "reel get title")
	check("reel get title", "--session", "workbench", "write", "Print the title")
	s.writeScript("spelled.sh", spelledScript)
	output("write", "Print the title", "--script", filepath.Join(s.scripts, "spelled.sh"))
	s.home.Env = append(s.home.Env, "PASSWORD="+typedPassword)
	check("about to send POST", "agent", "Sign in with $PASSWORD", "--url", site.URL+"/home", "--yes", "--lend-logins", "--handoff", "on.zip", "--handoff-login")
	check("PASSWORD", "runs", "script")
	s.reel("close")
	s.isClean("the debug log", s.shows(log, `workbench close.*exit 0`), "eval document.cookie")
	s.home.Env = append(s.home.Env, "AGENT_BROWSER_ENCRYPTION_KEY=")
	check("AGENT_BROWSER_ENCRYPTION_KEY is not set", "agent", "--resume", "on.zip", "--yes")

	for i, request := range model.Requests() {
		s.isClean(fmt.Sprint("model request ", i+1), request.Body, "")
	}
	s.isClean("the model's view", model.Requests()[0].User+model.Requests()[5].User, "Home")
	s.isClean("the script as the model sees it", model.Requests()[2].User, "reel set credentials ada")
	s.hasCleanFiles("junit.xml", "run.html", "on.zip/login.json.enc", "home/state.json.enc", "home/auth/site.json", "home/daemon/log")
}

// isClean fails on a planted secret, and on a text whose lack of proof shows that nothing was tried.
func (s *server) isClean(place, text, proof string) {
	s.Helper()
	if !strings.Contains(text, proof) {
		s.Errorf("%s lacks %q:\n%s", place, proof, text)
	}
	for _, word := range plantedWords {
		if at := strings.Index(text, word); at >= 0 {
			s.Errorf("%s holds a secret: %q", place, text[max(0, at-80):min(len(text), at+40)])
		}
	}
}

// hasCleanFiles searches all that the user's folder holds, which must include the expected files.
func (s *server) hasCleanFiles(expected ...string) {
	root := filepath.Dir(s.home.Dir)
	files := filesIn(s.T, os.DirFS(root))
	for _, name := range expected {
		if _, found := files[name]; !found {
			s.Errorf("there is no %s", name)
		}
	}
	for name, text := range files {
		s.isClean(name, text, "")
		info, err := os.Stat(filepath.Join(root, name))
		if err == nil && strings.HasPrefix(name, "home/") && info.Mode().Perm()&0o077 != 0 {
			s.Errorf("%s has mode %v", name, info.Mode())
		}
	}
}

// filesIn reads all files, also inside archives, but for the browsers' own profiles.
func filesIn(t *testing.T, folder fs.FS) map[string]string {
	files := map[string]string{}
	err := fs.WalkDir(folder, ".", func(name string, entry fs.DirEntry, err error) error {
		if _, noProfile := fs.Stat(folder, name+"/Local State"); noProfile == nil {
			return fs.SkipDir
		}
		if err != nil || !entry.Type().IsRegular() {
			return nil //nolint:nilerr // A closing browser's files may go meanwhile.
		}
		data, _ := fs.ReadFile(folder, name)
		files[name] = string(data)
		if archive, err := zip.NewReader(bytes.NewReader(data), int64(len(data))); err == nil {
			for inner, text := range filesIn(t, archive) {
				files[name+"/"+inner] = text
			}
		}
		return nil
	})
	if err != nil {
		t.Fatal(err)
	}
	return files
}

// listen opens one of the workbench's sockets, says something if there is anything to say, and gives all that has come.
func (s *server) listen(name, message string) func() string {
	origin, query, _ := strings.Cut(s.url, "/?")
	conn, _, err := websocket.Dial(s.Context(), origin+"/ws/"+name+"?"+query, &websocket.DialOptions{HTTPHeader: http.Header{"Origin": {origin}}}) //nolint:bodyclose // The connection owns it.
	s.must(err)
	conn.SetReadLimit(-1)
	say := func(ctx context.Context, text string) { _ = conn.Write(ctx, websocket.MessageText, []byte(text)) }
	if message != "" {
		say(s.Context(), message)
	}
	var mu sync.Mutex
	var heard []byte
	go func(ctx context.Context) {
		for kind, data, err := conn.Read(ctx); err == nil; kind, data, err = conn.Read(ctx) {
			mu.Lock()
			heard = append(heard, data...)
			mu.Unlock()
			if kind == websocket.MessageBinary {
				say(ctx, `{"Drawn": true}`)
			}
		}
	}(s.Context())
	return func() string {
		mu.Lock()
		defer mu.Unlock()
		return string(heard)
	}
}
