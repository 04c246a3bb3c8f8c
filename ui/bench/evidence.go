package main

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"
)

// measureEvidence times `reel run` on scripts, and on the same scripts with their commands kept out of the run.
func (b *bench) measureEvidence() {
	order := fmt.Sprintf("reel open %s/form.html\nWAIT\nreel snapshot -i\nreel fill '#name' Ada\nreel select '#country' Peru\n"+
		"reel check '#terms'\nreel click '#send'\nWAIT\nreel expect text h1 'Thanks Ada'\n", b.site)
	quick, short := strings.ReplaceAll(order, "WAIT", ":"), fmt.Sprintf(shortScript, b.site, suiteSize)
	for _, row := range []struct {
		name, script string
		copies, jobs int
	}{
		{"evidence of the script", strings.ReplaceAll(order, "WAIT", "reel wait --load networkidle"), 1, 1},
		{"evidence of one order with no waits", quick, 1, 1},
		{"evidence of ten orders with no waits", strings.Repeat(quick, 10), 1, 1},
		{"evidence of 4 scripts of five such orders, 2 at a time", strings.Repeat(quick, 5), 4, suiteJobs},
		{"evidence of 8 of the suite's scripts, 1 at a time", short, 8, 1},
		{"evidence of 8 of the suite's scripts, 2 at a time", short, 8, suiteJobs},
	} {
		if !b.only.MatchString(row.name) {
			continue
		}
		// The browser's start is no part of it. Scripts always have a LANG, and share only a browser with the same.
		reel := *b.reel
		reel.env = append(slices.Clone(reel.env), "LANG=C.UTF-8")
		reel.do("--session", "evidence", "open", "about:blank")
		dir := must(os.MkdirTemp(b.dir, "evidence"))
		var times [2][]time.Duration
		for range 15 {
			for i, opening := range []string{"set -e\n", "set -e; unset REEL_RUN\n"} {
				for n := range row.copies {
					check(os.WriteFile(filepath.Join(dir, fmt.Sprint(n, ".sh")), []byte(opening+row.script), 0o600))
				}
				time.Sleep(10 * pause) // The browser is still clearing away the last round's session.
				reel.spent = 0
				reel.expect(reel.timed("run", "-j", fmt.Sprint(row.jobs), dir), fmt.Sprint(row.copies, " passed"))
				times[i] = append(times[i], reel.spent)
			}
		}
		reel.do("--session", "evidence", "close")
		with, without := median(times[0]), median(times[1])
		fmt.Printf("| %s | %s, and %s without: %+.0f%% |\n", row.name, milliseconds(with), milliseconds(without), 100*(with.Seconds()/without.Seconds()-1))
	}
}
