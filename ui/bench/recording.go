package main

import (
	"fmt"
	"strings"
	"time"
)

// clickToLine times each press in the preview until the editor has one more line.
const clickToLine = `
const code = document.querySelector('#code');
const lines = () => code.innerText.split('Add to cart').length;
var written;
addEventListener('pointerdown', ({ timeStamp }) => {
  const before = lines();
  written = new Promise(resolve => new MutationObserver(() => lines() > before && resolve(performance.now() - timeStamp))
    .observe(code, { subtree: true, childList: true, characterData: true }));
}, true);
const view = document.querySelector('#picture').getBoundingClientRect();
[view.x + X * view.width / 1280, view.y + Y * view.height / 720].join(' ')`

// measureRecording clicks a button that every row has, so that each line needs a selector scoped to its row.
func (b *bench) measureRecording() {
	if !b.only.MatchString("recording") {
		return
	}
	b.reel.closeAll()
	address, stop := b.workbench("rows-1000.html")
	defer stop()
	v := b.viewer(address)
	defer v.closeAll()
	v.do("click", "#record")
	v.do("wait", "#record[aria-pressed=true]")
	const middle = "{ const b = document.querySelectorAll('button')[4].getBoundingClientRect(); [b.x + b.width / 2, b.y + b.height / 2].join(' ') }"
	place := strings.Fields(strings.Trim(b.reel.do("--session", "workbench", "eval", middle), `"`))
	point := v.do("eval", strings.NewReplacer("X", place[0], "Y", place[1]).Replace(clickToLine))
	v.do(append([]string{"mouse", "move"}, strings.Fields(strings.Trim(point, `"`))...)...)
	var delays []time.Duration
	for range 7 {
		time.Sleep(700 * time.Millisecond)
		lines := strings.Fields(v.do("batch", "mouse down", "mouse up", "eval written"))
		delays = append(delays, time.Duration(number(lines[len(lines)-1])*float64(time.Millisecond)))
	}
	v.expect(v.do("get", "text", "#code"), `role=row >> has="Item 5" >> role=button[name="Add to cart"]`)
	fmt.Printf("| a recorded click in one of 1,000 like rows, to its line in the editor | %s |\n", milliseconds(median(delays)))
}
