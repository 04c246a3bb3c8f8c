package shell

import (
	"context"
	"errors"
	"os"
	"strings"
	"testing"
	"time"

	"golang.org/x/sys/unix"
	"pgregory.net/rapid"
)

func TestRunsGetFolderEnvironmentAndBinary(t *testing.T) {
	bothWays(t, func(r *rig, run func(string) Result) {
		result := run(`pwd; echo "$AGENT_BROWSER_SESSION"; reel x; agent-browser x; [ -t 0 ] && echo terminal; env | grep -c __reel; exit 3`)
		r.expect(result, Failed, 3, r.folder+"\nworkbench\nthis binary as reel\nthis binary as agent-browser\nterminal\n0\n")
		r.awaitText("failed with exit status 3")
	}, "AGENT_BROWSER_SESSION=workbench")
}

func TestRunsTakeTypingAndResizing(t *testing.T) {
	bothWays(t, func(r *rig, run func(string) Result) {
		r.Resize(90, 20)
		done := inBackground(run, `stty size; read -r -p 'Name? ' name; echo "got $name"; stty size`)
		r.awaitText("20 90\nName? ")
		r.Resize(71, 33)
		r.Resize(0, -1)
		r.typeIn("café 日本\r")
		r.expect(<-done, Passed, 0, "got café 日本\n33 71\n")
	})
}

func TestStopEndsAllButTheDaemon(t *testing.T) {
	bothWays(t, func(r *rig, run func(string) Result) {
		done := inBackground(run, `echo before
reel daemon &
sleep 300 & echo $! >plain.pid
bash -c 'trap "" TERM HUP INT; echo $$ >stubborn.pid; while :; do sleep 1; done' &
set -m
(sleep 300 & echo $! >orphan.pid)
sleep 300 & echo $! >job.pid
sleep 300
echo after`)
		daemon := r.pidIn("daemon.pid")
		defer func() { _ = unix.Kill(daemon, unix.SIGKILL) }()
		started := []int{r.pidIn("plain.pid"), r.pidIn("stubborn.pid"), r.pidIn("orphan.pid"), r.pidIn("job.pid")}
		r.Stop()
		r.expect(<-done, Stopped, 130, "before\n")
		for i, pid := range started {
			if alive(pid) {
				r.t.Errorf("process %d survived", i)
			}
		}
		if !alive(daemon) || strings.Contains(r.shown(), "\nafter") {
			r.t.Error("the daemon was ended, or the script went on")
		}
	})
}

func TestStopAtAnyMoment(t *testing.T) {
	bothWays(t, func(r *rig, run func(string) Result) {
		r.expectPrints("kept=yes; echo $kept", "yes")
		for delay := range 12 {
			done := inBackground(run, "sleep 300")
			r.await("the run", func() bool {
				r.Terminal.mu.Lock()
				defer r.Terminal.mu.Unlock()
				return r.stop != nil
			})
			time.Sleep(time.Duration(delay) * time.Millisecond)
			r.Stop()
			r.expect(<-done, Stopped, 130, "")
		}
		r.expectPrints("echo $kept", "yes")
	})
}

func TestTimeLimit(t *testing.T) {
	bothWays(t, func(r *rig, run func(string) Result) {
		r.expect(run("while :; do :; done"), TimedOut, 124, "")
		r.awaitText("AGENT_BROWSER_TIMEOUT")
	}, "AGENT_BROWSER_TIMEOUT=0.3")
}

func TestTimeLimitSetting(t *testing.T) {
	for setting, want := range map[string]time.Duration{"": time.Minute, " 120 ": 2 * time.Minute, "0.5": time.Second / 2} {
		if got, err := parseLimit(setting); got != want || err != nil {
			t.Errorf("%q is %v, %v", setting, got, err)
		}
	}
	for _, setting := range []string{"0", "-1", "soon", "NaN"} {
		if _, err := Open(Options{Env: []string{"AGENT_BROWSER_TIMEOUT=" + setting}}); err == nil || !strings.Contains(err.Error(), setting) {
			t.Errorf("%q gave %v", setting, err)
		}
	}
}

