package main

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"time"
)

// measureEvidence times `reel run` on a script, and on the same script with its commands kept out of the run.
func (b *bench) measureEvidence() {
	order := fmt.Sprintf("reel open %s/form.html\nWAIT\nreel snapshot -i\nreel fill '#name' Ada\nreel select '#country' Peru\n"+
		"reel check '#terms'\nreel click '#send'\nWAIT\nreel expect text h1 'Thanks Ada'\n", b.site)
	for _, row := range [][2]string{
		{"evidence of the script", strings.ReplaceAll(order, "WAIT", "reel wait --load networkidle")},
		{"evidence of one order with no waits", strings.ReplaceAll(order, "WAIT", ":")},
		{"evidence of ten orders with no waits", strings.Repeat(strings.ReplaceAll(order, "WAIT", ":"), 10)},
	} {
		if !b.only.MatchString(row[0]) {
			continue
		}
		b.reel.do("open", "about:blank") // The browser's start is no part of it.
		path := filepath.Join(b.dir, "evidence.sh")
		var times [2][]time.Duration
		for range 11 {
			for i, opening := range []string{"set -e\n", "set -e; unset REEL_RUN\n"} {
				check(os.WriteFile(path, []byte(opening+row[1]), 0o600))
				time.Sleep(10 * pause) // The browser is still clearing away the last round's session.
				b.reel.spent = 0
				b.reel.expect(b.reel.timed("run", path), "1 passed")
				times[i] = append(times[i], b.reel.spent)
			}
		}
		with, without := median(times[0]), median(times[1])
		fmt.Printf("| %s | %s, and %s without: %+.0f%% |\n", row[0], milliseconds(with), milliseconds(without), 100*(with.Seconds()/without.Seconds()-1))
	}
}
