package page

import (
	"context"
	"errors"
	"fmt"

	"github.com/go-rod/rod/lib/proto"
)

// askAboutCaptchas runs one of the operations in inpage/src/captcha.ts, which need the addresses of the child frames.
func (p *Page) askAboutCaptchas(ctx context.Context, id proto.PageFrameID, result any, operation string, args ...any) error {
	f := p.frameWith(id)
	if f == nil {
		return errReplaced
	}
	d, err := p.linkedDocument(ctx, f)
	if err != nil {
		return err
	}
	addresses := locked(p, func() map[proto.PageFrameID]string {
		all := map[proto.PageFrameID]string{}
		for _, child := range p.childrenOf(f) {
			all[child.id] = child.url
		}
		return all
	})
	return d.finish(ctx, d.start(operation, append([]any{addresses}, args...)...), result)
}

// Captcha names a visible challenge that waits for a person, or is empty.
func (p *Page) Captcha(ctx context.Context) (name string, err error) {
	err = p.retry(ctx, ActionTimeout, func(ctx context.Context) error {
		for queue := []proto.PageFrameID{p.main.id}; len(queue) > 0 && name == ""; queue = queue[1:] {
			var found struct {
				Name   string
				Frames []proto.PageFrameID
			}
			if queue[0] == p.main.id {
				if err := p.askAboutCaptchas(ctx, queue[0], &found, "waitingCaptcha"); err != nil {
					return err
				}
			} else { // An advertisement that hangs or leaves is no reason to fail.
				bounded, cancel := context.WithTimeout(ctx, frameTimeout)
				_ = p.askAboutCaptchas(bounded, queue[0], &found, "waitingCaptcha")
				cancel()
			}
			name, queue = found.Name, append(queue, found.Frames...)
		}
		return nil
	})
	return name, err
}

// keepOffCaptcha refuses a program's presses and keys that would reach a challenge. Tab may still lead out of one.
func (p *Page) keepOffCaptcha(ctx context.Context, build func(h *hands) []proto.Request) error {
	if programOf(ctx) == nil {
		return nil
	}
	trial := locked(p, func() hands { return p.hands })
	for _, event := range build(&trial) {
		switch event := event.(type) {
		case proto.InputDispatchMouseEvent:
			if event.Type == proto.InputDispatchMouseEventTypeMousePressed {
				return p.checkReach(ctx, &Point{event.X, event.Y})
			}
		case proto.InputDispatchKeyEvent:
			if event.Type != proto.InputDispatchKeyEventTypeKeyUp && event.Key != "Tab" && modifierBits[event.Key] == 0 {
				return p.checkReach(ctx, nil)
			}
		case proto.InputInsertText:
			return p.checkReach(ctx, nil)
		}
	}
	return nil
}

// checkReach follows a point, or with none the focus, through the frames.
func (p *Page) checkReach(ctx context.Context, point *Point) error {
	return p.handled(ctx, func(ctx context.Context) error {
		for id := p.main.id; id != ""; {
			var reached struct {
				Name  string
				Frame proto.PageFrameID
				Point *Point
			}
			if err := p.askAboutCaptchas(ctx, id, &reached, "captchaInReach", point); errors.Is(err, errFrameGone) {
				return nil
			} else if err != nil {
				return err
			}
			if reached.Name != "" {
				return fmt.Errorf("that is a CAPTCHA (%s), and those are never attempted; a person can take over in the preview", reached.Name)
			}
			id, point = reached.Frame, reached.Point
		}
		return nil
	})
}
