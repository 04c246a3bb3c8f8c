package session

import (
	"context"
	"errors"
	"maps"
	"sync"

	"reel/browser/page"
)

// clipboard shares a browser's one clipboard among its sessions: each finds its own contents there when it uses it.
type clipboard struct {
	turn   sync.Mutex
	known  page.Clip // what it held after the last use
	used   bool
	actors sync.Map // the sessions whose pages have had input since, and so may have copied something
	closed Session  // stands among them for those that have closed, whose memory it frees
}

// ownClip is a session's contents. The clipboard's turn guards it.
type ownClip struct {
	clip page.Clip
	lost bool
}

var errClipLost = errors.New("a page copied something while several sessions were acting in this browser, so whose it is cannot be told; " +
	"copy it again, or give the session a browser of its own with --profile")

func (s *Session) acted() { s.browser.clipboard.actors.Store(s, true) }

func (c *clipboard) forget(s *Session) {
	if _, acted := c.actors.LoadAndDelete(s); acted {
		c.actors.Store(&c.closed, true)
	}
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
		held, err := helper.ReadClipboard(ctx)
		if err != nil {
			return err
		}
		board.attribute(held, s)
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
		if held, err = helper.ReadClipboard(ctx); err == nil {
			s.acted()
			board.attribute(held, s)
			*Keep[ownClip](s) = ownClip{clip: held}
		}
		return err
	})
	return held, err
}

// attribute gives contents that have appeared since the last use to the one session that can have put them there.
func (c *clipboard) attribute(held page.Clip, user *Session) {
	var actors []*Session
	c.actors.Range(func(actor, _ any) bool {
		actors = append(actors, actor.(*Session))
		c.actors.Delete(actor)
		return true
	})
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
