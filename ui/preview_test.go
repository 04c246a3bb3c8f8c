package ui_test

import (
	"fmt"
	"math"
	"testing"
	"time"

	"github.com/go-rod/rod/lib/input"
	"github.com/go-rod/rod/lib/proto"
)

// pointAt moves the mouse to where the picture shows the middle of a pixel of the page.
func (s *screen) pointAt(x, y float64) {
	var width, height float64
	_, err := fmt.Sscanf(s.inPage(`innerWidth + " " + innerHeight`)(), `"%f %f"`, &width, &height)
	s.must(err)
	box := s.find("image", "Live preview").MustEval(`() => this.getBoundingClientRect().toJSON()`)
	s.page.Mouse.MustMoveTo(box.Get("x").Num()+(x+0.5)*box.Get("width").Num()/width, box.Get("y").Num()+(y+0.5)*box.Get("height").Num()/height)
}

func (s *screen) clickAt(x, y float64) {
	s.pointAt(x, y)
	s.page.Mouse.MustClick(proto.InputMouseButtonLeft)
}

func (s *screen) seen() string  { return s.inPage(`seen.join("; ")`)() }
func (s *screen) notes() string { return s.inPage(`document.querySelector("textarea").value`)() }

// hue names the colour in the middle of the picture.
func (s *screen) hue() string {
	rgb := s.eval(`picture.getContext("2d").getImageData(picture.width / 2, picture.height / 2, 1, 1).data.slice(0, 3).map(v => v > 127).join("")`)()
	return map[string]string{"111": "white", "100": "red", "010": "lime", "001": "blue"}[rgb]
}

func (s *screen) paint(hue string) { s.reel("eval", "document.body.style.background = '"+hue+"'") }

func (s *screen) setRate(rate string) { s.find("combobox", "Preview rate").MustSelect(rate) }

func TestAClickLandsOnTheSamePixelAtAnySize(t *testing.T) {
	s := newScreen(t)
	s.visit("/pad.html", "Pad")
	for i, window := range []struct {
		width, height int
		ratio         float64 // A browser's zoom is a ratio with a smaller window.
	}{{1280, 720, 1}, {2560, 1440, 1}, {1440, 900, 2}, {1097, 617, 1.75}} {
		s.page.MustSetViewport(window.width, window.height, window.ratio, false)
		s.drag(s.find("separator", "Resize the editor"), 37, 0)
		s.clickAt(float64(1001+i), 503)
		s.shows(s.seen, fmt.Sprintf("click %d,503 ", 1001+i))
	}
}

func TestMouseGoesThrough(t *testing.T) {
	s := newScreen(t)
	s.visit("/pad.html", "Pad")
	mouse := s.page.Mouse
	s.pointAt(400, 300)
	s.shows(s.seen, "mousemove 400,300 buttons 0")
	mouse.MustDown(proto.InputMouseButtonLeft)
	s.pointAt(600, 350)
	mouse.MustUp(proto.InputMouseButtonLeft)
	s.shows(s.seen, "mousemove 600,350 buttons 1; mouseup 600,350")
	s.must(mouse.Click(proto.InputMouseButtonLeft, 2))
	s.shows(s.seen, "dblclick 600,350")
	mouse.MustClick(proto.InputMouseButtonRight)
	s.shows(s.seen, "contextmenu 600,350")
	mouse.MustScroll(0, 240)
	s.equals(s.inPage("scrollY"), "240")
}

func TestADragThatArrivesAllAtOnceIsDropped(t *testing.T) {
	s := newScreen(t)
	s.visit("/pad.html", "Pad")
	s.reel("eval", `var drops = 0;
		document.body.innerHTML = '<p draggable="true" style="position: fixed; inset: 0 70% 0 0"></p><p style="position: fixed; inset: 0 0 0 30%"></p>';
		const [card, zone] = document.body.children;
		card.onmousedown = () => { for (const end = Date.now() + 30; Date.now() < end;); };
		zone.ondragover = (event) => event.preventDefault();
		zone.ondrop = () => drops++`)
	s.clickAt(900, 300)
	for round := 1; round <= 10; round++ {
		s.page.MustEval(`() => {
			const { x, y, width, height } = picture.getBoundingClientRect();
			const send = (type, part, buttons) => picture.dispatchEvent(
				new MouseEvent(type, { clientX: x + width * part, clientY: y + height / 2, buttons, detail: 1 }));
			send("mousedown", 0.1, 1);
			for (const part of [0.2, 0.6, 0.7, 0.8]) send("mousemove", part, 1);
			send("mouseup", 0.8, 0);
		}`)
		s.equals(s.inPage("drops"), fmt.Sprint(round))
	}
}

