package session

import (
	"context"
	"encoding/base64"
	"encoding/json"
	"maps"
	"net/http"
	"slices"
	"strings"

	"github.com/go-rod/rod/lib/proto"

	"reel/browser/devtools"
	"reel/browser/page"
)

// Route answers matching requests in the server's place.
type Route struct {
	Pattern     string
	Matches     func(url string) bool
	Types       []string // in lower case; none means all
	Abort       bool
	Body        *string // with neither Abort nor Body, the request goes on
	AllowOrigin string
}

// network is what the session does to requests. The session's lock guards it.
type network struct {
	routes []Route
	// trusted are the origins that commands have opened, each with its own headers. Only they get the login.
	trusted map[string]map[string]string
	login   *Login
	typed   map[string]*Login             // by origin: what a person has answered to its challenge
	refused map[proto.FetchRequestID]bool // challenges answered once; a second means a wrong password
}

func interception(on bool) proto.Request {
	patterns := []devtools.Params{}
	if on {
		patterns = append(patterns, devtools.Params{"urlPattern": "*"})
	}
	return devtools.Raw{Method: "Fetch.enable", Params: devtools.Params{"patterns": patterns, "handleAuthRequests": on}}
}

// changeNetwork pauses requests only while something needs to see them, since that slows every one.
func (s *Session) changeNetwork(ctx context.Context, change func(*network)) error {
	needs := func() (intercepts, routes bool) {
		n := &s.network
		hasHeaders := slices.ContainsFunc(slices.Collect(maps.Values(n.trusted)), func(headers map[string]string) bool { return len(headers) > 0 })
		return len(n.routes) > 0 || hasHeaders || n.login != nil || len(n.typed) > 0 || s.Options.Proxy.User != "", len(n.routes) > 0
	}
	s.mu.Lock()
	intercepted, routed := needs()
	change(&s.network)
	intercepts, routes := needs()
	s.mu.Unlock()
	var settings []proto.Request
	if routes != routed { // Neither a cache nor a service worker may answer first.
		settings = append(settings, proto.NetworkSetCacheDisabled{CacheDisabled: routes}, proto.NetworkSetBypassServiceWorker{Bypass: routes})
	}
	if intercepts != intercepted {
		settings = append(settings, interception(intercepts))
	}
	return s.impose(ctx, settings)
}

// AddRoute adds a route, which comes before those already there.
func (s *Session) AddRoute(ctx context.Context, route Route) error {
	return s.changeNetwork(ctx, func(n *network) { n.routes = slices.Insert(n.routes, 0, route) })
}

// RemoveRoutes removes the routes with a pattern, or with no pattern all, and reports whether there were any.
func (s *Session) RemoveRoutes(ctx context.Context, pattern string) (found bool, err error) {
	err = s.changeNetwork(ctx, func(n *network) {
		before := len(n.routes)
		n.routes = slices.DeleteFunc(n.routes, func(route Route) bool { return pattern == "" || route.Pattern == pattern })
		found = len(n.routes) < before
	})
	return found, err
}

// Trust notes an origin that a command opens, and sets its headers unless they are nil.
func (s *Session) Trust(ctx context.Context, origin string, headers map[string]string) error {
	origin = strings.ToLower(origin)
	for scheme, port := range map[string]string{"http://": ":80", "https://": ":443"} {
		if strings.HasPrefix(origin, scheme) {
			origin = strings.TrimSuffix(origin, port)
		}
	}
	return s.changeNetwork(ctx, func(n *network) {
		if n.trusted == nil {
			n.trusted = map[string]map[string]string{}
		}
		if _, known := n.trusted[origin]; origin != "" && (!known || headers != nil) {
			n.trusted[origin] = headers
		}
	})
}

// SetLogin sets the name and password for HTTP authentication.
func (s *Session) SetLogin(ctx context.Context, login Login) error {
	s.manager.Secrets.Add(login.Password, login.basic())
	return s.changeNetwork(ctx, func(n *network) { n.login, n.typed = &login, nil })
}

// SetLoginAt sets them for one origin, so that they do not follow a person to the next address that they open.
func (s *Session) SetLoginAt(ctx context.Context, origin string, login Login) error {
	s.manager.Secrets.Add(login.Password, login.basic())
	return s.changeNetwork(ctx, func(n *network) {
		if n.typed == nil {
			n.typed = map[string]*Login{}
		}
		n.typed[origin] = &login
	})
}

