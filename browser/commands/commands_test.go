package commands_test

import (
	"io"
	"log"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"reel/browser/testkit"
)

func TestMain(m *testing.M) { testkit.Main(m) }

// Each file in testdata is a session with the real binary. Its own files are served at $SITE and, cross-site, at $OTHER;
// $SECURE has a certificate that nobody trusts.
//
//	reel ARGS           runs a command
//	want TEXT ARGS      ... which prints exactly TEXT
//	fails PATTERN ARGS  ... which exits with an error that matches, given a short time limit
func TestScripts(t *testing.T) {
	testscript.Run(t, testscript.Params{
		Dir: "testdata",
		Setup: func(env *testscript.Env) error {
			site := testkit.NewSite(env.WorkDir)
			env.Defer(site.Close)
			secure := httptest.NewUnstartedServer(site.Config.Handler)
			secure.Config.ErrorLog = log.New(io.Discard, "", 0)
			secure.StartTLS()
			env.Defer(secure.Close)
			env.Setenv("SECURE", secure.URL)
			home := testkit.NewHome(t)
			env.Defer(func() { _ = home.Command("kill").Run() })
			env.Vars = append(append(env.Vars, home.Env...), "SITE="+site.URL, "OTHER="+site.Other)
			return nil
		},
		Condition: func(name string) (bool, error) {
			_, err := exec.LookPath(name)
			return err == nil, nil
		},
		Cmds: map[string]func(*testscript.TestScript, bool, []string){
			"reel": func(ts *testscript.TestScript, negated bool, args []string) {
				if err := ts.Exec("reel", args...); (err != nil) != negated {
					ts.Fatalf("unexpected outcome: %v", err)
				}
			},
			"want": func(ts *testscript.TestScript, _ bool, args []string) {
				ts.Check(ts.Exec("reel", args[1:]...))
				if got := strings.TrimSuffix(ts.ReadFile("stdout"), "\n"); got != args[0] {
					ts.Fatalf("printed %q, want %q", got, args[0])
				}
			},
			"fails": func(ts *testscript.TestScript, _ bool, args []string) {
				if ts.Exec("reel", append([]string{"--timeout", "700"}, args[1:]...)...) == nil {
					ts.Fatalf("reported success")
				}
				if got := ts.ReadFile("stderr"); !regexp.MustCompile(args[0]).MatchString(got) {
					ts.Fatalf("failed with %q, want a match of %q", got, args[0])
				}
			},
			// keep NAME PATTERN sets a variable to the pattern's group in the last output.
			"keep": func(ts *testscript.TestScript, _ bool, args []string) {
				match := regexp.MustCompile(args[1]).FindStringSubmatch(ts.ReadFile("stdout"))
				if match == nil {
					ts.Fatalf("no match for %q", args[1])
				}
				ts.Setenv(args[0], match[1])
			},
			"private": func(ts *testscript.TestScript, _ bool, args []string) {
				info, err := os.Stat(ts.MkAbs(args[0]))
				ts.Check(err)
				if info.Mode().Perm()&0o077 != 0 {
					ts.Fatalf("%s has mode %v", filepath.Base(args[0]), info.Mode())
				}
			},
		},
	})
}
