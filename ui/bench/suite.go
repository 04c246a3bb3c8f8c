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
		ours = append(ours, must(b.timeSuite(b.reel, func() error {
			b.reel.do("run", "-j", strconv.Itoa(suiteJobs), dir)
			return nil
		})))
		// Now and then its wait fails as the page navigates. Such a round does not count.
		if took, err := b.timeSuite(b.rival, func() error { return b.runWithBash(dir, scripts) }); err == nil {
			theirs = append(theirs, took)
		} else {
			fmt.Fprintln(os.Stderr, err)
		}
	}
	if theirs == nil {
		fmt.Printf("| %s | %s | failed | |\n", name, milliseconds(median(ours)))
		return
	}
	printTimes(name, median(ours), median(theirs))
}

// timeSuite starts with no browser running, and checks every script's answer.
func (b *bench) timeSuite(t *tool, run func() error) (time.Duration, error) {
	b.reel.closeAll()
	b.rival.closeAll()
	start := time.Now()
	if err := run(); err != nil {
		return 0, err
	}
	took := time.Since(start)
	for n := range suiteSize {
		answer := filepath.Join(t.home, fmt.Sprint("answer-", n))
		t.expect(string(must(os.ReadFile(answer))), fmt.Sprintf("Thanks Ada%d pe", n))
		check(os.Remove(answer))
	}
	return took, nil
}

func (b *bench) runWithBash(bin string, scripts []string) error {
	var running sync.WaitGroup
	slots := make(chan struct{}, suiteJobs)
	problems := make([]error, len(scripts))
	for n, script := range scripts {
		slots <- struct{}{}
		running.Go(func() {
			defer func() { <-slots }()
			bash := exec.Command("bash", script)
			bash.Env = slices.Concat(b.rival.env, []string{"PATH=" + bin + ":" + os.Getenv("PATH"), fmt.Sprint("AGENT_BROWSER_SESSION=s", n)})
			if output, _, err := runToFile(bash, b.rival.home); err != nil {
				problems[n] = fmt.Errorf("%s under agent-browser: %w\n%s", script, err, output)
			}
		})
	}
	running.Wait()
	return errors.Join(problems...)
}
