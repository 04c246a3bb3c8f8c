package session

import (
	"context"
	"fmt"
	"slices"

	"github.com/go-rod/rod/lib/proto"

	"reel/browser/chromium"
	"reel/browser/devtools"
	"reel/browser/page"
	"reel/browser/textfile"
)

// override is a setting that every tab gets, now and later. A newer one with the same method replaces it.
type override struct{ request proto.Request }

// appliesTo leaves out of cross-site frames what only a tab can take.
func (o override) appliesTo(p *page.Page, target *devtools.Target) bool {
	_, sizesTab := o.request.(proto.EmulationSetDeviceMetricsOverride)
	return !sizesTab || target == p.Target()
}

func (s *Session) applyOptions() error {
	if !s.Options.Headed && !s.Options.IsAttached() {
		s.remember(Viewport(chromium.DefaultWidth, chromium.DefaultHeight, 1, false))
	}
	if agent := s.Options.UserAgent; agent != "" {
		s.remember(proto.EmulationSetUserAgentOverride{UserAgent: agent})
	}
	if s.Options.IgnoreHTTPSErrors {
		s.remember(proto.SecuritySetIgnoreCertificateErrors{Ignore: true})
	}
	if scheme := s.Options.ColorScheme; scheme != "" {
		s.remember(Media(scheme, ""))
	}
	if s.Options.Proxy.User != "" {
		s.manager.Secrets.Add(s.Options.Proxy.Password)
		s.remember(interception(true))
	}
	for _, path := range s.Options.InitScripts {
		source, err := textfile.Read(path)
		if err != nil {
			return fmt.Errorf("cannot read the init script: %w", err)
		}
		s.AddInitScript(source)
	}
	return nil
}

// Media is the override for the preferences that CSS can ask about. Empty ones are the system's.
func Media(colorScheme, reducedMotion string) proto.Request {
	return proto.EmulationSetEmulatedMedia{Features: []*proto.EmulationMediaFeature{
		{Name: "prefers-color-scheme", Value: colorScheme}, {Name: "prefers-reduced-motion", Value: reducedMotion},
	}}
}

// Allow grants pages a permission without asking.
func (s *Session) Allow(ctx context.Context, permission string) error {
	return s.callInContext(ctx, "Browser.setPermission", devtools.Params{"permission": devtools.Params{"name": permission}, "setting": "granted"}, nil)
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
	var first *devtools.Target
	if _, current := s.Tabs(); current != nil { // One tab first, so that a refused setting is not kept.
		if size, ok := request.(proto.EmulationSetDeviceMetricsOverride); ok {
			s.fitWindow(ctx, current.Page, size)
		}
		if err := current.Page.Call(ctx, request, nil); err != nil {
			return err
		}
		first = current.Page.Target()
	}
	s.spread(request, first)
	return nil
}

// impose is Override for settings that the browser never refuses. They hold even if the current tab cannot answer now.
func (s *Session) impose(ctx context.Context, requests []proto.Request) error {
	var replies map[*devtools.Target]*devtools.Reply
	for _, request := range requests {
		replies = s.spread(request, nil)
	}
	_, current := s.Tabs()
	if current == nil || replies[current.Page.Target()] == nil || !current.Page.Answers(ctx) {
		return nil
	}
	ctx, cancel := page.Bound(ctx)
	defer cancel()
	return replies[current.Page.Target()].Wait(ctx, nil)
}

// spread keeps a setting, and sends it to every tab and frame but the one that has it already.
func (s *Session) spread(request proto.Request, has *devtools.Target) map[*devtools.Target]*devtools.Reply {
	s.remember(request)
	replies := map[*devtools.Target]*devtools.Reply{}
	tabs, _ := s.Tabs()
	for _, tab := range tabs {
		for _, target := range tab.Page.Targets() {
			if (override{request}).appliesTo(tab.Page, target) && target != has {
				replies[target] = target.Start(request)
			}
		}
	}
	return replies
}

func (s *Session) prepare(p *page.Page, target *devtools.Target) {
	s.answerRequests(target)
	s.installScripts(target)
	for _, setting := range s.settings() {
		if setting.appliesTo(p, target) {
			target.Start(setting.request)
		}
	}
}

func (s *Session) settings() []override {
	return locked(s, func() []override { return slices.Clone(s.overrides) })
}
