package main

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"sync"
	"sync/atomic"
	"time"
)

const (
	suiteSize = 50
	suiteJobs = 2
)

// shortScript fills in the form, and leaves the answer in a file for the benchmark to check.
const shortScript = `set -eu
agent-browser open %[1]s/form.html
agent-browser fill '#name' Ada%[2]d
agent-browser select '#country' Peru
agent-browser click '#send'
agent-browser wait --text Thanks
agent-browser get text h1 >"$HOME/answer-%[2]d"
agent-browser close
`

// compareSuite runs the same files with `reel run`, and with bash and agent-browser in a session each.
func (b *bench) compareSuite() {
	name := fmt.Sprintf("suite of %d scripts, %d at a time", suiteSize, suiteJobs)
	if !b.only.MatchString(name) {
		return
	}
	dir := must(os.MkdirTemp(b.dir, "suite"))
	var scripts []string
	for n := range suiteSize {
		scripts = append(scripts, filepath.Join(dir, fmt.Sprint(n, ".sh")))
		check(os.WriteFile(scripts[n], fmt.Appendf(nil, shortScript, b.site, n), 0o600))
	}
	check(os.Symlink(b.rival.binary, filepath.Join(dir, "agent-browser")))
	var ours, theirs []time.Duration
	for range 3 {
		ours = append(ours, b.timeSuite(b.reel, func() { b.reel.do("run", "-j", strconv.Itoa(suiteJobs), dir) }))
		var wasted time.Duration
		took := b.timeSuite(b.rival, func() { wasted = b.runWithBash(dir, scripts) })
		theirs = append(theirs, took-wasted/suiteJobs)
	}
	printTimes(name, median(ours), median(theirs))
}

// timeSuite starts with no browser running, and checks every script's answer.
func (b *bench) timeSuite(t *tool, run func()) time.Duration {
	b.reel.closeAll()
	b.rival.closeAll()
	start := time.Now()
	run()
	took := time.Since(start)
	for n := range suiteSize {
		answer := filepath.Join(t.home, fmt.Sprint("answer-", n))
		t.expect(string(must(os.ReadFile(answer))), fmt.Sprintf("Thanks Ada%d pe", n))
		check(os.Remove(answer))
	}
	return took
}

// runWithBash repeats a script that fails, as one now and then does while its page navigates, and returns the time of those tries.
func (b *bench) runWithBash(bin string, scripts []string) time.Duration {
	const tries = 3
	var running sync.WaitGroup
	var wasted atomic.Int64
	slots := make(chan struct{}, suiteJobs)
	problems := make([]error, len(scripts))
	for n, script := range scripts {
		slots <- struct{}{}
		running.Go(func() {
			defer func() { <-slots }()
			for range tries {
				start := time.Now()
				if problems[n] = b.bash(bin, n, script); problems[n] == nil {
					return
				}
				_ = b.bash(bin, n, "-c", "agent-browser close") // The next try starts afresh, or fails too.
				wasted.Add(int64(time.Since(start)))
			}
		})
	}
	running.Wait()
	check(errors.Join(problems...))
	return time.Duration(wasted.Load())
}

func (b *bench) bash(bin string, session int, args ...string) error {
	bash := exec.Command("bash", args...)
	bash.Env = slices.Concat(b.rival.env, []string{"PATH=" + bin + ":" + os.Getenv("PATH"), fmt.Sprint("AGENT_BROWSER_SESSION=s", session)})
	if output, _, err := runToFile(bash, b.rival.home); err != nil {
		return fmt.Errorf("%q under agent-browser: %w\n%s", args, err, output)
	}
	return nil
}
