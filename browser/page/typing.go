package page

import (
	"context"
	"strings"
	"time"

	"github.com/go-rod/rod/lib/proto"
)

// TypeText types into whatever has the focus, one keystroke for each character.
func (p *Page) TypeText(ctx context.Context, text string, delay time.Duration) error {
	// Masks and code boxes need a look after each key, and are short. What follows goes in bursts.
	const burst = 64
	characters, watched := []rune(strings.ReplaceAll(text, "\r\n", "\n")), 40
	if len(characters) > 2 && delay == 0 && !strings.ContainsAny(text, "\t\n") && p.nobodyListens(ctx) {
		watched = 0
	}
	for done := 0; done < len(characters); {
		size := 1
		if done >= watched && delay == 0 {
			size = min(burst, len(characters)-done)
		}
		if err := p.strike(ctx, characters[done:done+size]); err != nil {
			return err
		}
		if err := Sleep(ctx, delay); err != nil {
			return err
		}
		done += size
	}
	return nil
}

func (p *Page) strike(ctx context.Context, characters []rune) error {
	ctx, cancel := Bound(ctx)
	defer cancel()
	err := p.send(ctx, func(h *hands) (events []proto.Request) {
		for _, character := range characters {
			key := characterKey(character)
			events = append(events, h.key(key, true), h.key(key, false))
		}
		return events
	})
	if err != nil {
		return err
	}
	if d := locked(p, func() *document { return p.hands.typingIn }); d != nil {
		return d.checkEntry(ctx, "afterKey", string(characters[len(characters)-1]))
	}
	return p.afterInput(ctx)
}

// unheard gives true for a focused field whose keys reach no listener. The console's getEventListeners
// sees only those of the world that it runs in, so this runs in the page's. There a form's fields, and the
// document's forms, hide the members that they are named like.
const unheard = `(() => {
	let node = document.activeElement;
	while (node.shadowRoot?.activeElement) node = node.shadowRoot.activeElement;
	if (node.localName !== "input" && node.localName !== "textarea") return false;
	const above = node => node instanceof ShadowRoot ? node.host : Reflect.get(Node.prototype, "parentNode", node) ?? window;
	for (; node; node = node === window ? null : above(node)) {
		if (node.assignedSlot) return false;
		for (const type in getEventListeners(node)) if (/key|input|select/i.test(type)) return false;
	}
	return true;
})()`

// nobodyListens reports that no script could react between two keys. In any doubt it says no.
func (p *Page) nobodyListens(ctx context.Context) bool {
	p.mu.Lock()
	d, world := p.hands.typingIn, ""
	if d != nil && d.frame.doc == d {
		world = d.frame.pageWorld
	}
	p.mu.Unlock()
	if world == "" {
		return false
	}
	ctx, cancel := Bound(ctx)
	defer cancel()
	var answer proto.RuntimeEvaluateResult
	request := proto.RuntimeEvaluate{Expression: unheard, UniqueContextID: world, IncludeCommandLineAPI: true, Silent: true}
	return p.await(ctx, d.target.Start(request), &answer) == nil && answer.Result.Value.Val() == true
}
