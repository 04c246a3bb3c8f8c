package main

import (
	"bufio"
	"fmt"
	"io"
	"net"
	"os"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"
)

// probe finds the largest canvas of a dashboard, which is its preview, and times each press until the middle pixel flips.
const probe = `
const picture = [...document.querySelectorAll('canvas')].sort((a, b) => b.clientWidth - a.clientWidth)[0];
const draw = CanvasRenderingContext2D.prototype.drawImage;
let pressed, light = false;
var drawn = 0, delay;
CanvasRenderingContext2D.prototype.drawImage = function (...args) {
  draw.apply(this, args);
  if (this.canvas !== picture) return;
  drawn++;
  const now = performance.now();
  if (!pressed || light === this.getImageData(picture.width / 2, picture.height / 2, 1, 1).data[0] > 128) return;
  light = !light;
  pressed.resolve(now - pressed.at);
  pressed = undefined;
};
addEventListener('pointerdown', event => { delay = new Promise(resolve => pressed = { resolve, at: event.timeStamp }); }, true);
const box = picture.getBoundingClientRect();
[box.x + box.width / 2, box.y + box.height / 2].map(Math.round).join(' ')`

// viewer is a third browser, in which a person would have the dashboard open. The mouse is left over the preview.
func (b *bench) viewer(address string) *tool {
	v := newTool(b.reel.binary, b.browser, b.dir)
	v.do("open", address)
	v.do("wait", "--fn", "[...document.querySelectorAll('canvas')].some(canvas => canvas.width > 400 && canvas.clientWidth > 300)")
	time.Sleep(2 * time.Second)
	v.do(append([]string{"mouse", "move"}, strings.Fields(strings.Trim(v.do("eval", probe), `"`))...)...)
	return v
}

// workbench opens a page in Reel's workbench, and returns the address to watch it at.
func (b *bench) workbench(page string) (address string, stop func()) {
	b.reel.do("--session", "workbench", "open", b.site+"/"+page)
	b.scripts = must(os.MkdirTemp(b.dir, "scripts"))
	server := b.reel.command("serve", "--port", "0", "--no-open", "--scripts", b.scripts)
	output := bufio.NewReader(must[io.Reader](server.StdoutPipe()))
	check(server.Start())
	return regexp.MustCompile(`http\S+`).FindString(must(output.ReadString('\n'))), func() {
		_ = server.Process.Signal(os.Interrupt)
		_ = server.Wait()
		b.reel.closeAll()
	}
}

func (b *bench) dashboard(page string) (address string, stop func()) {
	listener := must(net.Listen("tcp", "127.0.0.1:0"))
	port := strconv.Itoa(listener.Addr().(*net.TCPAddr).Port)
	check(listener.Close())
	b.rival.do("open", b.site+"/"+page)
	b.rival.do("dashboard", "start", "--port", port)
	return "http://localhost:" + port, func() {
		b.rival.do("dashboard", "stop")
		b.rival.closeAll()
	}
}

func number(text string) float64 { return must(strconv.ParseFloat(text, 64)) }

func (b *bench) comparePreview() {
	const name = "click in the preview to changed pixels"
	if !b.only.MatchString(name) {
		return
	}
	b.reel.closeAll()
	b.rival.closeAll()
	// A release that follows at once is work for the viewer's browser, on the same cores, while the frame is under way.
	delays := func(address string, stop func()) (atOnce, held time.Duration) {
		defer stop()
		v := b.viewer(address)
		defer v.closeAll()
		var times [2][]time.Duration
		for n := range 31 {
			for i, press := range [][]string{{"mouse down"}, {"mouse down", "wait 80"}} {
				time.Sleep(250*time.Millisecond + time.Duration(n)*time.Millisecond) // out of step with the frames
				lines := strings.Fields(v.do(slices.Concat([]string{"batch"}, press, []string{"mouse up", "eval delay"})...))
				times[i] = append(times[i], time.Duration(number(lines[len(lines)-1])*float64(time.Millisecond)))
			}
		}
		return median(times[0]), median(times[1])
	}
	ours, oursHeld := delays(b.workbench("flip.html"))
	theirs, theirsHeld := delays(b.dashboard("flip.html"))
	printTimes(name, ours, theirs)
	printTimes("the same, with the button held for 80 ms", oursHeld, theirsHeld)
}

func (b *bench) measureWorkbench() {
	if !b.only.MatchString("workbench") {
		return
	}
	b.reel.closeAll()
	b.rival.closeAll()
	address, stop := b.workbench("rows-1000.html")
	defer stop()
	v := b.viewer(address)
	defer v.closeAll()
	inPage := func(script string) string { return b.reel.do("--session", "workbench", "eval", script) }

	const idle = 10 * time.Second
	time.Sleep(5 * time.Second)
	v.do("eval", "drawn = 0")
	own, all := b.reel.cpu()
	time.Sleep(idle)
	ownAfter, allAfter := b.reel.cpu()
	fmt.Printf("| frames in %s on a still page | %s |\n", idle, v.do("eval", "drawn"))
	fmt.Printf("| share of a core meanwhile: Reel; with its Chromium | %.1f%%; %.1f%% |\n",
		100*float64(ownAfter-own)/float64(idle), 100*float64(allAfter-all)/float64(idle))

	inPage("var rolling = true; (function roll() { scrollBy(0, 12); if (rolling) requestAnimationFrame(roll); })()")
	const count = "drawn = 0; const start = performance.now(); await new Promise(done => setTimeout(done, 4000)); drawn * 1000 / (performance.now() - start)"
	fmt.Printf("| frames a second while scrolling | %.0f |\n", number(v.do("eval", count)))

	// A viewer that spends 200 ms on each frame would, with a queue, fall further behind the longer the page moves.
	v.do("eval", "const fast = CanvasRenderingContext2D.prototype.drawImage; var last; CanvasRenderingContext2D.prototype.drawImage = function (...args) {"+
		"fast.apply(this, args); last = Date.now(); while (Date.now() < last + 200); }")
	var lags []string
	for _, moving := range []time.Duration{2 * time.Second, 10 * time.Second} {
		inPage("rolling = true; scrollTo(0, 0); (function roll() { scrollBy(0, 12); if (rolling) requestAnimationFrame(roll); })()")
		time.Sleep(moving)
		stopped := number(inPage("rolling = false; Date.now()"))
		time.Sleep(3 * time.Second)
		lags = append(lags, fmt.Sprintf("%.0f ms", number(v.do("eval", "last"))-stopped))
	}
	fmt.Printf("| lag of a viewer that draws 5 frames a second, after 2 s and 10 s of scrolling | %s |\n", strings.Join(lags, "; "))
}
