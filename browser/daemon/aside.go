package daemon

import (
	"context"
	"time"
	"unicode/utf8"

	"reel/browser/home"
	"reel/browser/live"
	"reel/browser/page"
	"reel/browser/session"
)

// This file sends a viewer what a browser's window would show beside the page's picture.

// wishes are the mailboxes of the goroutines that do so.
type wishes struct {
	pointer  chan page.Point
	acted    chan struct{}
	journal  chan struct{}
	exchange chan int
}

func (v *viewer) startAsides(ctx context.Context) {
	v.wishes = wishes{make(chan page.Point, 1), make(chan struct{}, 1), make(chan struct{}, 1), make(chan int, 1)}
	for _, send := range []func(context.Context, *page.Page){v.sendCursors, v.sendPickers, v.sendChoosers} {
		go v.eachPage(ctx, func(ctx context.Context, p *page.Page) {
			if p != nil {
				send(ctx, p)
			}
		})
	}
	go v.sendJournal(ctx)
	go each(ctx, v.wishes.exchange, func(id int) { v.sendAside(live.Aside{Exchange: v.exchange(ctx, id)}) })
}

func (v *viewer) sendAside(aside live.Aside) { v.send(live.Update{Aside: &aside}) }

func (v *viewer) session() *session.Session { return v.sessions.Find(*v.name.Load()) }

func (v *viewer) grant(wish live.Wish) {
	switch {
	case wish.Session != "":
		v.name.Store(&wish.Session)
		v.sessions.Changed.Notify()
	case wish.Journal:
		nudge(v.wishes.journal)
	default:
		offer(v.wishes.exchange, wish.Request)
	}
}

// lookAfter has the page looked at once it has handled a person's input.
func (v *viewer) lookAfter(in live.Input) {
	if in.Type == live.MouseMove || in.Type == live.MouseUp {
		offer(v.wishes.pointer, page.Point{X: in.X, Y: in.Y})
	}
	types := in.Key != " " && utf8.RuneCountInString(in.Key) == 1 && in.Modifiers&^shiftKey == 0
	if in.Type == live.MouseUp || (in.Type == live.KeyDown || in.Type == live.KeyUp) && !types {
		nudge(v.wishes.acted)
	}
}

const shiftKey = 8

// lookAfterCommand does the same for a click on a row of the inspector, or a key of the quick bar.
// Only a viewer that somebody looks at may take the picker.
func (v *viewer) lookAfterCommand(event live.Event) {
	if v.inspecting.Load() && event.Done && event.Source == home.Workbench && event.Session == *v.name.Load() && len(event.Args) > 0 &&
		(event.Args[0] == "click" || event.Args[0] == "press") {
		nudge(v.wishes.acted)
	}
}

// pictureFirst is how long a look at the page waits, so as not to slow the frame that answers a person's input.
const pictureFirst = 40 * time.Millisecond

func (v *viewer) sendCursors(ctx context.Context, p *page.Page) {
	sent := ""
	each(ctx, v.wishes.pointer, func(at page.Point) {
		_ = page.Sleep(ctx, pictureFirst)
		select {
		case at = <-v.wishes.pointer:
		default:
		}
		look, cancel := context.WithTimeout(ctx, time.Second)
		defer cancel()
		if cursor, err := p.CursorAt(look, at); err == nil && cursor != sent {
			v.sendAside(live.Aside{Cursor: cursor})
			sent = cursor
		}
	})
}

func (v *viewer) sendPickers(ctx context.Context, p *page.Page) {
	each(ctx, v.wishes.acted, func(struct{}) {
		_ = page.Sleep(ctx, pictureFirst)
		look, cancel := context.WithTimeout(ctx, 5*time.Second)
		defer cancel()
		if picker := p.TakePicker(look); picker != nil {
			v.sendAside(live.Aside{Picker: picker})
		} else {
			go v.sendCopied(ctx, p)
		}
	})
}

func (v *viewer) sendCopied(ctx context.Context, p *page.Page) {
	ctx, cancel := page.Bound(ctx)
	defer cancel()
	s, _ := v.current()
	if s == nil || !p.AwaitCopy(ctx) {
		return
	}
	if clip, err := s.TakeCopy(ctx); err == nil {
		v.sendAside(live.Aside{Copied: new(clip["text/plain"])})
	}
}

func (v *viewer) sendChoosers(ctx context.Context, p *page.Page) {
	for picker, err := p.NextChooser(ctx); err == nil; picker, err = p.NextChooser(ctx) {
		v.sendAside(live.Aside{Picker: &picker})
	}
}

func (v *viewer) surroundings(name string, s *session.Session) live.Surroundings {
	around := live.Surroundings{Session: name, Sessions: v.sessions.Names(), Transcripts: v.transcripts.worthSaving()}
	around.Confirmations = v.unconfirmed.list()
	if s == nil {
		around.Window = name == home.Workbench && session.PrefersWindow()
		return around
	}
	around.Window, around.Screen, around.Downloads = s.Options.Headed, s.Screen(), s.Downloads()
	if _, tab := s.Tabs(); tab != nil {
		around.Challenge = tab.Page.Challenge()
	}
	return around
}
