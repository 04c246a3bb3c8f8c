package shell

import (
	"context"
	"fmt"
	"os/exec"
	"strings"
	"testing"
	"time"
)

func (r *rig) debug(text string, order Order) (*Debugger, <-chan Result) {
	debugger := NewDebugger(order)
	return debugger, inBackground(func(text string) Result {
		return r.must(r.RunScript(context.Background(), Script{Path: r.save("test.sh", text), Debugger: debugger}))
	}, text)
}

// spell writes marks as "2:passed 3:failed(why) 4-6:passed*2".
func spell(d *Debugger) string {
	_, trace := d.Trace()
	var words []string
	for _, m := range trace.Marks {
		word := fmt.Sprint(m.Line)
		if m.Last != m.Line {
			word += fmt.Sprint("-", m.Last)
		}
		word += ":" + string(m.State)
		if m.Sampled {
			word += "*many"
		} else if m.Turns > 1 {
			word += fmt.Sprint("*", m.Turns)
		}
		if m.Message != "" {
			word += "(" + m.Message + ")"
		}
		words = append(words, word)
	}
	return strings.Join(words, " ")
}

func (r *rig) awaitPause(d *Debugger, count int) (line int) {
	r.t.Helper()
	r.await("a pause", func() bool {
		_, trace := d.Trace()
		line = trace.Paused
		return trace.Pauses >= count
	})
	return line
}

func (r *rig) obey(d *Debugger, order Order) {
	r.t.Helper()
	if err := d.Obey(order); err != nil {
		r.t.Fatal(err)
	}
}

func TestMarks(t *testing.T) {
	r := newRig(t)
	r.save("lib.bash", "lib() {\ntrue\ntrue\ntrue\n}")
	for _, c := range [][2]string{
		{"true\necho why; false\ntrue", "1:passed 2:failed(why\nExit status 1) 3:passed"},
		{"#!/bin/bash -e\nf() {\n  true\n  nosuch\n}\nf\ntrue", "3:passed 4:failed(nosuch: command not found) 6:failed"},
		{"for i in 1 2 3; do\n  [ $i != 2 ]\ndone", "1:passed*3 2:failed*3(Exit status 1)"},
		{"ok() {\n  false\n}\nif ok; then\n  true\nfi\n[ a = b ] && true\ntrue", "2:passed 4:passed 7:ran 8:passed"},
		{"echo a \\\n  b |\n  cat\ncat <<END\n$(echo x)\nEND\ntrue", "1-3:passed 4-6:passed 7:passed"},
		{"seq 2 | while read -r n; do\n  echo $n\ndone\ntrue", "1:passed 2:passed*2 4:passed"},
		{"x=$(true)\n(\n  true\n  false\n)\ntrue", "1:passed 3:passed 4:failed(Exit status 1) 6:passed"},
		{"f() {\n  echo no >&2; false\n}\nx=$(f)\ntrue", "2:failed(no\nExit status 1) 4:failed 5:passed"},
		{"f() {\n  false\n}\necho $(f)\ntrue", "2:ran 4:passed 5:passed"},
		{"x=$(\n  true\n  true\n)\nexit\ntrue\ntrue", "1-4:passed 5:passed"},
		{"{\n  true\n} &\nwait", "2:ran 4:passed"},
		{"true\ntrue\nf() { true; }", "1:passed 2:passed"},
		{"f() { true; }\ntrue", "2:passed"},
		{"set -e\nbye() {\n  true\n}\ntrap bye EXIT\ntrap 'echo oh' ERR\nfalse", "1:passed 3:ran 5:passed 6:passed 7:failed(oh\nExit status 1)"},
		{"echo 'No stock' >&2\nexit 3", "1:passed 2:failed(No stock\nExit status 3)"},
		{"set -e\ntrue && [ a ] && false\n", "1:passed 2:failed(Exit status 1)"},
		{"true\n[ a ] && false", "1:passed 2:failed(Exit status 1)"},
		{"true\n\nfi", "1:ran 3:failed(syntax error near unexpected token `fi'\n`fi')"},
		{". ./lib.bash\nlib\nbash -c 'true\ntrue'", "1:passed 2:passed 3-4:passed"},
		{"case a in\n  a) true ;;\n  b) true ;;\nesac", "1:passed 2:passed"},
		{"set -eu\nfor i in $(seq 20000); do\n  [ $i != 19999 ]\n  n=$i\ndone", "1:passed 2:passed*many 3:failed*many(Exit status 1) 4:passed*many"},
	} {
		d, done := r.debug(c[0], Order{})
		<-done
		got := spell(d)
		if !strings.Contains(c[1], "many") || !strings.Contains(got, "3:failed") {
			if got != c[1] {
				t.Errorf("%s\ngot  %q\nwant %q", c[0], got, c[1])
			}
		} else if _, trace := d.Trace(); trace.Failed != 3 || !strings.Contains(got, "many") {
			t.Errorf("the long loop has %s", got)
		}
	}
}

