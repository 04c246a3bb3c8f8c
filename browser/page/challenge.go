package page

import (
	"errors"
	"net/http"
	"regexp"
	"strings"
	"sync"

	"reel/browser/live"
)

// ErrNeedsLogin reports a page behind HTTP authentication.
var ErrNeedsLogin = errors.New("it asks for a name and password, which `set credentials` gives")

var challengeSyntax = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?im)(?:^|,\s*)(?:basic|digest|ntlm|negotiate)\b(?:.*?realm="([^"]*)")?`)
})

// noteChallenge keeps a demand for a password that comes from the tab's own origin, or with the document that it is loading.
func (p *Page) noteChallenge(e responseReceived) {
	if e.Response.Status != http.StatusUnauthorized {
		return
	}
	p.update(func() {
		open := p.traffic.open[e.RequestID]
		if open == nil || e.RequestID != p.main.request && (p.challenge != nil || OriginOf(open.url) != OriginOf(p.main.url)) {
			return
		}
		for name, value := range e.Response.Headers.Map() {
			if !strings.EqualFold(name, "WWW-Authenticate") {
				continue
			}
			if match := challengeSyntax().FindStringSubmatch(value); match != nil {
				p.challenge = &live.Challenge{ID: string(e.RequestID), Origin: OriginOf(open.url), Realm: match[1]}
			}
		}
	})
}

// Challenge is the demand for a password that the page has met, or nil.
func (p *Page) Challenge() *live.Challenge {
	return locked(p, func() *live.Challenge {
		if p.challenge == nil || p.challenge.Origin != OriginOf(p.main.url) {
			return nil
		}
		return p.challenge
	})
}
