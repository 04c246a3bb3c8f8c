//go:build soak

package daemon_test

import (
	"context"
	"encoding/json"
	"fmt"
	"os"
	"regexp"
	"strconv"
	"strings"
	"sync"
	"testing"
	"time"

	"reel/browser/client"
	"reel/browser/live"
	"reel/browser/page"
)

const (
	soakSessions = 10
	soakStages   = 10
	soakRounds   = 5 // of 20 commands, in each session and stage
	soakLimit    = 15 * time.Minute

	stageCommands = soakSessions * soakRounds * 20
	// A session keeps its commands for `session script`, up to a limit that the soak does not reach.
	keptPerCommand = 250 // bytes
)

const soakPage = `<title>Soak</title><label>Name <input id="name"></label><input id="secret" type="password">
<input id="agree" type="checkbox"><select id="size"><option>S<option>M</select>
<button onclick="console.log('sent'); fetch('page.html').then(() => out.textContent = 'Hello ' + document.getElementById('name').value)">Send</button>
<p id="out"></p><a href="page.html">Onward</a><iframe srcdoc="<button>Inner</button>"></iframe>`

// round is 20 command lines, each with a part of what it must print.
func round(address, name string) [][]string {
	return [][]string{
		{"Soak", "open", address}, {`button "Send"`, "snapshot", "-i"}, {"Done", "fill", "@e1", name}, {"Done", "fill", "#secret", "hunter two"},
		{"Done", "check", "#agree"}, {"Done", "select", "#size", "M"}, {"Done", "click", `role=button[name="Send"]`},
		{"", "wait", "--text", "Hello " + name}, {"Hello " + name, "get", "text", "#out"}, {"true", "is", "checked", "#agree"},
		{name, "eval", "document.cookie = 'name=" + name + "'"}, {name, "cookies"}, {"saved", "screenshot", name + ".png"},
		{"sent", "console"}, {"", "tab", "new", address}, {"Soak", "get", "title"}, {"", "tab", "close"},
		{"Done", "click", "text=Onward"}, {"Form", "get", "title"}, {"soak.html", "back"},
	}
}

type footprint struct{ HeapBytes, Goroutines, Descriptors, daemonKiB, browserKiB, processes int }

func (v *victim) footprint() (now footprint) {
	time.Sleep(2 * time.Second) // Closed tabs take a moment to go.
	v.must(json.Unmarshal([]byte(v.Home.Run(v, "footprint")), &now))
	for id, line := range v.Processes() {
		rollup, _ := os.ReadFile(fmt.Sprintf("/proc/%d/smaps_rollup", id))
		if match := regexp.MustCompile(`Pss: +(\d+)`).FindSubmatch(rollup); match != nil {
			size, _ := strconv.Atoi(string(match[1]))
			if now.processes++; isDaemon(line) {
				now.daemonKiB += size
			} else {
				now.browserKiB += size
			}
		}
	}
	return now
}

// watchAlong follows one session as a workbench does.
func (v *victim) watchAlong(ctx context.Context) {
	v.must(os.Setenv("REEL_HOME", v.Dir))
	watcher, err := client.Client{}.Watch(ctx, "s0")
	v.must(err)
	_ = watcher.Send(live.Control{Inspect: new(true)})
	_ = watcher.Send(live.Control{NextFrame: true})
	go func() {
		for update, err := watcher.Next(); err == nil; update, err = watcher.Next() {
			if update.Frame != nil {
				_ = watcher.Send(live.Control{NextFrame: true})
			}
		}
	}()
}

func (v *victim) soakSession(name string, deadline time.Time) {
	for range soakRounds {
		for _, line := range round(v.site.URL+"/soak.html", name) {
			output, err := v.Command(append([]string{"--session", name}, line[1:]...)...).CombinedOutput()
			if err != nil || !strings.Contains(string(output), line[0]) || time.Now().After(deadline) {
				v.Errorf("%s: %q gave %v with %s left: %s", name, line[1:], err, time.Until(deadline), output)
				return
			}
		}
	}
}

