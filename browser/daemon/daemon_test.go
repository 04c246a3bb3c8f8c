package daemon_test

import (
	"bytes"
	"context"
	"image/jpeg"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"sync"
	"syscall"
	"testing"
	"time"

	"reel/browser/client"
	"reel/browser/live"
	"reel/browser/testkit"
)

func TestMain(m *testing.M) { testkit.Main(m) }

const form = `<input id="user"><input id="secret" type="password"><button onclick="document.title = 'clicked'">Go</button>`

// watched opens a page, and a view of its session.
func watched(t *testing.T) (*testkit.Home, *client.Watcher) {
	t.Helper()
	dir := t.TempDir()
	if err := os.WriteFile(filepath.Join(dir, "page.html"), []byte(form), 0o600); err != nil {
		t.Fatal(err)
	}
	site := testkit.NewSite(dir)
	t.Cleanup(site.Close)
	home := testkit.NewHome(t)
	home.Run(t, "open", site.URL+"/page.html")
	t.Setenv("REEL_HOME", home.Dir)
	ctx, cancel := context.WithTimeout(t.Context(), time.Minute)
	t.Cleanup(cancel)
	watcher, err := client.Client{}.Watch(ctx, "default")
	if err != nil {
		t.Fatal(err)
	}
	until(t, watcher, func(u live.Update) bool { return u.State != nil })
	return home, watcher
}

func until(t *testing.T, watcher *client.Watcher, wanted func(live.Update) bool) live.Update {
	t.Helper()
	for {
		update, err := watcher.Next()
		if err != nil {
			t.Fatal(err)
		}
		if wanted(update) {
			return update
		}
	}
}

func TestEventsHoldNoPassword(t *testing.T) {
	home, watcher := watched(t)
	home.Run(t, "fill", "#user", "guest")
	home.Run(t, "fill", "#secret", "hunter two")
	home.Run(t, "eval", "encodeURIComponent(secret.value)")
	home.Run(t, "press", "x")
	_ = home.Command("--timeout", "0", "fill", "#missing", "unplaced").Run()
	_ = home.Command("fill", "--bogus", "#secret", "unparsed").Run()
	home.Run(t, "get", "title")

	var log []string
	until(t, watcher, func(u live.Update) bool {
		if e := u.Event; e != nil {
			log = append(log, strings.Join(e.Args, " ")+" = "+e.Output+e.Error)
			return e.Done && e.Args[0] == "get"
		}
		return false
	})
	for _, want := range []string{"fill #user •••••• = ", "fill #user guest = ✓ Done", "press •••••• = ✓ Done"} {
		if !slices.Contains(log, want) {
			t.Errorf("no event %q in %q", want, log)
		}
	}
	for _, secret := range []string{"hunter", "unplaced", "unparsed"} {
		if all := strings.Join(log, "\n"); strings.Contains(all, secret) {
			t.Errorf("%s shows in:\n%s", secret, all)
		}
	}
}

func TestWatchingShowsThePageAndAssignsNoRefs(t *testing.T) {
	home, watcher := watched(t)
	_ = watcher.Send(live.Control{NextFrame: true})
	frame := until(t, watcher, func(u live.Update) bool { return u.Frame != nil }).Frame
	if size, err := jpeg.DecodeConfig(bytes.NewReader(frame.JPEG)); err != nil || size.Width != 1280 || size.Height != 720 || frame.Height != 720 {
		t.Errorf("a frame of %v x %v holds %+v, %v", frame.Width, frame.Height, size, err)
	}

	_ = watcher.Send(live.Control{Inspect: new(true)})
	rows := until(t, watcher, func(u live.Update) bool { return u.Elements != nil }).Elements.Rows
	if len(rows) != 3 || rows[2].Ref != "e3" || rows[2].Name != "Go" {
		t.Fatalf("rows: %+v", rows)
	}
	if home.Command("click", "@e3").Run() == nil {
		t.Error("the inspector's number worked as a ref")
	}
	home.Run(t, "click", rows[2].Selector)
	until(t, watcher, func(u live.Update) bool { return u.State != nil && u.State.Title == "clicked" })
	home.Run(t, "eval", "user.remove()")
	until(t, watcher, func(u live.Update) bool { return u.Elements != nil && len(u.Elements.Rows) == 2 })
}

func TestACallerThatLeavesFreesTheSession(t *testing.T) {
	home, watcher := watched(t)
	waiting := home.Command("wait", "600000")
	if err := waiting.Start(); err != nil {
		t.Fatal(err)
	}
	until(t, watcher, func(u live.Update) bool { return u.Event != nil })
	home.Run(t, "dialog", "status") // Looking does not wait for acting.
	_ = waiting.Process.Kill()
	_ = waiting.Wait()
	if e := until(t, watcher, func(u live.Update) bool { return u.Event != nil && u.Event.Done && u.Event.Args[0] == "wait" }).Event; e.Error != "cancelled" {
		t.Errorf("the wait ended with %+v", e)
	}
	home.Run(t, "click", "button")
}

func daemonID(t *testing.T, home *testkit.Home) int {
	t.Helper()
	text, _ := os.ReadFile(filepath.Join(home.Dir, "daemon", "lock"))
	id, err := strconv.Atoi(string(text))
	if err != nil {
		t.Fatal(err)
	}
	return id
}

func TestKillEndsAHungDaemon(t *testing.T) {
	home, _ := watched(t)
	hung := daemonID(t, home)
	if err := syscall.Kill(hung, syscall.SIGSTOP); err != nil {
		t.Fatal(err)
	}
	if err := (client.Client{}).KillAll(); err != nil {
		t.Fatal(err)
	}
	if got := home.Run(t, "get", "url"); got != "about:blank" || daemonID(t, home) == hung {
		t.Errorf("after the kill the page is %s", got)
	}
}

func TestFirstCommandsShareOneDaemon(t *testing.T) {
	home := testkit.NewHome(t)
	// Too long for a socket's address.
	home.Env = append(home.Env, "REEL_HOME="+filepath.Join(home.Dir, strings.Repeat("long", 30)))
	var calls sync.WaitGroup
	for range 20 {
		calls.Go(func() {
			if output, err := home.Command("eval", "window.calls = (window.calls ?? 0) + 1").CombinedOutput(); err != nil {
				t.Errorf("%v: %s", err, output)
			}
		})
	}
	calls.Wait()
	home.Env[len(home.Env)-1] += "/" // It is the same home.
	if got := home.Run(t, "eval", "window.calls"); got != "20" {
		t.Errorf("the page saw %s of 20 calls", got)
	}
}
