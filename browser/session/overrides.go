package session

import (
	"context"
	"slices"

	"github.com/go-rod/rod/lib/proto"

	"reel/browser/devtools"
	"reel/browser/page"
)

// The size of a headless tab.
const (
	DefaultWidth  = 1280
	DefaultHeight = 720
)

// override is a setting that every tab gets, now and later. A newer one with the same method replaces it.
type override struct{ request proto.Request }

// appliesTo leaves out of cross-site frames what only a tab can take.
func (o override) appliesTo(p *page.Page, target *devtools.Target) bool {
	_, sizesTab := o.request.(proto.EmulationSetDeviceMetricsOverride)
	return !sizesTab || target == p.Target()
}

func (s *Session) applyOptions() {
	if !s.Options.Headed {
		s.remember(Viewport(DefaultWidth, DefaultHeight, 1, false))
	}
	if agent := s.Options.UserAgent; agent != "" {
		s.remember(proto.EmulationSetUserAgentOverride{UserAgent: agent})
	}
}

// Viewport is the override that sizes a tab.
func Viewport(width, height int, scale float64, mobile bool) proto.Request {
	return proto.EmulationSetDeviceMetricsOverride{
		Width: width, Height: height, DeviceScaleFactor: scale, Mobile: mobile, ScreenWidth: &width, ScreenHeight: &height,
	}
}

func (s *Session) remember(request proto.Request) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.overrides = slices.DeleteFunc(s.overrides, func(old override) bool { return old.request.ProtoReq() == request.ProtoReq() })
	s.overrides = append(s.overrides, override{request})
}

// Override applies a setting to all tabs and frames, those opened later too.
func (s *Session) Override(ctx context.Context, request proto.Request) error {
	ctx, cancel := page.Bound(ctx)
	defer cancel()
	tabs, current := s.Tabs()
	if current != nil { // One tab first, so that a refused setting is not kept.
		if err := current.Page.Call(ctx, request, nil); err != nil {
			return err
		}
	}
	s.remember(request)
	for _, tab := range tabs {
		for _, target := range tab.Page.Targets() {
			if (override{request}).appliesTo(tab.Page, target) && target != current.Page.Target() {
				target.Start(request)
			}
		}
	}
	return nil
}

func (s *Session) prepare(p *page.Page, target *devtools.Target) {
	for _, setting := range locked(s, func() []override { return slices.Clone(s.overrides) }) {
		if setting.appliesTo(p, target) {
			target.Start(setting.request)
		}
	}
}
