package page

import (
	"context"

	"github.com/go-rod/rod/lib/proto"
)

// Clip is what a clipboard holds, by media type.
type Clip map[string]string

// ReadClipboard pastes into a blank page of Reel's own, which takes no permission that a site would share.
func (p *Page) ReadClipboard(ctx context.Context) (Clip, error) {
	return p.exchangeClip(ctx, "paste", nil)
}

// WriteClipboard copies from such a page.
func (p *Page) WriteClipboard(ctx context.Context, clip Clip) error {
	_, err := p.exchangeClip(ctx, "copy", clip)
	return err
}

func (p *Page) exchangeClip(ctx context.Context, command string, offered Clip) (Clip, error) {
	if _, err := ask[any](ctx, p, noElement, "offerClip", offered); err != nil {
		return nil, err
	}
	key := proto.InputDispatchKeyEvent{Type: proto.InputDispatchKeyEventTypeRawKeyDown, Commands: []string{command}}
	if err := p.Call(ctx, key, nil); err != nil {
		return nil, err
	}
	return ask[Clip](ctx, p, noElement, "takenClip")
}
