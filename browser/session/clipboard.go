package session

import (
	"context"
	"errors"
	"maps"
	"sync"
	"time"

	"reel/browser/page"
)

// clipboard shares a browser's one clipboard among its sessions: each finds its own contents there when it uses it.
type clipboard struct {
	turn   sync.Mutex
	known  page.Clip // what it held after the last use
	used   bool
	actors sync.Map // the sessions whose pages have had input since, and so may have copied something, each with when it last did
	closed Session  // stands among them for those that have closed, whose memory it frees
}

// ownClip is a session's contents. The clipboard's turn guards it.
type ownClip struct {
	clip page.Clip
	lost bool
}

var errClipLost = errors.New("a page copied something while several sessions were acting in this browser, so whose it is cannot be told; " +
	"copy it again once the others have been still for 5 s, or start the session with " + OwnBrowserVariable + "=1")

// OwnBrowserVariable is 1 for a session that shares no browser, and so no clipboard.
const OwnBrowserVariable = "REEL_OWN_BROWSER"

// copyWindow is how long after an input Chromium lets a page copy.
const copyWindow = 5 * time.Second

func (s *Session) acted() { s.browser.clipboard.actors.Store(s, time.Now()) }

func (c *clipboard) forget(s *Session) {
	if _, acted := c.actors.LoadAndDelete(s); acted {
		c.actors.Store(&c.closed, time.Time{})
	}
}

// TakeOverClipboard comes before an input. If other sessions have acted, but none can copy any more, it settles what
// they did copy, so that the next copy is known to be this session's. Otherwise it costs nothing.
func (s *Session) TakeOverClipboard(ctx context.Context) {
	board, began, others := &s.browser.clipboard, time.Now(), false
	for actor, last := range board.actors.Range {
		if actor != s && began.Sub(last.(time.Time)) < copyWindow {
			return
		}
		others = others || actor != s
	}
	// A suite would pay for this in every script, and gives those that need the clipboard their own browsers.
	if !others || s.manager.pool.isWarm() || !board.turn.TryLock() {
		return
	}
	defer board.turn.Unlock()
	ctx, cancel := page.Bound(ctx)
	defer cancel()
	_ = s.withHelper(ctx, func(helper *page.Page) error { // If it fails, a read is refused.
		held, err := helper.ReadClipboard(ctx)
		if err == nil {
			board.attribute(held, s, began)
		}
		return err
	})
}

// UseClipboard runs work while the browser's clipboard is the session's, and returns what it then holds. Work gets a
// blank page to read or write through, and says with replaces that it does not depend on the contents.
func (s *Session) UseClipboard(ctx context.Context, replaces bool, work func(helper *page.Page) error) (page.Clip, error) {
	board, own := &s.browser.clipboard, Keep[ownClip](s)
	board.turn.Lock()
	defer board.turn.Unlock()
	ctx, cancel := page.Bound(ctx)
	defer cancel()
	err := s.withHelper(ctx, func(helper *page.Page) error {
		began := time.Now()
		held, err := helper.ReadClipboard(ctx)
		if err != nil {
			return err
		}
		board.attribute(held, s, began)
		if own.lost && !replaces {
			return errClipLost
		}
		if !maps.Equal(held, own.clip) {
			if err := helper.WriteClipboard(ctx, own.clip); err != nil {
				return err
			}
			board.known = own.clip
		}
		if err := work(helper); err != nil {
			return err
		}
		if held, err = helper.ReadClipboard(ctx); err == nil {
			board.known, *own = held, ownClip{clip: held}
		}
		return err
	})
	return own.clip, err
}

// TakeCopy reads what a person has just copied in one of the session's pages.
func (s *Session) TakeCopy(ctx context.Context) (held page.Clip, err error) {
	board := &s.browser.clipboard
	board.turn.Lock()
	defer board.turn.Unlock()
	err = s.withHelper(ctx, func(helper *page.Page) (err error) {
		began := time.Now()
		if held, err = helper.ReadClipboard(ctx); err == nil {
			s.acted()
			board.attribute(held, s, began)
			*Keep[ownClip](s) = ownClip{clip: held}
		}
		return err
	})
	return held, err
}

// attribute gives contents that have appeared since the last use to the one session that can have put them there.
// Those that could still copy when the contents were read stay on the list.
func (c *clipboard) attribute(held page.Clip, user *Session, read time.Time) {
	var actors []*Session
	for actor, last := range c.actors.Range {
		if actors = append(actors, actor.(*Session)); read.Sub(last.(time.Time)) >= copyWindow {
			c.actors.CompareAndDelete(actor, last)
		}
	}
	if len(actors) == 0 && !c.used { // It is the desktop's clipboard, or empty.
		actors = append(actors, user)
	}
	if !maps.Equal(held, c.known) {
		for _, actor := range actors {
			if own := Keep[ownClip](actor); len(actors) == 1 {
				*own = ownClip{clip: held}
			} else {
				own.lost = true
			}
		}
	}
	c.known, c.used = held, true
}
