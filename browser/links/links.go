// Package links finds out which of a page's links are broken.
package links

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"sync"
	"time"

	"reel/browser/guard"
	"reel/browser/page"
	"reel/browser/session"
)

// State is the verdict on a link.
type State string

// The verdicts.
const (
	Fine      State = "ok"
	Broken    State = "broken"
	Skipped   State = "skipped"   // on purpose, or because only a person could tell
	Unchecked State = "unchecked" // the time ran out
)

// Link is one address and the verdict on it.
type Link struct {
	URL      string `json:"url"`
	Text     string `json:"text"`
	State    State  `json:"state"`
	Status   int    `json:"status,omitempty"`
	Reason   string `json:"reason,omitempty"`
	FinalURL string `json:"finalUrl,omitempty"` // where its redirects end
}

// Options bound a check.
type Options struct {
	Ignores     func(address string) bool
	Allows      func(address string) bool // although it looks like an action
	NoFragments bool
	Origin      string // of the page
	Each, Total time.Duration
}

const (
	atOnce        = 4
	mostRedirects = 20
)

// Check gives each distinct link of the documents a verdict, in their order.
func Check(ctx context.Context, s *session.Session, documents []page.Linked, options Options) ([]*Link, error) {
	all, groups := options.plan(documents)
	deadline := time.Now().Add(options.Total)
	if err := options.visitAll(ctx, s, groups, atOnce, deadline); err != nil {
		return nil, err
	}
	// The check's own load can make a server fail, as when it locks its database. Such links get a turn alone.
	doubtful := slices.DeleteFunc(groups, func(group []*Link) bool {
		status := group[0].Status
		return status < 400 || status == http.StatusNotFound || status == http.StatusGone || status == http.StatusTooManyRequests
	})
	return all, options.visitAll(ctx, s, doubtful, 1, deadline)
}

func (o Options) visitAll(ctx context.Context, s *session.Session, groups [][]*Link, probes int, deadline time.Time) error {
	waiting := make(chan []*Link, len(groups))
	for _, group := range groups {
		waiting <- group
	}
	close(waiting)
	problems := make([]error, min(probes, len(groups)))
	var working sync.WaitGroup
	for i := range problems {
		working.Go(func() {
			ctx, cancel := context.WithDeadline(ctx, deadline.Add(o.Each+page.LongTimeout))
			defer cancel()
			problems[i] = s.WithProbe(ctx, func(probe *session.Probe) {
				for group := range waiting {
					if ctx.Err() == nil && time.Now().Before(deadline) {
						o.visit(ctx, probe, group)
					}
				}
			})
		})
	}
	working.Wait()
	return cmp.Or(context.Cause(ctx), cmp.Or(problems...))
}

// plan judges what needs no request, and groups the rest by the document that they lead to.
func (o Options) plan(documents []page.Linked) (all []*Link, groups [][]*Link) {
	acting := map[string]bool{} // One link that says so speaks for all to its address.
	for _, document := range documents {
		for _, link := range document.Links {
			address := withoutFragment(link.URL)
			acting[address] = acting[address] || link.Acts || readsAsAction(link.Text)
		}
	}
	all, seen, groupOf := []*Link{}, map[string]bool{}, map[string]int{}
	for _, document := range documents {
		for _, found := range document.Links {
			if seen[found.URL] {
				continue
			}
			link, address := &Link{URL: found.URL, Text: found.Text}, withoutFragment(found.URL)
			all, seen[link.URL] = append(all, link), true
			if link.State, link.Reason = o.atSight(link.URL, document, acting[address]); link.State != Unchecked {
				continue
			}
			if _, known := groupOf[address]; !known {
				groupOf[address], groups = len(groups), append(groups, nil)
			}
			groups[groupOf[address]] = append(groups[groupOf[address]], link)
		}
	}
	return all, groups
}

