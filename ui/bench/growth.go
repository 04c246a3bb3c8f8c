package main

import (
	"fmt"
	"os"
	"path/filepath"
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
		b.grow(work.name, work.usual, func(size int) (time.Duration, float64) {
			t.spent = 0
			work.run(size)
			return t.spent, t.memory()
		})
	}
}

func (b *bench) grow(name string, usual int, run func(size int) (took time.Duration, memory float64)) {
	if !b.only.MatchString(name) {
		return
	}
	var times [2]time.Duration
	var memory [2]float64
	for i, size := range []int{usual, 10 * usual} {
		b.reel.closeAll()
		times[i], memory[i] = run(size)
	}
	fmt.Printf("| %s | %s, %.0f MiB | %s, %.0f MiB | %.1fx, %.1fx |\n", name,
		milliseconds(times[0]), memory[0], milliseconds(times[1]), memory[1], float64(times[1])/float64(times[0]), memory[1]/memory[0])
}

// measureWorkbenchGrowth times work that a person starts in the workbench and waits for.
func (b *bench) measureWorkbenchGrowth() {
	inWorkbench := func(work func(v *tool, size int)) func(int) (time.Duration, float64) {
		return func(size int) (time.Duration, float64) {
			address, stop := b.workbench("form.html")
			defer stop()
			v := b.viewer(address)
			defer v.closeAll()
			work(v, size)
			return v.spent, b.reel.memory()
		}
	}
	write := func(name, text string) { check(os.WriteFile(filepath.Join(b.scripts, name), []byte(text), 0o600)) }
	b.grow("list 100 new scripts and open the last", 100, inWorkbench(func(v *tool, size int) {
		for n := range size {
			write(fmt.Sprintf("script-%04d.sh", n), fmt.Sprintf("echo number %d\n", n))
		}
		v.timed("click", fmt.Sprintf("text=script-%04d.sh", size-1))
		v.timed("expect", "text", "#code", fmt.Sprintf("number %d", size-1))
	}))
	b.grow("run a script that prints 10 MB", 10, inWorkbench(func(v *tool, size int) {
		write("loud.sh", fmt.Sprintf("yes 'a line of output that is fifty characters long...' | head -c %d000000\necho; echo THE END\n", size))
		v.do("click", "#script-list >> text=loud.sh")
		v.do("expect", "text", "#code", "THE END")
		v.timed("click", "#run")
		v.timed("--timeout", "60000", "expect", "text", ".xterm-rows", "loud.sh passed")
	}))
}
