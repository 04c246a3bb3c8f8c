// Package fence knows which addresses a fenced session may reach: its sites, and what is refused to all.
package fence

import (
	"cmp"
	"errors"
	"fmt"
	"net"
	"net/url"
	"slices"
	"strings"

	"golang.org/x/net/idna"
)

var usualPorts = map[string]string{"http": "80", "https": "443"}

// place is the host and port of a web address, in the browser's spelling.
type place struct {
	host, port string
	usualPort  bool
}

func placeOf(address string) (place, bool) {
	// Only the start is parsed: the browser lets pass much in a path that net/url refuses.
	scheme, rest, _ := strings.Cut(strings.TrimPrefix(address, "blob:"), "://")
	if end := strings.IndexAny(rest, `/\?#`); end >= 0 {
		rest = rest[:end]
	}
	parsed, err := url.Parse("//" + rest[strings.LastIndex(rest, "@")+1:])
	usual := usualPorts[strings.ToLower(scheme)]
	if err != nil || usual == "" || parsed.Hostname() == "" {
		return place{}, false
	}
	port := cmp.Or(strings.TrimLeft(parsed.Port(), "0"), usual)
	return place{plainHost(parsed.Hostname()), port, port == usual}, true
}

func plainHost(host string) string {
	host = strings.TrimSuffix(strings.ToLower(host), ".")
	if ascii, err := idna.ToASCII(host); err == nil {
		return ascii
	}
	return host
}

// HostAndPort are those of a web address, in the browser's spelling.
func HostAndPort(address string) (host, port string, isWeb bool) {
	at, ok := placeOf(address)
	return at.host, at.port, ok
}

// SiteOf is the site of a web address, or empty for other addresses.
func SiteOf(address string) string {
	at, ok := placeOf(address)
	if !ok {
		return ""
	}
	site := net.JoinHostPort(at.host, at.port)
	if at.usualPort {
		return strings.TrimSuffix(site, ":"+at.port)
	}
	return site
}

// Covers reports whether an address is on one of the sites.
func Covers(sites []string, address string) bool {
	at, ok := placeOf(address)
	return ok && slices.ContainsFunc(sites, func(site string) bool {
		site, subdomains := strings.CutPrefix(site, "*.")
		named, err := url.Parse("//" + site)
		if err != nil || named.Port() != at.port && (named.Port() != "" || !at.usualPort) {
			return false
		}
		host := plainHost(named.Hostname())
		return strings.TrimPrefix(host, "www.") == strings.TrimPrefix(at.host, "www.") || subdomains && strings.HasSuffix(at.host, "."+host)
	})
}

// ErrRefused marks what no consent lets through.
var ErrRefused = errors.New("refused")

// CheckScheme refuses an address that a tab may never show. A blob counts as a page of the site that made it.
func CheckScheme(sites []string, address string) error {
	scheme, rest, _ := strings.Cut(strings.ToLower(address), ":")
	blank, _, _ := strings.Cut(strings.Replace(rest, "?", "#", 1), "#")
	if usualPorts[scheme] != "" || scheme == "about" && blank == "blank" || scheme == "blob" && Covers(sites, address) {
		return nil
	}
	return fmt.Errorf("%w: the agent opens only http: and https: addresses, and this is a %s: address", ErrRefused, scheme)
}