func TestCtrlCInterruptsARun(t *testing.T) {
	bothWays(t, func(r *rig, run func(string) Result) {
		done := inBackground(run, "bash -c 'echo ready; exec sleep 300'; echo after")
		r.awaitText("ready\n")
		r.typeIn(keyInterrupt)
		r.expect(<-done, Failed, 130, "ready\n")
	})
}

func TestOneRunAtATime(t *testing.T) {
	bothWays(t, func(r *rig, run func(string) Result) {
		done := inBackground(run, "echo ready; read -r")
		r.awaitText("ready\n")
		_, first := r.RunScript(context.Background(), Script{Path: r.save("other.sh", ":")})
		_, second := r.RunSelection(context.Background(), Selection{Text: ":"})
		if !errors.Is(first, ErrBusy) || !errors.Is(second, ErrBusy) {
			r.t.Errorf("got %v and %v", first, second)
		}
		r.typeIn("\r")
		r.expect(<-done, Passed, 0, "")
	})
}

func TestCloseEndsEverything(t *testing.T) {
	bothWays(t, func(r *rig, run func(string) Result) {
		r.runSelection("sleep 300 & echo $! >earlier.pid")
		done := inBackground(run, "sleep 300 & echo $! >current.pid; wait")
		earlier, current := r.pidIn("earlier.pid"), r.pidIn("current.pid")
		if err := r.Close(); err != nil {
			r.t.Error(err)
		}
		r.expect(<-done, Stopped, 130, "")
		_, left := os.Stat(r.workspace.dir)
		if _, err := r.Write([]byte("x")); alive(earlier) || alive(current) || left == nil || !errors.Is(err, ErrClosed) {
			r.t.Errorf("something is left; typing gave %v", err)
		}
	})
}

func TestAllOutputArrivesBeforeTheResult(t *testing.T) {
	bothWays(t, func(r *rig, run func(string) Result) {
		result := run("seq 30000")
		r.expect(result, Passed, 0, "29999\n30000\n")
		if !strings.Contains(r.shown(), "\n1\n2\n") || !strings.Contains(r.shown(), "30000\n✓") || len(result.Tail) > tailSize {
			r.t.Errorf("output is missing, or the tail has %d bytes", len(result.Tail))
		}
	})
}

func TestTailHoldsOnlyWholeLines(t *testing.T) {
	s := screen{out: writerFunc(func(data []byte) (int, error) { return len(data), nil })}
	s.show([]byte(strings.Repeat("x", tailSize) + "hun"))
	s.show([]byte("ter2\r\n\x1b[31mlast\x1b[0m\r\n"))
	if tail := s.takeTail(); tail != "last\n" {
		t.Errorf("got %q", tail)
	}
}

func TestReportsSurviveAnySplitting(t *testing.T) {
	opening := newReportOpening()
	stream := "a\x1b[1mé\x1b]reel-fake;1\a" + opening + "7\a\x1b" + opening + "prompt\ab"
	for seed := range 200 {
		var got strings.Builder
		r := reports{
			opening: []byte(opening),
			show:    func(data []byte) { got.Write(data) },
			report:  func(message string) { got.WriteString("<" + message + ">") },
		}
		rest := stream
		for _, size := range append(rapid.SliceOf(rapid.IntRange(1, 30)).Example(seed), len(stream)) {
			size = min(size, len(rest))
			r.feed([]byte(rest[:size]))
			rest = rest[size:]
		}
		if want := "a\x1b[1mé\x1b]reel-fake;1\a<7>\x1b<prompt>b"; got.String() != want {
			t.Fatalf("seed %d: got %q", seed, got.String())
		}
	}
}