// Plain bash is the oracle, also when each command waits for an answer.
func TestTracingChangesNothing(t *testing.T) {
	r := newRig(t)
	for _, text := range []string{
		"false; echo $?; : last; echo $_; false | (exit 4) | true; echo ${PIPESTATUS[*]}\n[[ ab =~ a(.) ]]\necho ${BASH_REMATCH[1]}",
		"set -euEo pipefail; trap 'echo \"err $LINENO $BASH_COMMAND $?\"' ERR; trap 'echo bye $?' EXIT\nf() { false; }\nf\necho no",
		"set -x\nf() { echo in; }\nf\nx=$(echo y)",
		"exec 5>&1; BASH_XTRACEFD=5\nset -x\necho a\necho b",
		"IFS=0123456789 PATH=; set -Cfu; printf() { echo no; }; read() { echo no; }\n( echo a )\necho b",
		"g() { echo g; }\nf() { trap 'echo returned' RETURN; g; }\nf",
		"f() { echo f; }\ntrap 'echo \"at $LINENO\"' DEBUG\nf",
		"seq 3 | { read -r a\nread -r b\necho $a $b; }\nRANDOM=1; echo $RANDOM\nsleep 0 & p=$!\n( : ); [ $p = $! ] && echo same",
		"set -a; x=1\nenv | grep -c -e __reel -e BASH_ENV\nbash -c 'trap -p DEBUG EXIT; echo $-'",
		"shopt -s extdebug\nfalse\necho $?",
	} {
		r.save("test.sh", text)
		plain := exec.Command("bash", "./test.sh")
		plain.Dir = r.folder
		want, _ := plain.CombinedOutput()
		for _, order := range []Order{{}, {Breakpoints: []int{1000}}} {
			_, done := r.debug(text, order)
			if got := <-done; got.Tail != string(want) || got.Exit != plain.ProcessState.ExitCode() {
				t.Errorf("%s\nwith %v: exit %d and\n%s\nwant\n%s", text, order, got.Exit, got.Tail, want)
			}
		}
	}
}

func TestTheUsersBashEnvIsRead(t *testing.T) {
	r := newRig(t, "BASH_ENV=$HOME/env.bash")
	r.save("env.bash", "mine=yes")
	r.expect(r.runScript(`echo $mine; bash -c 'echo $mine'`), Passed, 0, "yes\nyes\n")
}

func TestStepping(t *testing.T) {
	r := newRig(t)
	d, done := r.debug(`f() {
  echo f
}

f
x=$(f)
echo a \
  b | cat
seq 2 | while read -r n; do
  echo $n
done
read -r word
echo "got $word"`, Order{Breakpoints: []int{4}})
	for i, c := range []struct {
		line int
		next Order
	}{
		{5, Order{Action: StepOver}}, {6, Order{Action: Step}}, {2, Order{Action: Step}}, {7, Order{Action: Continue, Breakpoints: []int{10}}},
		{10, Order{Action: Continue, Breakpoints: []int{10}}}, {10, Order{Action: RunTo, Line: 12}}, {12, Order{Action: Continue}},
	} {
		if line := r.awaitPause(d, i+1); line != c.line {
			t.Fatalf("pause %d is at line %d, want %d", i+1, line, c.line)
		}
		r.typeIn(fmt.Sprintf("echo typed-$((%d))\r", i))
		r.awaitText(fmt.Sprintf("typed-%d\n", i))
		r.obey(d, c.next)
	}
	r.typeIn("mine\r")
	r.expect(<-done, Passed, 0, "got mine\n")
}

func TestPauseInALongLoop(t *testing.T) {
	r := newRig(t)
	d, done := r.debug("while :; do\n  i=1\n  j=2\ndone", Order{})
	r.await("sampling", func() bool { return strings.Contains(spell(d), "many") })
	r.obey(d, Order{Breakpoints: []int{3}})
	for i, want := range []int{3, 1, 2, 3} {
		if line := r.awaitPause(d, i+1); line != want {
			t.Fatalf("pause %d is at line %d, want %d", i+1, line, want)
		}
		r.obey(d, Order{Action: Step})
	}
	r.Stop()
	r.expect(<-done, Stopped, 130, "")
}

func TestTheLimitStandsStillInAPause(t *testing.T) {
	r := newRig(t, "AGENT_BROWSER_TIMEOUT=2")
	d, done := r.debug("echo on\nsleep 300", Order{Action: Step})
	r.awaitPause(d, 1)
	time.Sleep(r.workspace.limit + time.Second/10)
	r.obey(d, Order{Action: Continue})
	r.expect(<-done, TimedOut, 124, "on\n")
}

func TestStopInAPauseCleansUpAndRunsNoMore(t *testing.T) {
	r := newRig(t)
	for _, traps := range []string{"trap bye EXIT", "trap 'bye; exit' TERM"} {
		d, done := r.debug("bye() {\n  echo cleaned >&2\n}\n"+traps+"\necho more", Order{Breakpoints: []int{2, 5}})
		r.awaitPause(d, 1)
		r.Stop()
		if result := <-done; result.Tail != "cleaned\n" || spell(d) != "4:passed 5:stopped" {
			t.Errorf("%s printed %q and marked %s", traps, result.Tail, spell(d))
		}
	}
}

func TestSelectionsAreMarked(t *testing.T) {
	r := newRig(t)
	for range 2 {
		d := NewDebugger(Order{})
		r.must(r.RunSelection(context.Background(), Selection{Dir: r.folder, Before: "f() {\n true\n}\n", Text: "f\nnosuch\n", Debugger: d}))
		if got := spell(d); got != "4:passed 5:failed(bash: nosuch: command not found\nExit status 127)" {
			t.Errorf("got %s", got)
		}
	}
}
