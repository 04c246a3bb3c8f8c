package main

import (
	"fmt"
	"strconv"
	"time"
)

// measureGrowth runs Reel alone at two sizes. Work that scales well grows about tenfold, or less.
func (b *bench) measureGrowth() {
	t, form := b.reel, b.site+"/form.html"
	rowsPage := func(elements int) { t.do("open", b.site+"/rows-"+strconv.Itoa(elements/10)+".html") }
	for _, work := range []struct {
		name  string
		usual int
		run   func(size int)
	}{
		{"first snapshot of 10,000 elements", 10_000, func(size int) {
			rowsPage(size)
			t.do("screenshot", "./drawn.png")
			t.expect(t.timed("snapshot", "-i"), fmt.Sprintf(`link "Item %d"`, size/10))
		}},
		{"click by role among 10,000 elements", 10_000, func(size int) {
			rowsPage(size)
			t.do("screenshot", "./drawn.png")
			t.timed("click", `role=checkbox[name="Pick 7"]`)
			t.expect(t.do("get", "count", ":checked"), "1")
		}},
		{"snapshot of 5 frames, cross-site and not", 5, func(size int) {
			t.do("open", form)
			t.do("eval", fmt.Sprintf(`await Promise.all(Array.from({length: %d}, (_, i) => new Promise(onload =>
				document.body.append(Object.assign(document.createElement('iframe'), {onload, src: [%q, %q][i %% 2] + '/done.html?n=' + i})))))`, size, b.site, b.other))
			t.expect(t.timed("snapshot", "-i"), fmt.Sprintf("Thanks %d", size-1))
		}},
		{"open 5 tabs and list them", 5, func(size int) {
			t.do("open", form)
			for range size {
				t.timed("tab", "new", form)
			}
			t.expect(t.timed("tab"), fmt.Sprintf("[t%d]", size+1))
		}},
		{"10,000 requests", 10_000, func(size int) {
			t.do("open", form)
			t.timed("--timeout", "900000", "eval", fmt.Sprintf(`let n = 0; await Promise.all(Array.from({length: 6}, async () => {
				while (n++ < %d) await (await fetch('/_/delay?n=' + n)).text(); })); await fetch('/_/delay?last')`, size))
			t.expect(t.timed("network", "requests"), "?last")
		}},
	} {
		if !b.only.MatchString(work.name) {
			continue
		}
		var times [2]time.Duration
		var memory [2]float64
		for i, size := range []int{work.usual, 10 * work.usual} {
			t.closeAll()
			t.spent = 0
			work.run(size)
			times[i], memory[i] = t.spent, t.memory()
		}
		fmt.Printf("| %s | %s, %.0f MiB | %s, %.0f MiB | %.1fx, %.1fx |\n", work.name,
			milliseconds(times[0]), memory[0], milliseconds(times[1]), memory[1], float64(times[1])/float64(times[0]), memory[1]/memory[0])
	}
}