func TestKeysGoThrough(t *testing.T) {
	s := newScreen(t)
	s.visit("/pad.html", "Pad")
	s.clickAt(50, 50)
	s.page.Keyboard.MustType(input.KeyN, input.KeyO)
	s.equals(s.notes, `"no"`)
	s.shortcut(input.ControlLeft, input.KeyA)
	s.page.Keyboard.MustType(input.KeyC, input.KeyA, input.KeyF)
	s.must(proto.InputDispatchKeyEvent{Type: proto.InputDispatchKeyEventTypeKeyDown, Key: "é", Text: "é", Code: "Digit2"}.Call(s.page))
	s.page.Keyboard.MustType(input.Space)
	s.must(proto.InputImeSetComposition{Text: "にほん", SelectionStart: 3, SelectionEnd: 3}.Call(s.page))
	s.shows(s.seen, "compositionupdate にほん")
	s.page.MustInsertText("日本")
	s.equals(s.notes, `"café 日本"`)

	s.shortcut(input.ControlLeft, input.KeyS)
	s.shows(s.seen, `keydown Control\+s`)
	s.equals(s.script("untitled.sh"), noFile)

	s.equals(s.eval(`navigator.clipboard.writeText(" pasted\nü").then(() => "copied")`), "copied")
	s.shortcut(input.ControlLeft, input.KeyV)
	s.equals(s.notes, `"café 日本 pasted\nü"`)
	s.shortcut(input.ShiftLeft, input.Escape)
	s.equals(s.eval(`document.activeElement.ariaLabel`), "Type text")
}

func TestQuickBar(t *testing.T) {
	s := newScreen(t)
	s.visit("/pad.html", "Pad")
	s.clickAt(50, 50)
	s.fill("Type text", "--help café 日本")
	s.press("Send")
	for _, key := range []string{"Enter", "Arrow left", "Arrow up", "Arrow down", "Arrow right", "Escape", "Tab"} {
		s.press(key)
	}
	s.shows(s.seen, "Enter; keydown ArrowLeft; keydown ArrowUp; keydown ArrowDown; keydown ArrowRight; keydown Escape; keydown Tab")
	s.equals(s.notes, `"--help café 日本\n"`)
	s.press("Scroll down")
	s.equals(s.inPage("scrollY"), "400")
	s.press("Scroll up")
	s.equals(s.inPage("scrollY"), "0")
}

func TestPreviewRates(t *testing.T) {
	s := newScreen(t)
	s.visit("/pad.html", "Pad")
	s.equals(s.text("#pace"), "Live\nEvery 1 s\nEvery 3 s\nEvery 5 s\nEvery 10 s\nPaused")
	s.paint("red")
	s.equals(s.hue, "red")

	s.setRate("Paused")
	s.page.MustEval(`() => {
		const send = WebSocket.prototype.send;
		window.asked = 0;
		WebSocket.prototype.send = function (data) { asked += data.includes("nextFrame"); send.call(this, data) };
	}`)
	s.paint("blue")
	s.paint("lime")
	s.shows(s.log, "● .*lime")
	if hue, asked := s.hue(), s.eval("asked")(); hue != "red" || asked != "0" {
		t.Errorf("the paused picture is %s, and asked for %s frames", hue, asked)
	}
	s.setRate("Live")
	s.equals(s.hue, "lime")

	s.setRate("Every 1 s")
	s.page.MustEval(`() => {
		const context = picture.getContext("2d"), draw = context.drawImage;
		window.drawn = [];
		context.drawImage = (...args) => { draw.apply(context, args); drawn.push(performance.now()) };
	}`)
	s.reel("eval", "setInterval(() => document.querySelector('textarea').value = Date.now(), 20)")
	s.equals(s.eval("drawn.length >= 3"), "true")
	if gap := s.page.MustEval("() => drawn[2] - drawn[1]").Num(); gap < 990 {
		t.Errorf("frames came %v apart", time.Duration(math.Round(gap))*time.Millisecond)
	}
}

// A page that nothing draws gets one frame a second, and so would not get through these in any test's patience.
func TestAPageAnimatesAlikeHoweverItIsWatched(t *testing.T) {
	s := newScreen(t)
	s.visit("/pad.html", "Pad")
	s.reel("eval", `var drawn = 0, events = [];
		for (const type of ["resize", "blur", "focus", "visibilitychange"]) addEventListener(type, () => events.push(type), true);
		(function draw() { document.querySelector("textarea").value = ++drawn; requestAnimationFrame(draw) })()`)
	for _, rate := range []string{"Every 1 s", "Live", "Paused"} {
		s.setRate(rate)
		s.reel("eval", "drawn = 0")
		s.equals(s.inPage("drawn > 100"), "true")
	}
	s.equals(s.inPage("events.join()"), `""`)
}

func TestDialogsAreShownAndAnswered(t *testing.T) {
	s := newScreen(t)
	s.visit("/form.html", "Form")
	for _, dialog := range []struct{ button, message, typed, answer, title string }{
		{"Alert", "Hello <b>there</b>", "", "OK", "alerted"},
		{"Confirm", "Sure?", "", "Cancel", "confirmed false"},
		{"Confirm", "Sure?", "", "OK", "confirmed true"},
		{"Prompt", "Name?", "--zoë", "OK", "named --zoë"},
	} {
		var x, y float64
		_, err := fmt.Sscanf(s.inPage(`(b => b.offsetLeft + " " + b.offsetTop)([...document.querySelectorAll("button")].find(b => b.innerText == "`+dialog.button+`"))`)(), `"%f %f"`, &x, &y)
		s.must(err)
		s.clickAt(x+10, y+10)
		s.equals(s.text("#page-dialog-message"), dialog.message)
		if dialog.typed != "" {
			s.equals(s.value("Answer"), "nobody")
			s.fill("Answer", dialog.typed)
		}
		s.press(dialog.answer)
		s.equals(s.title, dialog.title)
		s.equals(s.text("#page-dialog"), "")
	}
}
