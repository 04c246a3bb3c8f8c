package session

import (
	"cmp"
	"context"
	"net/http"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/go-rod/rod/lib/proto"

	"reel/browser/devtools"
	"reel/browser/fence"
	"reel/browser/live"
	"reel/browser/page"
)

// outgoing is a request of a fenced session that the browser has paused, as the last step before the network.
type outgoing struct {
	RequestID    proto.FetchRequestID
	NetworkID    proto.NetworkRequestID
	FrameID      proto.PageFrameID
	ResourceType string
	Request      struct {
		URL, Method     string
		Headers         map[string]string
		PostDataEntries []struct{ Bytes []byte }
	}

	session *Session
	from    *page.Page // the tab that holds its frame, if that is known
	tab     *page.Page // the one that it navigates, if any
	leaves  bool       // whether it still needs consent to leave the sites
	submits string     // the site whose consent to submit it still needs
}

func (outgoing) ProtoEvent() string { return "Fetch.requestPaused" }

// judged remembers, for a while, the navigations and submissions that have reached the fence.
type judged struct {
	mu       sync.Mutex
	requests map[proto.NetworkRequestID]verdict
}

type verdict struct {
	at     time.Time
	sentTo string // the site that it was let through to, for its redirects
}

func (j *judged) note(id proto.NetworkRequestID, sentTo string) {
	j.mu.Lock()
	defer j.mu.Unlock()
	if j.requests == nil {
		j.requests = map[proto.NetworkRequestID]verdict{}
	}
	for old, v := range j.requests {
		if time.Since(v.at) > time.Minute {
			delete(j.requests, old)
		}
	}
	if id != "" {
		j.requests[id] = verdict{time.Now(), sentTo}
	}
}

func (j *judged) find(id proto.NetworkRequestID) verdict {
	j.mu.Lock()
	defer j.mu.Unlock()
	return j.requests[id]
}

// raiseFence pauses the requests of the whole browser, which is the session's own. A tab's interception would miss
// service workers, and what a page sends as it goes.
func (s *Session) raiseFence(ctx context.Context) error {
	f := s.Options.Fence
	untie := context.AfterFunc(f.life, func() { _ = s.Close() })
	context.AfterFunc(s.life, func() {
		untie()
		f.dropHolds()
	})
	devtools.On(s.browser.root, func(r outgoing) {
		r.session = s
		r.place()
		if r.tab == nil && r.onlyReads() && !fence.HasWorkbenchPort(r.Request.URL) {
			r.send()
		} else {
			go r.judge(f.now())
		}
	})
	return s.browser.root.Call(ctx, proto.FetchEnable{}, nil)
}

// place finds the tab that a request comes from, and the one that it navigates.
func (r *outgoing) place() {
	tabs, _ := r.session.Tabs()
	find := func(test func(*page.Page) bool) *page.Page {
		if i := slices.IndexFunc(tabs, func(tab *Tab) bool { return test(tab.Page) }); i >= 0 {
			return tabs[i].Page
		}
		return nil
	}
	switch r.from = find(func(p *page.Page) bool { return p.HasFrame(r.FrameID) }); {
	case r.from == nil: // A service worker repeats a navigation's request as one of its own.
		r.tab = find(func(p *page.Page) bool { return p.IsWaitingFor(r.Request.URL) })
		r.from = r.tab
	case r.ResourceType == "Document" && string(r.from.ID) == string(r.FrameID):
		r.tab = r.from
	}
}

func (r *outgoing) header(name string) string {
	for key, value := range r.Request.Headers {
		if http.CanonicalHeaderKey(key) == name {
			return value
		}
	}
	return ""
}

func (r *outgoing) onlyReads() bool {
	method := r.Request.Method
	return method == http.MethodGet || method == http.MethodHead || method == http.MethodOptions && r.header("Access-Control-Request-Method") != ""
}

func (r *outgoing) body() string {
	const enough = 16 << 10
	var body []byte
	for _, entry := range r.Request.PostDataEntries {
		body = append(body, entry.Bytes[:min(len(entry.Bytes), enough-len(body))]...)
	}
	return string(body)
}

func (r *outgoing) judge(by terms) {
	s, address := r.session, r.Request.URL
	refusal := fence.CheckWorkbench(s.life, address)
	if r.tab != nil {
		refusal = cmp.Or(refusal, fence.CheckScheme(by.Sites, address))
	}
	switch {
	case refusal != nil && r.tab != nil:
		s.Options.Fence.noteRefusal(refusal)
		r.fail(proto.NetworkErrorReasonAborted)
		return
	case refusal != nil:
		r.fail(proto.NetworkErrorReasonBlockedByClient)
		return
	case by.byPerson:
	default:
		r.leaves = r.tab != nil && !fence.Covers(by.Sites, address)
		sentTo := s.judged.find(r.NetworkID).sentTo
		if !r.onlyReads() && (sentTo == "" || sentTo != fence.SiteOf(address)) {
			r.submits = r.untrustedSite(by)
		}
	}
	r.proceed()
}