func (l Login) basic() string {
	return base64.StdEncoding.EncodeToString([]byte(l.User + ":" + l.Password))
}

type pausedRequest struct {
	RequestID    proto.FetchRequestID
	ResourceType string
	Request      struct {
		URL, Method string
		Headers     map[string]string
	}
}

func (pausedRequest) ProtoEvent() string { return "Fetch.requestPaused" }

func (s *Session) answerRequests(target *devtools.Target) {
	devtools.On(target, func(e pausedRequest) {
		target.Start(locked(s, func() proto.Request { return s.network.answer(e) }))
	})
	s.answerChallenges(target)
}

func (s *Session) answerChallenges(target *devtools.Target) {
	devtools.On(target, func(e proto.FetchAuthRequired) {
		response := locked(s, func() *proto.FetchAuthChallengeResponse { return s.network.authorize(e, s.Options.Proxy.Login) })
		target.Start(proto.FetchContinueWithAuth{RequestID: e.RequestID, AuthChallengeResponse: response})
	})
}

func (n *network) answer(e pausedRequest) proto.Request {
	i := slices.IndexFunc(n.routes, func(route Route) bool {
		return route.Matches(e.Request.URL) && (len(route.Types) == 0 || slices.Contains(route.Types, strings.ToLower(e.ResourceType)))
	})
	switch {
	case i >= 0 && n.routes[i].Abort:
		return proto.FetchFailRequest{RequestID: e.RequestID, ErrorReason: proto.NetworkErrorReasonFailed}
	case i >= 0 && n.routes[i].Body != nil:
		return n.routes[i].fulfil(e)
	}
	extra, trusted := n.trusted[page.OriginOf(e.Request.URL)]
	if len(extra) == 0 && (!trusted || n.login == nil || n.typed[page.OriginOf(e.Request.URL)] != nil) {
		return proto.FetchContinueRequest{RequestID: e.RequestID}
	}
	headers := http.Header{}
	if n.login != nil {
		headers.Set("Authorization", "Basic "+n.login.basic())
	}
	for _, layer := range []map[string]string{e.Request.Headers, extra} {
		for name, value := range layer {
			headers.Set(name, value)
		}
	}
	return proto.FetchContinueRequest{RequestID: e.RequestID, Headers: headerEntries(headers)}
}

func headerEntries(headers http.Header) (entries []*proto.FetchHeaderEntry) {
	for name, values := range headers {
		entries = append(entries, &proto.FetchHeaderEntry{Name: name, Value: values[0]})
	}
	return entries
}

func (route Route) fulfil(e pausedRequest) proto.Request {
	body := []byte(*route.Body)
	headers := http.Header{"Content-Type": {http.DetectContentType(body)}}
	if json.Valid(body) {
		headers.Set("Content-Type", "application/json")
	}
	if route.AllowOrigin != "" {
		headers.Set("Access-Control-Allow-Origin", route.AllowOrigin)
		headers.Set("Access-Control-Allow-Credentials", "true")
		for _, asked := range []string{"Method", "Headers"} {
			if value := e.Request.Headers["Access-Control-Request-"+asked]; value != "" {
				headers.Set("Access-Control-Allow-"+strings.TrimSuffix(asked, "s")+"s", value)
			}
		}
	}
	return proto.FetchFulfillRequest{RequestID: e.RequestID, ResponseCode: http.StatusOK, ResponseHeaders: headerEntries(headers), Body: body}
}

func (n *network) authorize(e proto.FetchAuthRequired, proxy Login) *proto.FetchAuthChallengeResponse {
	login := n.login
	if e.AuthChallenge.Source == proto.FetchAuthChallengeSourceProxy {
		login = &proxy
	} else if typed := n.typed[page.OriginOf(e.Request.URL)]; typed != nil {
		login = typed
	} else if _, trusted := n.trusted[page.OriginOf(e.Request.URL)]; !trusted {
		login = nil
	}
	attempt := e.RequestID + proto.FetchRequestID(e.AuthChallenge.Source)
	if login == nil || n.refused[attempt] {
		return &proto.FetchAuthChallengeResponse{Response: proto.FetchAuthChallengeResponseResponseCancelAuth}
	}
	if len(n.refused) == 0 || len(n.refused) > 1000 {
		n.refused = map[proto.FetchRequestID]bool{}
	}
	n.refused[attempt] = true
	return &proto.FetchAuthChallengeResponse{
		Response: proto.FetchAuthChallengeResponseResponseProvideCredentials, Username: login.User, Password: login.Password,
	}
}
