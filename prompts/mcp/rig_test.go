package mcp_test

import (
	"encoding/json"
	"os"
	"path/filepath"
	"regexp"
	"testing"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"reel/browser/testkit"
)

func TestMain(m *testing.M) { testkit.Main(m) }

var pages = map[string]string{
	"login.html": `<title>Login</title><form onsubmit="event.preventDefault(); if (password.value === 'open sesame') location = 'orders.html?' + user.value">
		<label>User <input id=user></label><label>Password <input id=password type=password></label><button>Sign in</button></form>`,
	"orders.html": `<title>Orders</title><h1>Orders</h1><table>
		<tr><td>Kettle<td><button onclick="out.textContent = 'Kettle shipped'">Ship</button>
		<tr><td>Teapot<td><button onclick="out.textContent = 'Teapot shipped'">Ship</button></table>
		<label>Invoice <input id=invoice type=file></label><p id=out></p>`,
}

// assistant is a client of the real binary's server, with a site to work on.
type assistant struct {
	*testing.T
	*sdk.ClientSession
	home *testkit.Home
	site testkit.Site
}

func newAssistant(t *testing.T, program string, args ...string) *assistant {
	a := &assistant{T: t, home: testkit.NewHome(t)}
	dir := t.TempDir()
	for name, text := range pages {
		a.must(os.WriteFile(filepath.Join(dir, name), []byte(text), 0o600))
	}
	a.site = testkit.NewSite(dir)
	t.Cleanup(a.site.Close)
	server := a.home.Command(append([]string{"mcp"}, args...)...)
	server.Args[0], server.Stderr = program, os.Stderr
	var err error
	a.ClientSession, err = sdk.NewClient(&sdk.Implementation{Name: "test", Version: "1"}, nil).Connect(t.Context(), &sdk.CommandTransport{Command: server}, nil)
	a.must(err)
	t.Cleanup(func() { a.must(a.Close()) })
	return a
}

func (a *assistant) must(err error) {
	a.Helper()
	if err != nil {
		a.Fatal(err)
	}
}

// gives calls a tool. The text must match the pattern, which starts with ✗ or ends in a line that does if the call is to fail.
func (a *assistant) gives(tool, arguments, pattern string) *sdk.CallToolResult {
	a.Helper()
	result, err := a.CallTool(a.Context(), &sdk.CallToolParams{Name: tool, Arguments: json.RawMessage(arguments)})
	a.must(err)
	if text := textOf(result); !regexp.MustCompile(pattern).MatchString(text) || result.IsError != regexp.MustCompile("✗").MatchString(pattern) {
		a.Fatalf("%s %s gave %.2000q (error: %v), not %s", tool, arguments, text, result.IsError, pattern)
	}
	return result
}

func textOf(result *sdk.CallToolResult) string { return result.Content[0].(*sdk.TextContent).Text }

func (a *assistant) list() []*sdk.Tool {
	a.Helper()
	listed, err := a.ListTools(a.Context(), nil)
	a.must(err)
	return listed.Tools
}