func (o Options) atSight(address string, document page.Linked, acts bool) (State, string) {
	scheme, _, hasScheme := strings.Cut(address, ":")
	switch {
	case o.Ignores(address):
		return Skipped, "ignored"
	case withoutFragment(address) == withoutFragment(document.URL):
		if name := o.fragmentOf(address); name != "" && !hasAnchor(document.Anchors, name) {
			return Broken, "no #" + name + " on the page"
		}
		return Fine, ""
	case !hasScheme:
		return Broken, "not an address"
	case scheme != "http" && scheme != "https" && (scheme != "file" || !strings.HasPrefix(document.URL, "file:")):
		return Skipped, "not a web address"
	case (acts || leadsToAction(address)) && !o.Allows(address):
		return Skipped, mayAct
	}
	return Unchecked, "the time ran out"
}

// visit judges links that differ only in their fragments.
func (o Options) visit(ctx context.Context, probe *session.Probe, group []*Link) {
	ctx, cancel := context.WithTimeoutCause(ctx, o.Each, fmt.Errorf("no answer within %s", o.Each))
	defer cancel()
	wantsHTML := slices.ContainsFunc(group, func(link *Link) bool { return o.fragmentOf(link.URL) != "" })
	start := withoutFragment(group[0].URL)
	end, answer, err := o.follow(ctx, probe, start, wantsHTML)
	served := readPage(answer.HTML)
	for _, link := range group {
		if link.Status, link.FinalURL = answer.Status, ""; end != start {
			link.FinalURL = end
		}
		name := o.fragmentOf(link.URL)
		switch {
		case errors.As(err, new(avoidedError)), errors.Is(err, guard.ErrNotListed):
			link.State, link.Reason = Skipped, err.Error()
		case err != nil:
			link.State, link.Reason = Broken, err.Error()
		case answer.Status == http.StatusTooManyRequests:
			link.State, link.Reason = Skipped, "429: the server limits requests"
		case answer.Status >= 400:
			link.State, link.Reason = Broken, strings.TrimSpace(fmt.Sprint(answer.Status, " ", http.StatusText(answer.Status)))
		case name == "" || answer.HTML == "" || strings.Contains(end, "#") || hasAnchor(served.anchors, name):
			link.State, link.Reason = Fine, ""
		case served.hasScripts && (served.isShell() || page.OriginOf(end) != o.Origin):
			link.State, link.Reason = Skipped, "the page is there, and only its scripts could make #"+name
		default:
			link.State, link.Reason = Broken, "no #"+name+" on that page"
		}
	}
}

// avoidedError is why a redirect was not followed.
type avoidedError string

func (e avoidedError) Error() string { return string(e) }

// follow takes each redirect itself, so that none leads where a link may not.
func (o Options) follow(ctx context.Context, probe *session.Probe, address string, wantsHTML bool) (string, session.Answer, error) {
	for range mostRedirects {
		answer, err := ask(ctx, probe, withoutFragment(address), wantsHTML)
		location := answer.Header.Get("Location")
		if err != nil || answer.Status/100 != 3 || location == "" {
			return address, answer, err
		}
		next, err := url.Parse(address)
		if err == nil {
			next, err = next.Parse(location)
		}
		if err != nil {
			return address, answer, fmt.Errorf("it redirects to %q, which is not an address", location)
		}
		address = next.String()
		if state, reason := o.atSight(address, page.Linked{}, false); state != Unchecked {
			return address, answer, avoidedError(reason)
		}
	}
	return address, session.Answer{}, errors.New("too many redirects")
}

// ask tries HEAD, which asks least of a server. Many refuse it, each in its own way, so only GET can condemn a link.
func ask(ctx context.Context, probe *session.Probe, address string, wantsHTML bool) (session.Answer, error) {
	if !wantsHTML {
		patient, cancel := context.WithTimeout(ctx, untilDeadline(ctx)/2)
		defer cancel()
		answer, err := probe.Ask(patient, http.MethodHead, address, false)
		if err == nil && (answer.Status < 400 || answer.Status == http.StatusTooManyRequests) {
			return answer, nil
		}
	}
	return probe.Ask(ctx, http.MethodGet, address, wantsHTML)
}

func untilDeadline(ctx context.Context) time.Duration {
	deadline, _ := ctx.Deadline()
	return time.Until(deadline)
}
