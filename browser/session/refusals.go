package session

import (
	"context"
	"errors"
	"fmt"
	"net"
	"net/http"
	"slices"
	"strings"
	"time"

	"reel/browser/fence"
	"reel/browser/page"
)

// HasRoute reports a session whose requests pass an allowlist or a proxy.
func (s *Session) HasRoute() bool {
	return s.Options.Guards.Domains != "" || s.Options.Proxy.Server != ""
}

// Refusals tells what the allowlist or the proxy did to the requests since a mark of the log. It has an error if the
// current tab did not get its page; failure is the command's own.
func (s *Session) Refusals(ctx context.Context, mark int, failure error) (remarks []string, err error) {
	_, tab := s.Tabs()
	if tab == nil {
		return nil, failure
	}
	_ = tab.Page.Settle(page.WithTimeout(ctx, time.Second)) // An error page takes a moment to show.
	route, shown := s.Options.Route(), strings.SplitN(tab.Page.URL(), "#", 2)[0]
	var blocked []string
	for _, request := range s.Log.RequestsSince(mark) {
		refusal := route.Domains.Check(request.URL)
		if request.ResourceType != "Document" || request.URL != shown {
			if site := fence.SiteOf(request.URL); refusal != nil && site != "" && request.Failure != "" && !slices.Contains(blocked, site) {
				blocked = append(blocked, site)
			}
			continue
		}
		if refusal != nil {
			return nil, refusal
		}
		header := http.Header{}
		for name, value := range request.Response.Headers.Map() {
			header.Set(name, value)
		}
		if certain, refusal := route.Blame(request.URL, request.Response.Status, header); certain {
			return nil, refusal
		} else if refusal != nil {
			remarks = append(remarks, refusal.Error())
		} else if cause := s.causeOf(ctx, request); cause != nil {
			return nil, errors.Join(failure, cause)
		}
	}
	if blocked != nil {
		remarks = append(remarks, "--allowed-domains blocked requests to "+strings.Join(blocked[:min(len(blocked), 10)], ", "))
	}
	return remarks, failure
}

// causeOf explains a request that ended at a proxy. Chromium does not say what that answered, so it is asked again.
func (s *Session) causeOf(ctx context.Context, request page.Request) error {
	route := s.Options.Route()
	through := route.ProxyFor(request.URL)
	atProxy := slices.ContainsFunc([]string{"PROXY", "TUNNEL", "SOCKS"}, func(word string) bool { return strings.Contains(request.Failure, word) })
	if !atProxy && (route.Domains == "" || request.Failure != "net::ERR_EMPTY_RESPONSE") {
		return nil
	}
	if !s.Options.Grid.IsSet() {
		ctx, cancel := context.WithTimeout(ctx, 3*time.Second)
		defer cancel()
		host, port, _ := fence.HostAndPort(request.URL)
		conn, err := route.Dial(ctx, net.JoinHostPort(host, port))
		if err != nil {
			return err
		}
		_ = conn.Close()
	}
	if through == nil {
		return nil
	}
	return fmt.Errorf("the proxy %s gave no answer from %s", through.Host, fence.SiteOf(request.URL))
}
