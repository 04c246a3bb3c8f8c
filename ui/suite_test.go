package ui_test

import (
	"os"
	"path/filepath"
	"testing"
)

func TestRunAll(t *testing.T) {
	server := newServer(t)
	server.writeScript("_helper.sh", "exit 1")
	server.writeScript("a.sh", `[ "${WORD:?}" = sesame ]`)
	server.writeScript("b.sh", "until [ -e go ]; do sleep 0.05; done; exit 3")
	s := show(server.start())
	results := s.eval(`[...document.querySelectorAll(".script .sign:not([hidden])")].map(e => e.dataset.outcome).join()`)
	runAll := func() {
		s.press("Run all")
		s.submit("WORD", "sesame")
	}

	runAll()
	s.equals(results, "passed,running")
	s.load()
	s.equals(s.text("#suite-state"), "1 of 2 done")
	s.press("Stop all")
	s.shows(s.text("#suite-state"), "^1 passed, 1 stopped")
	s.equals(results, "passed,stopped")

	s.must(os.WriteFile(filepath.Join(s.scripts, "go"), nil, 0o600))
	runAll()
	s.shows(s.text("#suite-state"), "^1 passed, 1 failed")
	s.equals(results, "passed,failed")

	s.writeScript("b.sh", "true")
	s.reel("run", filepath.Join(s.scripts, "b.sh"))
	s.equals(results, "passed,passed")
}
