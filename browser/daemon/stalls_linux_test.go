package daemon_test

import (
	"context"
	"io"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/coder/websocket"

	"reel/browser/chromium"
	"reel/browser/wire"
)

func TestAFrozenBrowserFailsCommandsAndIsKilledInMidSave(t *testing.T) {
	v := newVictim(t)
	v.works("Form", "open", v.page)
	v.works("saved", "state", "save", "login.json")
	v.works("Form", "tab", "new", v.page)
	login := v.read("login.json")
	for id, line := range v.Processes() {
		if isBrowser(line) {
			v.must(syscall.Kill(id, syscall.SIGSTOP))
		}
	}
	saved := v.start(v.Command("--timeout", "120000", "state", "save", "login.json"))
	v.fails("^✗ the browser does not answer", "--timeout", "0", "tab")
	v.kill(isBrowser)
	if saved(1, "has ended"); v.read("login.json") != login {
		t.Error("the failed save changed the login")
	}
	v.works("Form.*are lost", "open", v.page)
}

func TestAViewerThatFallsFarBehindIsDropped(t *testing.T) {
	v := newVictim(t)
	keeper := v.Command("batch") // It keeps a daemon running while it waits for its input.
	lines, err := keeper.StdinPipe()
	v.must(err)
	ends := v.start(keeper)
	var viewer *os.File
	v.await("the daemon", func() bool {
		viewer, err = wire.Dial(v.Dir + "/daemon/socket")
		return err == nil && wire.Write(viewer, wire.Watch, []byte("default")) == nil
	})
	defer viewer.Close()
	_, _, err = wire.Read(viewer)
	v.must(err)

	_, err = io.WriteString(lines, "["+strings.Repeat(`["session", "list"],`, 6000)+`["session", "list"]]`)
	v.must(err)
	v.must(lines.Close())
	ends(0, "No active sessions")
	v.AwaitNothingLeft(t, v.temp) // A viewer that it still had would keep the daemon running.
}

func TestAnOutsideClientsMistakesStallNoSession(t *testing.T) {
	v := newVictim(t)
	v.works("Form", "open", v.page)
	ctx, cancel := context.WithTimeout(t.Context(), time.Minute)
	defer cancel()
	client, _, err := websocket.Dial(ctx, v.Home.Run(t, "get", "cdp-url"), nil) //nolint:bodyclose // The library closes it.
	v.must(err)
	defer func() { _ = client.CloseNow() }()
	tooDeep := strings.Repeat(`{"a":`, 2000) + "1" + strings.Repeat("}", 2000)
	for _, start := range []string{`"id":1,"params":` + tooDeep, `"id":1700000000000`, `"id":2`} {
		v.must(client.Write(ctx, websocket.MessageText, []byte("{"+start+`,"method":"Browser.getVersion"}`)))
	}
	var answers string
	for !strings.Contains(answers, `"id":2,"result"`) {
		_, answer, err := client.Read(ctx)
		v.must(err)
		answers += string(answer)
	}
	if !strings.Contains(answers, "32 bits") {
		t.Errorf("the long id was not refused: %s", answers)
	}
	v.works("^Form\n$", "get", "title")
}

func TestASessionThatClosesAsItStartsSparesThoseThatShareItsBrowser(t *testing.T) {
	v := newVictim(t)
	browser, err := chromium.Find(os.Getenv("AGENT_BROWSER_EXECUTABLE_PATH"))
	v.must(err)
	slow := filepath.Join(v.root, "slow")
	syscall.ForkLock.RLock()
	err = os.WriteFile(slow, []byte("#!/bin/sh\nmkdir ~/tried && exec sleep 600\nexec '"+browser+"' \"$@\"\n"), 0o700)
	syscall.ForkLock.RUnlock()
	v.must(err)
	first := v.start(v.Command("--session", "first", "--executable-path", slow, "open", v.page))
	v.await("the first start", func() bool { _, err := os.Stat(v.root + "/tried"); return err == nil })
	second := v.start(v.Command("--session", "second", "--executable-path", slow, "open", v.page))
	v.await("the second session", func() bool { return strings.Contains(v.Home.Run(t, "session", "list"), "second") })
	v.works("closed", "--session", "first", "close")
	first(1, "the session was closed")
	second(0, "Form")
}

func TestACrashLiftsNoGuardOfAnOldSession(t *testing.T) {
	v := newVictim(t)
	v.works("Form", "open", v.page, "--confirm-actions", "eval")
	for _, folder := range []string{"open", "guards"} {
		v.must(os.Chtimes(filepath.Join(v.Dir, "daemon", folder, "default"), time.Time{}, time.Now().AddDate(0, -1, 0)))
	}
	v.kill(isDaemon)
	v.await("the browser to follow", func() bool { return len(v.Processes()) == 0 })
	v.fails("Confirmation required", "eval", "1")
	v.fails("was killed", "is", "visible", "button")
}
