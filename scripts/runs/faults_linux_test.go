package runs_test

import (
	"bytes"
	"os"
	"regexp"
	"testing"

	"golang.org/x/sys/unix"

	"reel/scripts/runs"
)

func TestAFullDiskFailsARunAndSparesTheOthers(t *testing.T) {
	p := newProject(t, `reel open "$SHOP"
[ -z "$GATE" ] || read -r <"$GATE"
reel click '#save'
reel wait --text Saved
`)
	temp := p.home.OwnTemp(t)
	good := p.run(runs.Passed)

	gate := p.script + ".gate"
	if err := unix.Mkfifo(gate, 0o600); err != nil {
		t.Fatal(err)
	}
	var output bytes.Buffer
	cmd := p.home.Command("run", p.script)
	cmd.Env, cmd.Stdout, cmd.Stderr = append(cmd.Env, "GATE="+gate), &output, &output
	if err := cmd.Start(); err != nil {
		t.Fatal(err)
	}
	waiting, err := os.OpenFile(gate, os.O_WRONLY, 0) // It opens when the script has got that far.
	if err != nil {
		t.Fatal(err)
	}
	// A limit on the size of files fails a write halfway, as a full disk does, and needs no privilege.
	if err := unix.Prlimit(cmd.Process.Pid, unix.RLIMIT_FSIZE, &unix.Rlimit{Cur: 100, Max: unix.RLIM_INFINITY}, nil); err != nil {
		t.Fatal(err)
	}
	_, _ = waiting.WriteString("\n")
	_, _ = waiting.Close(), cmd.Wait()
	if cmd.ProcessState.ExitCode() != 1 || !regexp.MustCompile(`cannot keep the run's evidence: .*(events.jsonl|jpg): file too large`).Match(output.Bytes()) {
		t.Errorf("it ended with %v:\n%s", cmd.ProcessState, &output)
	}
	if cut := p.latest(); cut.ID == good.ID || cut.Outcome == runs.Passed || cut.Outcome == runs.Running {
		t.Errorf("the run %s is listed as %s", cut.ID, cut.Outcome)
	}
	if again, err := p.store.Read(good.ID); err != nil || again.Outcome != runs.Passed || len(again.Steps) != len(good.Steps) {
		t.Errorf("the older run is damaged: %v", err)
	}
	p.run(runs.Passed)
	p.home.AwaitNothingLeft(t, temp)
}

func TestAPictureThatCannotBeWrittenIsReported(t *testing.T) {
	p := newProject(t, `mkdir "$REEL_HOME/runs/$REEL_RUN/0001.jpg"
reel open "$SHOP"
`)
	output, err := p.home.Command("run", p.script).CombinedOutput()
	if err == nil || !regexp.MustCompile(`cannot keep the run's evidence: .*0001.jpg: is a directory`).Match(output) {
		t.Errorf("it ended with %v:\n%s", err, output)
	}
}
