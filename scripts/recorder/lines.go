package recorder

import (
	"path"
	"slices"
	"strconv"

	"reel/browser/live"
	"reel/scripts/quote"
)

// script collects lines of bash.
type script struct {
	lines     []string
	variables variables
	target    string // of the step being written, which names its password
}

func write(entries []entry) []string {
	var s script
	for i := range entries {
		var before, after entry
		if i > 0 {
			before = entries[i-1]
		}
		if i+1 < len(entries) {
			after = entries[i+1]
		}
		e := entries[i]
		if e.Kind == live.Began && after.Kind == live.Command && after.Values[0] == "open" {
			continue
		}
		s.target = e.Target
		s.approach(e, before)
		s.act(e, before)
		s.await(e, after)
	}
	return s.lines
}

// reel adds a command. Its head is our own words, and its arguments are anybody's text.
func (s *script) reel(head string, arguments ...string) {
	s.lines = append(s.lines, quote.CommandWith(s.word, head, arguments...)+"\n")
}

func (s *script) word(text string) string { return s.variables.quote(text, s.target) }

const waitForAnswers = "wait --load networkidle"

// approach brings the step's element into the page.
func (s *script) approach(e, before entry) {
	for i, scroll := range e.Scrolls {
		if i > 0 {
			s.reel(waitForAnswers)
		}
		s.scroll("down", "up", scroll.Top, scroll.Within)
		s.scroll("right", "left", scroll.Left, scroll.Within)
	}
	for i, opener := range e.Hovers {
		if i > 0 || !before.isPress() || before.Target != opener {
			s.reel("hover", opener)
		}
	}
}

func (s *script) scroll(forward, backward string, pixels int, within string) {
	if pixels < 0 {
		forward, pixels = backward, -pixels
	}
	switch head := "scroll " + forward + " " + strconv.Itoa(pixels); {
	case pixels == 0:
	case within == "":
		s.reel(head)
	default:
		s.reel(head+" --selector", within)
	}
}

func (s *script) act(e, before entry) {
	if e.dropOn != "" {
		s.reel("drag", e.Target, e.dropOn)
		return
	}
	switch e.Kind {
	case live.Began:
		s.reel("open", e.Values...)
	case live.Click:
		s.click(e)
	case live.NewTab:
		s.reel("click --new-tab", e.Target)
	case live.RightClick:
		s.reel("hover", e.Target)
		s.reel("mouse down right")
		s.reel("mouse up right")
	case live.Draw:
		s.draw(e)
	case live.Type:
		s.reel("type --clear", e.Target, e.Values[0])
	case live.Keys:
		s.focus(e, before)
		s.reel("keyboard type", e.Values...)
	case live.Press, live.Leave:
		s.focus(e, before)
		s.reel("press", e.Values...)
	case live.SignIn:
		s.reel("set credentials", e.Values...)
	case live.ShowTab:
		s.reel("tab", tabPattern(e.Values[0], e.Values[1:]))
	case live.CloseTab:
		s.reel("tab close", tabPattern(e.Values[0], e.Values[1:]))
	case live.Said:
		s.repeat(e.Values)
	case live.Command, live.Answer:
		s.reel(s.variables.quote(e.Values[0], ""), e.Values[1:]...)
	default: // The other kinds go by the names of their commands.
		s.reel(string(e.Kind), append([]string{e.Target}, e.Values...)...)
	}
}

// repeat adds a command line as somebody gave it, with its flags where they were.
func (s *script) repeat(words []string) {
	s.lines = append(s.lines, quote.LineWith(s.word, words)+"\n")
}

func (s *script) click(e entry) {
	if e.downloadsByClick() {
		s.reel("download", e.Target, downloadPath(e.download))
		return
	}
	for _, key := range e.Modifiers {
		s.reel("keydown", key)
	}
	s.reel("click", e.Target)
	for _, key := range slices.Backward(e.Modifiers) {
		s.reel("keyup", key)
	}
}

func (e *entry) downloadsByClick() bool { return e.download != "" && e.isPress() && e.dropOn == "" }

// downloadPath keeps a name that the page chose away from the scripts themselves.
func downloadPath(name string) string { return path.Join("downloads", path.Base("/"+name)) }

func (s *script) draw(e entry) {
	for i, point := range e.Points {
		s.reel("mouse move "+strconv.Itoa(point.X)+" "+strconv.Itoa(point.Y)+" --in", e.Target)
		if i == 0 {
			s.reel("mouse down")
		}
	}
	s.reel("mouse up")
}

// focus says where keys go, unless the line before has left them there. That also waits for the element.
func (s *script) focus(e, before entry) {
	staysThere := before.Element == e.Element && before.Kind != live.Leave
	followsKey := (before.Kind == live.Press || before.Kind == live.Keys) && before.isBare()
	if e.Target != "" && !staysThere && !followsKey {
		s.reel("focus", e.Target)
	}
}

// await waits for what the step led to, as far as the next one does not do so by itself.
func (s *script) await(e, after entry) {
	if e.download != "" && !e.downloadsByClick() {
		s.reel("wait --download", downloadPath(e.download))
	}
	if e.addresses != nil && !slices.Equal(e.Values, []string{"open", e.addresses[0]}) {
		s.reel("expect url", addressPattern(e.addresses[0], e.addresses[1]))
	}
	if e.fetched && !e.polled && !after.Fresh && e.download == "" {
		// The network counts as idle after half a second, which may be before a slow search has even begun.
		if e.Pause > 450 {
			s.reel("wait " + strconv.Itoa((e.Pause/100+1)*100))
		}
		s.reel(waitForAnswers)
	}
}
