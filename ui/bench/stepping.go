package main

import (
	"fmt"
	"strings"
	"time"
)

// stepper presses Step, and times each press until the gutter's arrow has moved.
const stepper = `
const position = document.querySelector('#debug-state');
const delays = [];
for (let line = 1; line <= 31; line++) {
  const start = performance.now();
  document.querySelector('#debug-step').click();
  while (position.textContent !== 'Paused at line ' + line)
    await new Promise(changed => new MutationObserver(changed).observe(position, { childList: true }));
  delays.push(performance.now() - start);
  await new Promise(done => setTimeout(done, 100));
}
delays.sort((a, b) => a - b)[15]`

func (b *bench) measureStepping() {
	if !b.only.MatchString("stepping") {
		return
	}
	b.reel.closeAll()
	address, stop := b.workbench("flip.html")
	defer stop()
	v := b.viewer(address)
	defer v.closeAll()
	write := func(script string) {
		v.do("focus", "label=Source")
		v.do("press", "ControlOrMeta+a")
		v.do("keyboard", "inserttext", script)
	}

	write(strings.Repeat("reel get title\n", 31))
	fmt.Printf("| Step over a `get title`, to the pause at the next line | %s |\n",
		milliseconds(time.Duration(number(v.do("eval", stepper))*float64(time.Millisecond))))
	v.do("click", "#stop")

	write("for i in {1..100000}; do\n  n=$i\ndone\n")
	v.do("click", "#run")
	v.do("wait", "#run-state[data-state=passed]")
	fmt.Printf("| a loop of 100,000 turns, with line marks | %s |\n", strings.TrimPrefix(v.do("get", "text", "#run-state"), "Passed in "))
}