// fillLogs gives a session as many requests and messages as it lists, so that no growth can pass for theirs.
func (v *victim) fillLogs(name string) {
	v.works("Soak", "--session", name, "open", v.site.URL+"/soak.html")
	v.works("", "--session", name, "--timeout", "240000", "eval", fmt.Sprintf(`await Promise.all([1, 2, 3, 4, 5].map(async () => {
		for (let i = 0; i < %d; i++) console.log((await (await fetch('page.html', {cache: 'no-store'})).text()).slice(0, 4))
	}))`, page.LogLimit/5))
}

func TestSoak(t *testing.T) {
	v := newVictim(t)
	v.must(os.WriteFile(v.root+"/soak.html", []byte(soakPage), 0o600))
	v.Env = append(v.Env, "AGENT_BROWSER_DEFAULT_TIMEOUT=60000") // Ten sessions share the machine.
	v.works("", "--session", "s0", "open")
	watching, stopWatching := context.WithCancel(t.Context())
	defer stopWatching()
	v.watchAlong(watching)

	v.works("closed", "--session", "s0", "close")
	empty := v.footprint()
	for n := range soakSessions {
		v.fillLogs(fmt.Sprint("s", n))
	}
	start := time.Now()
	var stages []footprint
	t.Log("commands  seconds  heap MiB  goroutines  descriptors  daemon MiB  browser MiB  processes")
	for stage := 1; stage <= soakStages; stage++ {
		var sessions sync.WaitGroup
		for n := range soakSessions {
			sessions.Go(func() { v.soakSession(fmt.Sprint("s", n), start.Add(soakLimit)) })
		}
		if sessions.Wait(); t.Failed() {
			return
		}
		now := v.footprint()
		stages = append(stages, now)
		t.Logf("%8d %8.0f %9.1f %11d %12d %11d %12d %10d", stage*stageCommands, time.Since(start).Seconds(),
			float64(now.HeapBytes)/(1<<20), now.Goroutines, now.Descriptors, now.daemonKiB>>10, now.browserKiB>>10, now.processes)
	}
	v.works("s9", "close", "--all")
	for n := range soakSessions {
		v.works("", "--session", fmt.Sprint("s", n), "session", "script", "--clear")
	}
	closed := v.footprint()
	t.Logf("with all closed: %.1f MiB of heap, %d goroutines, %d descriptors; at the start: %.1f, %d, %d", float64(closed.HeapBytes)/(1<<20),
		closed.Goroutines, closed.Descriptors, float64(empty.HeapBytes)/(1<<20), empty.Goroutines, empty.Descriptors)
	judge(t, "while open", stages[1], stages[len(stages)-1], (soakStages-2)*stageCommands*keptPerCommand, stages[1].daemonKiB/10)
	judge(t, "once closed", empty, closed, 1<<20, empty.daemonKiB) // It keeps the code that it ran, and its tables for the heap that it had.
	stopWatching()
	v.AwaitNothingLeft(t, v.temp)
}

func judge(t *testing.T, when string, warm, last footprint, heapSlack, daemonSlack int) {
	for _, figure := range []struct {
		name              string
		warm, last, slack int
	}{
		{"bytes of heap", warm.HeapBytes, last.HeapBytes, heapSlack},
		{"goroutines", warm.Goroutines, last.Goroutines, 5},
		{"descriptors", warm.Descriptors, last.Descriptors, 2},
		{"processes", warm.processes, last.processes, soakSessions},
		{"KiB in the daemon", warm.daemonKiB, last.daemonKiB, daemonSlack},
		{"KiB in the browser", warm.browserKiB, last.browserKiB, warm.browserKiB / 2},
	} {
		if figure.last > figure.warm+figure.slack {
			t.Errorf("%s, %s grew from %d to %d", when, figure.name, figure.warm, figure.last)
		}
	}
}
