package writer

import (
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"reel/browser/testkit"
	"reel/prompts/modeltest"
)

const form = `<title>Form</title><label>Email <input id=email></label> <label>Password <input type=password></label>
<button onclick="document.title = 'Clicked'">Sign in</button> <button>Add</button> <button>Add</button> <p id=echo></p>
<script>oninput = (event) => { echo.textContent = event.target.value }</script>`

func TestWriteChecksAgainstThePageAndRunsNothing(t *testing.T) {
	site := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { _, _ = io.WriteString(w, form) }))
	defer site.Close()
	home := testkit.NewHome(t)
	file := filepath.Join(home.Dir, "made.sh")
	reel := func(replies []string, args ...string) (stdout, stderr string, exit int, asked []modeltest.Request) {
		server := modeltest.Serve(t, modeltest.InOrder(replies...))
		call, remarks := home.Command(args...), &strings.Builder{}
		call.Env, call.Stderr = append(call.Env, server.Env()...), remarks
		output, _ := call.Output()
		return string(output), remarks.String(), call.ProcessState.ExitCode(), server.Requests()
	}
	expectNoSession := func() {
		t.Helper()
		expectAll(t, home.Run(t, "session", "list"), "No active sessions")
	}

	if out, remarks, exit, _ := reel([]string{"Here:\n```bash\nreel back\n```"}, "write", "go", "back"); out != "reel back\n" || remarks != "" || exit != 0 {
		t.Errorf("with no page: %q, %q, %d", out, remarks, exit)
	}
	expectNoSession()

	opening := "reel open " + site.URL + "\nreel fill label=Email me\n"
	good := opening + "reel click 'text=Sign in'\nreel click '#later'\ntouch " + file + "\n"
	out, remarks, exit, asked := reel([]string{opening + "reel click 'text=Log in'", opening + "reel click text=Add", good}, "write", "sign in", "--url", site.URL)
	if out != good || remarks != "⚠ line 5 does more than drive the browser: it runs touch\n" || exit != 0 || len(asked) != 3 {
		t.Fatalf("with --url: %q, %q, %d after %d turns", out, remarks, exit, len(asked))
	}
	expectAll(t, asked[1].User, `button "Sign in"`, "Line 3: text=Log in matches nothing")
	expectAll(t, asked[2].User, "Line 3: text=Add matches 2 elements")
	expectNoSession()
	if _, err := os.Stat(file); err == nil {
		t.Error("the script ran")
	}

	home.Run(t, "--session", "mine", "open", site.URL)
	home.Run(t, "--session", "mine", "fill", "label=Password", "hunter2")
	const mine = "reel fill '#mine' x\n"
	if err := os.WriteFile(file, []byte("\ufeffreel fill '#mine' x\r\n"), 0o600); err != nil {
		t.Fatal(err)
	}
	changed := mine + "reel fill '#email' me\nreel fill 'a[' x\nreel click 'text=Sign in'\n"
	out, remarks, exit, asked = reel([]string{changed}, "--session", "mine", "write", "--script", file, "add the rest")
	if out != changed || exit != 1 || strings.Count(remarks, "\n") != 1 || strings.Contains(asked[0].Body, "hunter2") {
		t.Errorf("with a session: %q, %q, %d for:\n%s", out, remarks, exit, asked[0].User)
	}
	expectAll(t, remarks, "line 3 is still wrong", "not a valid CSS")
	expectAll(t, asked[0].User, mine, site.URL, "__SECRET_1__")
	if got := home.Run(t, "--session", "mine", "eval", "document.title + email.value"); strings.TrimSpace(got) != `"Form"` {
		t.Errorf("the check acted: %s", got)
	}
}
