package shell

import (
	"context"
	"errors"
	"os"
	"strconv"
	"strings"
	"testing"
)

func TestSelectionKnowsDefinitionsAbove(t *testing.T) {
	r := newRig(t, "USER=inherited")
	for script, want := range map[string]string{
		"A=1 B=\"$A 2\"; export C=3; readonly D=4; declare -i E=2+3\n«echo $B $(printenv C) $D $E»": "1 2 3 4 5",
		"greet() {\n  cat <<EOF\nhi $1\nEOF\n}\r\n«greet you\r\n»":                                  "hi you",
		"LIST=(a 'b c'); LIST+=(d); LIST[0]=z\n«echo ${#LIST[@]} ${LIST[0]}»":                       "3 z",
		"USER=mine\n«echo $USER»":                                                              "mine",
		"F=above\n«echo $F ${G-unset} $LINENO»\nG=below\nif then":                              "above unset 2",
		"main() {\n  local h=in arg=$1\n  «echo $h ${arg-unset}»\n}":                           "in unset",
		"if true; then I=then; else J=else\n«echo ${I-unset} $J»\nfi":                          "unset else",
		"other() { K=no; }\nL=no true\nM=no &\n«echo ${K-.}${L-.}${M-.}»":                      "...",
		"N=${NOT_SET:?needed}\nO=${NOT_SET:-default}\n«echo ${N-unset} $O»":                    "unset default",
		"EARLY=early\nEARLY=$(echo late)\nQ=$EARLY/out\nR=$Q/x\n«echo ${EARLY-.}${Q-.}${R-.}»": "...",
	} {
		r.expectPrints(script, want)
	}
}

func TestSelectionRunsNoCommandAbove(t *testing.T) {
	r := newRig(t)
	r.expectPrints("touch a\nB=$(touch b) C=`touch c`\nexport D=\"x$(touch d)\"\nE=(<(touch e))\nF=${NO:-$(touch f)}\n"+
		"G=1 >g\nH[$(touch h)]=1\ndeclare $(touch i)\nset -e\nexit\n«false; echo ran»", "ran")
	if files, _ := os.ReadDir(r.folder); len(files) > 0 {
		t.Errorf("commands ran: %v", files)
	}
}

func TestSelectionFindsTheScriptsFolder(t *testing.T) {
	r := newRig(t)
	r.save("data", "found\n")
	r.expectPrints(`A=${BASH_SOURCE%/*} B=$PWD
«cat "$A/data" "$B/data" "$(dirname "$0")/data" "$(dirname "${BASH_SOURCE[0]}")/data"»`, "found\nfound\nfound\nfound")
}

func TestSyntaxErrorAboveIsPointedOut(t *testing.T) {
	r := newRig(t)
	r.expectPrints("A=1\nfi\n«echo $A»", "1")
	r.awaitText("Line 2: ")
}

func TestEarlierSelectionsWinOverAssignmentsAbove(t *testing.T) {
	r := newRig(t)
	r.expectPrints("N=0\nT=${NO:-one}\n«N=$((N+1)); echo $N $T»", "1 one")
	r.expectPrints("N=0\nT=${T:-two}\n«N=$((N+1)); echo $N $T»", "2 two")
	r.expectPrints("«ID=$(echo 7); echo $ID»", "7")
	r.expectPrints("ID=$(echo 8)\nURL=/item/$ID\n«echo $URL»", "/item/7")
	for range 2 {
		r.expectPrints("S+=x\nf() { echo old; }\n«echo $S $(f)»", "x old")
	}
	r.expectPrints("f() { echo new; }\n«f»", "new")
}

