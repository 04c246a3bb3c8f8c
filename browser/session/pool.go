package session

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/go-rod/rod/lib/proto"

	"reel/browser/chromium"
	"reel/browser/devtools"
	"reel/browser/egress"
	"reel/browser/grid"
	"reel/browser/page"
)

// browser is a connection and the sessions that live in it.
type browser struct {
	clipboard clipboard

	key   string // empty unless throw-away sessions may share it
	users int    // guarded by the pool
	start sync.Once
	err   error
	ready time.Time

	root     *devtools.Target
	stop     func()
	lease    *grid.Lease    // nil unless it is a Grid's
	filter   *egress.Filter // nil unless it has an allowlist
	sessions sync.Map       // proto.BrowserBrowserContextID to *Session; "" for a browser that is one session's own
}

// pool lets throw-away sessions with the same launch settings share one browser.
type pool struct {
	scratch string
	ended   func() // told of each browser's end
	mu      sync.Mutex
	shared  map[string]*browser
	warmers int // see KeepWarm
}

// sharingKey holds all that a page could tell about a browser process.
func sharingKey(options Options) string {
	visible := slices.DeleteFunc(slices.Clone(options.Env), func(entry string) bool {
		name, _, _ := strings.Cut(entry, "=")
		return !slices.Contains([]string{"TZ", "LANG", "LANGUAGE", "LC_ALL", "FONTCONFIG_FILE"}, name)
	})
	slices.Sort(visible)
	return fmt.Sprintf("%#v %q", options.process(), visible)
}

func (p *pool) acquire(ctx context.Context, options Options) (*browser, error) {
	b := &browser{}
	p.mu.Lock()
	if !options.needsOwnBrowser() {
		b.key = sharingKey(options)
		if running := p.shared[b.key]; running != nil {
			b = running
		}
		p.shared[b.key] = b
	}
	b.users++
	p.mu.Unlock()
	b.start.Do(func() {
		if b.err = b.launch(ctx, options, p.scratch); b.err == nil {
			b.ready = time.Now()
			b.root.AfterEnd(func() {
				if p.withdraw(b) {
					b.stop()
				}
				p.ended()
			})
		}
	})
	if b.err == nil {
		return b, nil
	}
	p.withdraw(b)
	p.release(b)
	if errors.Is(b.err, ErrClosed) && ctx.Err() == nil { // It was another session that gave up the start.
		return p.acquire(ctx, options)
	}
	return nil, b.err
}

// withdraw lets no more sessions into a browser. It reports one that was only kept warm, which no session will stop.
func (p *pool) withdraw(b *browser) (unused bool) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.shared[b.key] != b {
		return false
	}
	delete(p.shared, b.key)
	return b.users == 0
}

// release ends the browser if its last session has left, and reports whether it did.
func (p *pool) release(b *browser) bool {
	p.mu.Lock()
	b.users--
	last := b.users == 0 && !p.staysWarm(b)
	if last && p.shared[b.key] == b {
		delete(p.shared, b.key)
	}
	p.mu.Unlock()
	if last && b.stop != nil {
		b.stop()
	}
	if last && b.filter != nil {
		b.filter.Close()
	}
	return last
}

func (b *browser) launch(ctx context.Context, options Options, scratch string) (err error) {
	if options.Grid.IsSet() {
		return b.borrow(ctx, options)
	}
	if options.IsAttached() {
		conn, err := attach(ctx, options)
		if err == nil {
			b.root, b.stop = conn.Browser, conn.Close
		}
		return err
	}
	settings := options.process()
	if settings.Executable, err = chromium.Find(settings.Executable); err != nil {
		return err
	}
	if options.Domains != "" {
		if b.filter, err = egress.StartFilter(options.Route()); err != nil {
			return err
		}
		settings.Args = append(settings.Args, filterFlags(b.filter)...)
	}
	process, err := chromium.Launch(ctx, settings, options.Env, scratch)
	if err != nil {
		return err
	}
	b.root, b.stop = process.Conn.Browser, process.Close
	return nil
}

// watchTabs hands each tab to its session. Call it once the first session can take tabs.
func (b *browser) watchTabs(ctx context.Context) error {
	devtools.On(b.root, func(e proto.TargetAttachedToTarget) {
		if b.isLent(e) {
			return
		}
		target := b.root.Child(e.SessionID)
		if s := b.sessionOf(e.TargetInfo.BrowserContextID); s != nil && !strings.HasPrefix(e.TargetInfo.URL, "devtools:") {
			s.adopt(target, e.TargetInfo)
		} else {
			target.Start(proto.RuntimeRunIfWaitingForDebugger{})
		}
	})
	b.watchDownloads()
	return b.root.Call(ctx, page.AutoAttach("page"), nil)
}

// isLent recognises the sessions that the relay asks for: a browser's own, or a second one on a tab.
func (b *browser) isLent(e proto.TargetAttachedToTarget) bool {
	s := b.sessionOf(e.TargetInfo.BrowserContextID)
	if e.TargetInfo.Type != proto.TargetTargetInfoTypePage || s == nil {
		return e.TargetInfo.Type != proto.TargetTargetInfoTypePage
	}
	_, err := s.FindTab(string(e.TargetInfo.TargetID))
	return err == nil
}

func (b *browser) sessionOf(id proto.BrowserBrowserContextID) *Session {
	if b.key == "" {
		id = ""
	}
	s, _ := b.sessions.Load(id)
	owner, _ := s.(*Session)
	return owner
}
