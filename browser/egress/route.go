// Package egress is the way out of a session: past its allowlist, and through the user's proxy.
package egress

import (
	"bufio"
	"cmp"
	"context"
	"crypto/tls"
	"encoding/base64"
	"errors"
	"fmt"
	"net"
	"net/http"
	"net/netip"
	"net/url"
	"path"
	"slices"
	"strings"

	"golang.org/x/net/proxy"

	"reel/browser/fence"
	"reel/browser/guard"
)

// Route says which requests may leave, and how.
type Route struct {
	Domains guard.Domains
	Proxy   *url.URL // with its login; nil for none
	Bypass  string   // the hosts that are reached directly, in Chromium's syntax
}

// ProxyFor is the proxy that a request to an address goes through, or nil.
func (r Route) ProxyFor(address string) *url.URL {
	host, port, isWeb := fence.HostAndPort(address)
	rules := strings.FieldsFunc(strings.ToLower(r.Bypass), func(r rune) bool { return strings.ContainsRune(",; ", r) })
	if !isWeb || slices.ContainsFunc(rules, func(rule string) bool { return bypasses(rule, host, port) }) {
		return nil
	}
	return r.Proxy
}

func bypasses(rule, host, port string) bool {
	if prefix, err := netip.ParsePrefix(rule); err == nil {
		ip, _ := netip.ParseAddr(host)
		return prefix.Contains(ip)
	}
	if rule == "<local>" {
		return !strings.ContainsAny(host, ".:")
	}
	if ruleHost, rulePort, err := net.SplitHostPort(rule); err == nil {
		return rulePort == port && bypasses(ruleHost, host, port)
	}
	if rule = strings.Trim(rule, "[]"); strings.HasPrefix(rule, ".") {
		rule = "*" + rule
	}
	matches, _ := path.Match(rule, host)
	return matches
}

// RoundTripper sends requests along the route. admit, if set, may refuse each.
func (r Route) RoundTripper(admit func(ctx context.Context, address string) error) *http.Transport {
	return &http.Transport{
		DialContext: dialDirect, DisableCompression: true, MaxIdleConnsPerHost: 6,
		// This is the one hook that sees every request, redirects included, before it goes.
		Proxy: func(request *http.Request) (*url.URL, error) {
			address := request.URL.String()
			err := r.Domains.Check(address)
			if err == nil && admit != nil {
				err = admit(request.Context(), address)
			}
			through := r.ProxyFor(address)
			if err == nil && through != nil && through.Scheme == "socks4" {
				err = errSOCKS4
			}
			return through, err
		},
		OnProxyConnectResponse: func(_ context.Context, through *url.URL, request *http.Request, response *http.Response) error {
			return refusalOf(through, request.Host, response)
		},
	}
}

var errSOCKS4 = errors.New("a socks4 proxy serves only the browser itself, not `read` or --allowed-domains; use socks5")

func dialDirect(ctx context.Context, network, target string) (net.Conn, error) {
	if host, port, _ := net.SplitHostPort(target); strings.HasSuffix(host, ".localhost") { // as browsers do
		target = net.JoinHostPort("localhost", port)
	}
	return new(net.Dialer).DialContext(ctx, network, target)
}

// Dial opens a connection to host:port along the route.
func (r Route) Dial(ctx context.Context, target string) (net.Conn, error) {
	if err := r.Domains.Check("https://" + target); err != nil {
		return nil, err
	}
	through := r.ProxyFor("https://" + target)
	switch {
	case through == nil:
		return dialDirect(ctx, "tcp", target)
	case through.Scheme == "socks4":
		return nil, errSOCKS4
	case through.Scheme != "socks5":
		return tunnel(ctx, through, target)
	}
	dialer, err := proxy.FromURL(through, proxy.Direct)
	if err != nil {
		return nil, err
	}
	conn, err := dialer.(proxy.ContextDialer).DialContext(ctx, "tcp", target)
	if err != nil {
		err = fmt.Errorf("the proxy %s gave no connection to %s: %w", through.Host, target, err)
	}
	return conn, err
}

// tunnel asks an HTTP proxy for a connection.
func tunnel(ctx context.Context, through *url.URL, target string) (net.Conn, error) {
	dial, port := dialDirect, "80"
	if through.Scheme == "https" {
		dial, port = new(tls.Dialer).DialContext, "443"
	}
	conn, err := dial(ctx, "tcp", net.JoinHostPort(through.Hostname(), cmp.Or(through.Port(), port)))
	if err != nil {
		return nil, fmt.Errorf("the proxy %s cannot be reached: %w", through.Host, err)
	}
	defer context.AfterFunc(ctx, func() { _ = conn.Close() })()
	request := &http.Request{Method: http.MethodConnect, URL: &url.URL{Opaque: target}, Host: target, Header: http.Header{}}
	if password, _ := through.User.Password(); through.User != nil {
		request.Header.Set("Proxy-Authorization", "Basic "+base64.StdEncoding.EncodeToString([]byte(through.User.Username()+":"+password)))
	}
	_ = request.Write(conn) // Reading fails too.
	// In TLS and WebSockets the client speaks first, so the buffer holds nothing past the answer.
	response, err := http.ReadResponse(bufio.NewReader(conn), request) //nolint:bodyclose // The body is the tunnel.
	if err != nil {
		err = fmt.Errorf("the proxy %s gave no answer: %w", through.Host, err)
	} else if err = refusalOf(through, target, response); err == nil {
		return conn, nil
	}
	_ = conn.Close()
	return nil, err
}

func refusalOf(through *url.URL, target string, response *http.Response) error {
	if response.StatusCode/100 == 2 {
		return nil
	}
	return refusalWith(through, target, response.StatusCode)
}

func refusalWith(through *url.URL, target string, status int) error {
	return fmt.Errorf("the proxy %s refused %s with HTTP %d %s", through.Host, target, status, http.StatusText(status))
}

// Blame judges the answer to a request. Over plain HTTP a proxy answers as a server does, so it is certain only if the proxy says so.
func (r Route) Blame(address string, status int, header http.Header) (certain bool, refusal error) {
	through := r.ProxyFor(address)
	if status < 400 || through == nil || !strings.HasPrefix(address, "http:") || !strings.HasPrefix(through.Scheme, "http") {
		return false, nil
	}
	if status == http.StatusProxyAuthRequired || header.Get("X-Squid-Error") != "" || strings.Contains(header.Get("Proxy-Status"), "error=") {
		return true, refusalWith(through, fence.SiteOf(address), status)
	}
	if slices.Contains([]int{403, 451, 502, 503, 504}, status) {
		return false, fmt.Errorf("HTTP %d %s came through the proxy %s, and may be its refusal of %s", status, http.StatusText(status), through.Host, fence.SiteOf(address))
	}
	return false, nil
}
