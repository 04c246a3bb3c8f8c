package demo

import (
	"io"
	"testing"

	"reel/browser/home"
	"reel/browser/testkit"
	"reel/scripts/library"
	"reel/scripts/shell"
)

func TestMain(m *testing.M) { testkit.Main(m) }

func TestExamplesPassTwiceAndAfterARestart(t *testing.T) {
	reel := testkit.NewHome(t)
	t.Setenv("REEL_HOME", reel.Dir)
	scripts := must(library.Open(home.Path("scripts")))
	if err := Seed(scripts); err != nil {
		t.Fatal(err)
	}
	for range 2 {
		shop := startShop(t)
		terminal := must(shell.Open(shell.Options{
			Output: io.Discard, Binary: testkit.Binary(),
			Env: append([]string{shop.Env(), "AGENT_BROWSER_SESSION=" + home.Workbench, "AGENT_BROWSER_TIMEOUT=300"}, reel.Env...),
		}))
		t.Cleanup(func() { _ = terminal.Close() })
		for _, script := range must(scripts.List()) {
			for range 2 {
				if result := must(terminal.RunScript(t.Context(), shell.Script{Path: must(scripts.Path(script.Name))})); result.Outcome != shell.Passed {
					t.Fatalf("%s %s:\n%s", script.Name, result, result.Tail)
				}
			}
		}
		// The next round starts with something in the cart.
		reel.Run(t, "--session", home.Workbench, "open", shop.URL)
		reel.Run(t, "--session", home.Workbench, "click", "testid=tent >> text=Add to cart")
		reel.Run(t, "close", "--all")
		_ = shop.Close()
	}
}