// untrustedSite is the site whose consent a submission needs, or empty if it needs none.
func (r *outgoing) untrustedSite(by terms) string {
	var from string
	switch {
	case r.ResourceType == "Document" || r.tab != nil:
		if r.from != nil {
			from = r.from.URL()
		}
	case by.lastInput.IsZero():
		return ""
	default:
		sender := r.sender()
		from, r.NetworkID = sender.URL, cmp.Or(sender.Request, r.NetworkID)
		// A link may lead to a page that unsubscribes or deletes as it loads. What it tells other sites is mostly analytics.
		isOwn := fence.Covers(append([]string{"*." + strings.TrimPrefix(fence.SiteOf(from), "www.")}, by.Sites...), r.Request.URL)
		if sender.Since.After(by.lastInput) && (!by.inputLeads || !isOwn) {
			return ""
		}
	}
	// A worker, a new window and a page that is gone are known only by their headers.
	for _, address := range []string{r.header("Origin"), r.header("Referer"), r.Request.URL} {
		if fence.SiteOf(from) == "" {
			from = address
		}
	}
	if fence.Covers(by.Trusted, from) || by.Submits && fence.Covers(by.Sites, from) {
		return ""
	}
	return cmp.Or(fence.SiteOf(from), "an unknown site")
}

// sender finds the open page that made the request, if any. The page tells of it by another road, and so maybe later.
func (r *outgoing) sender() page.Sender {
	const longest = 3 * time.Second
	ctx, cancel := context.WithTimeout(r.session.life, longest)
	defer cancel()
	tabs, _ := r.session.Tabs()
	var passedOn string // A service worker repeats a page's request under an id of its own.
	if r.ResourceType != "Ping" && r.from == nil {
		passedOn = r.Request.URL
	}
	for first := true; ; first = false {
		over := ctx.Err() != nil
		for _, tab := range tabs {
			if sender, found := tab.Page.SenderOf(r.NetworkID, passedOn); found {
				return sender
			}
		}
		if over {
			return page.Sender{}
		}
		if first {
			go func() {
				defer cancel()
				for _, tab := range tabs {
					tab.Page.CatchUp(ctx)
				}
			}()
		}
		_ = page.Sleep(ctx, pollPause)
	}
}

const (
	pollPause = 3 * time.Millisecond
	mostHolds = 100 // A page may go on sending for as long as a person thinks.
)

// proceed asks for the next consent that the request needs, or sends it.
func (r *outgoing) proceed() {
	f, sentTo := r.session.Options.Fence, ""
	switch {
	case r.session.life.Err() != nil || (r.leaves || r.submits != "") && len(f.waiting()) >= mostHolds:
		r.fail(proto.NetworkErrorReasonAborted)
	case r.leaves:
		f.hold(r, live.Leaving, fence.SiteOf(r.Request.URL))
	case r.submits != "":
		f.hold(r, live.Submitting, r.submits)
	default:
		sentTo = fence.SiteOf(r.Request.URL)
		defer r.send()
	}
	r.session.judged.note(r.NetworkID, sentTo)
}

func (r *outgoing) grant(kind live.HoldKind) {
	if r.leaves = false; kind == live.Submitting {
		r.submits = ""
	}
	r.proceed()
}

func (r *outgoing) send() {
	if s := r.session; s.life.Err() != nil || s.Options.Fence.life.Err() != nil {
		r.fail(proto.NetworkErrorReasonAborted)
	} else {
		s.browser.root.Start(proto.FetchContinueRequest{RequestID: r.RequestID})
	}
}

// fail with Aborted leaves a tab where it is. Any other reason would show an error page.
func (r *outgoing) fail(reason proto.NetworkErrorReason) *devtools.Reply {
	return r.session.browser.root.Start(proto.FetchFailRequest{RequestID: r.RequestID, ErrorReason: reason})
}

// turnBack drops a held request, and with it the navigation or the new window that it was made for.
func (r *outgoing) turnBack(ctx context.Context) {
	ctx, cancel := context.WithTimeout(ctx, 5*time.Second)
	defer cancel()
	if r.tab != nil && r.ResourceType != "Document" && r.tab.IsWaitingFor(r.Request.URL) {
		_ = r.tab.Call(ctx, proto.PageStopLoading{}, nil)
	}
	_ = r.fail(proto.NetworkErrorReasonAborted).Wait(ctx, nil) // Its page may have given it up.
	if r.tab != nil && r.tab.IsEmptyPopup() {
		if tab, err := r.session.FindTab(string(r.tab.ID)); err == nil {
			_ = r.session.CloseTab(ctx, tab)
		}
	}
}

// AwaitFence waits until the fence has judged what the pages have just begun to send.
func (s *Session) AwaitFence(ctx context.Context) {
	const span = 2 * time.Second
	ctx, cancel := context.WithTimeout(ctx, span)
	defer cancel()
	seen := func(id proto.NetworkRequestID) bool { return !s.judged.find(id).at.IsZero() }
	for {
		tabs, _ := s.Tabs()
		if !slices.ContainsFunc(tabs, func(tab *Tab) bool { return tab.Page.IsAboutToSend(span, seen) }) || page.Sleep(ctx, pollPause) != nil {
			return
		}
	}
}

// leaveRefused takes a tab off an address that it has reached without a request, such as another site's blob.
func (s *Session) leaveRefused(p *page.Page) {
	if address := p.URL(); address != "" {
		if err := s.Options.Fence.CheckScheme(address); err != nil {
			s.Options.Fence.noteRefusal(err)
			p.Target().Start(proto.PageNavigate{URL: "about:blank"})
		}
	}
}