func TestVariablesComeThroughExactly(t *testing.T) {
	r := newRig(t)
	r.runSelection(`TEXT=$'a\n"b" $(touch x) \'é\' \\ \e\n'; LIST=(1 '2 3'); export OUT=1; GONE=1; f() { echo "f$1"; }; g() { :; }; IFS=,`)
	r.runSelection("unset GONE; unset -f g; cd /")
	r.expectPrints(`[ "$TEXT" = $'a\n"b" $(touch x) \'é\' \\ \e\n' ] && echo "${LIST[*]} $(printenv OUT) ${GONE-gone} $(f 1) [$(type -t g)] $PWD"`,
		"1,2 3 1 gone f1 [] "+r.folder)
	for range 2 {
		r.expectPrints("readonly R=1; declare -rx S=2; declare -ra T=(3); echo $R$S$T", "123")
	}
}

func TestFailuresKeepVariables(t *testing.T) {
	r := newRig(t)
	r.runSelection("EARLIER=kept")
	for failure, exit := range map[string]int{
		"exit 4":                          4,
		"set -euo pipefail; false | true": 1,
		"set -eu; : $NOT_SET":             1,
		"set -u; : $NOT_SET":              1,
		": ${NOT_SET:?}":                  1,
		"die() { exit 5; }; die":          5,
		"trap 'rm -rf x' EXIT; exit 6":    6,
		"IFS=$'\\n\\t'; set -Cfa; exit 7": 7,
		"f() { local V=l; exit 8; }; f":   8,
		"set -e; f() { local V=l; g; }; g() { local V=m; false; }; f": 1,
	} {
		r.runSelection("unset V")
		r.expect(r.runSelection("V=set\n"+failure+"\nV=late"), Failed, exit, "")
		r.expectPrints("echo $EARLIER $V # after "+failure, "kept set")
	}
	r.expect(r.runSelection("if then"), Failed, 2, "syntax error")
	r.expect(r.runSelection("exec true"), Passed, 0, "")
	r.expect(r.runSelection("exec >/dev/null 2>&1"), Passed, 0, "")
	r.expectPrints("echo $EARLIER", "kept")
}

func TestStopKeepsVariablesAndEarlierJobs(t *testing.T) {
	r := newRig(t)
	r.runSelection("sleep 300 & echo $! >server.pid")
	for _, wait := range []string{"sleep 300", "read -r", "while :; do :; done"} {
		done := inBackground(r.runSelection, "V='"+wait+"'; echo \"in $V\"; "+wait)
		r.awaitText("in " + wait)
		r.Stop()
		r.expect(<-done, Stopped, 130, "")
		r.expectPrints(`echo "$V"`, wait)
	}
	if !alive(r.pidIn("server.pid")) {
		t.Error("an earlier selection's job was ended")
	}
}

func TestPromptSharesTheShellWithSelections(t *testing.T) {
	r := newRig(t)
	r.typeIn("set -e; TYPED=1; echo $$ >shell.pid\r")
	shell := r.pidIn("shell.pid")
	r.typeIn("echo half a line")
	r.expectPrints("TYPED=0\n«false; SELECTED=2; echo $TYPED $$»", "1 "+strconv.Itoa(shell))
	r.runScript("true")
	r.typeIn("echo \"<$SELECTED>\"\r")
	r.awaitText("<2>")
}

func TestBusyPromptRefusesASelectionUntilStopped(t *testing.T) {
	r := newRig(t)
	r.typeIn("bash -c 'echo $$ >busy.pid; exec sleep 300'\r")
	busy := r.pidIn("busy.pid")
	if _, err := r.RunSelection(context.Background(), Selection{Text: ":"}); !errors.Is(err, ErrBusy) {
		t.Errorf("got %v", err)
	}
	r.Stop()
	r.await("the command's end", func() bool { return !alive(busy) })
	r.expectPrints("echo free", "free")
}

func TestExitAtThePromptMakesWayForANewShell(t *testing.T) {
	r := newRig(t)
	first := r.lasting
	r.typeIn("exit\r")
	r.await("the shell's end", first.hasEnded)
	r.awaitText("Press a key")
	r.expectPrints("echo again", "again")
	if strings.Contains(r.shown(), "__reel") {
		t.Error("the shell's workings show")
	}
}
