package shell

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"testing"

	"reel/scripts/library"
)

func TestScriptKnowsItsOwnPlace(t *testing.T) {
	r := newRig(t)
	r.save("lib.bash", "greet() { echo hello; }")
	path := r.save("Grüße an $USER.SH", `#!/bin/bash
set -euo pipefail
source "$(dirname "${BASH_SOURCE[0]}")/lib.bash"
[[ "${BASH_SOURCE[0]}" == "$0" ]] && greet
echo "$(cd "$(dirname "$0")" && pwd)/$(basename "$0") $# $LINENO"
no-such-command`)
	result := r.must(r.RunScript(context.Background(), Script{Path: path}))
	r.expect(result, Failed, 127, "hello\n"+path+" 0 5\n./Grüße an $USER.SH: line 6: no-such-command")
}

func TestScriptsAsPeopleSaveThem(t *testing.T) {
	r := newRig(t)
	for _, text := range []string{
		"#!/bin/bash\r\nset -eu\r\nif true; then\r\n  echo \\\r\n [é]\r\nfi\r\n",
		"\ufeff#!/bin/bash\necho [é]",
		"\xff\xfee\x00c\x00h\x00o\x00 \x00[\x00\xe9\x00]\x00\r\x00\n\x00",
		"{ echo [é]; } >out\ncat \"$HOME/out\"",
	} {
		r.expect(r.runScript(text), Passed, 0, "[é]\n")
	}
	r.expect(r.runScript(""), Passed, 0, "")
	for _, first := range []string{"/bin/bash -e", "/usr/bin/env -S bash -e -u", "/bin/bash -o errexit"} {
		r.expect(r.runScript("#!"+first+"\nfalse\ntrue"), Failed, 1, "")
	}
	r.expect(r.runScript("#!/usr/bin/env -S bash -euo pipefail\nfalse | true\ntrue"), Failed, 1, "")
	r.expect(r.runScript("echo one\nif then"), Failed, 2, "line 2")
}

func TestMissingScriptIsAnError(t *testing.T) {
	r := newRig(t)
	if _, err := r.RunScript(context.Background(), Script{Path: filepath.Join(r.folder, "gone.sh")}); !errors.Is(err, library.ErrNotFound) {
		t.Errorf("got %v", err)
	}
	r.expect(r.runScript("echo next"), Passed, 0, "next")
}

func TestSavingDoesNotDisturbARun(t *testing.T) {
	r := newRig(t)
	done := inBackground(r.runScript, "echo ready; read -r\necho original")
	r.awaitText("ready\n")
	r.save("test.sh", "echo ready; read -r\necho replaced")
	r.typeIn("\r")
	r.expect(<-done, Passed, 0, "original")
}

func TestScriptIsFreshAndLeavesNothingBehind(t *testing.T) {
	r := newRig(t)
	r.runSelection("export FROM_SELECTION=1")
	r.expect(r.runScript(`nohup sleep 300 >/dev/null 2>&1 & echo $! >left.pid; echo "[${FROM_SELECTION-}]"`), Passed, 0, "[]")
	if files, _ := os.ReadDir(r.folder); alive(r.pidIn("left.pid")) || len(files) != 2 {
		t.Errorf("a process or a file is left: %v", files)
	}
}

func TestStopLetsAScriptCleanUp(t *testing.T) {
	r := newRig(t)
	ctx, cancel := context.WithCancel(context.Background())
	defer cancel()
	done := inBackground(func(text string) Result { return r.must(r.RunScript(ctx, Script{Path: r.save("test.sh", text)})) },
		"trap 'echo cleaned' EXIT; echo ready; read -r")
	r.awaitText("ready\n")
	cancel()
	r.expect(<-done, Stopped, 130, "ready\ncleaned\n")
}

func TestOutputThroughTeeIsKept(t *testing.T) {
	r := newRig(t)
	r.expect(r.runScript("exec > >(tee log); seq 5000"), Passed, 0, "\n5000\n")
}
