package session

import (
	"cmp"
	"errors"
	"fmt"
	"net/url"
	"reflect"
	"slices"
	"strings"

	"reel/browser/egress"
)

// Route is the way out that the options give a session.
func (o Options) Route() egress.Route {
	route := egress.Route{Domains: o.Guards.Domains, Bypass: o.Proxy.Bypass}
	if o.Proxy.Server != "" {
		route.Proxy, _ = url.Parse(o.Proxy.Server)
	}
	if o.Proxy.User != "" {
		route.Proxy.User = url.UserPassword(o.Proxy.User, o.Proxy.Password)
	}
	return route
}

// proxyFlags leave the browser no other way out. By itself it would go directly to this machine, and send WebRTC over UDP.
func proxyFlags(server, bypass string) []string {
	return []string{
		"--proxy-server=" + server, "--proxy-bypass-list=<-loopback>;" + bypass,
		"--webrtc-ip-handling-policy=disable_non_proxied_udp", "--force-webrtc-ip-handling-policy=disable_non_proxied_udp",
	}
}

// filterFlags also stop the browser from looking up names, since a name can carry data.
func filterFlags(filter *egress.Filter) []string {
	return append(proxyFlags("http://"+filter.Address, ""), "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1")
}

// admit refuses an address that no tab of the session may be sent to.
func (s *Session) admit(address string) error {
	return cmp.Or(s.Options.Guards.Domains.Check(address), s.Options.Fence.CheckScheme(address))
}

// bind is Manager.Bind for a session that started with o.
// A field's fixed tag says which sessions may not change it: those with rules, or those with a proxy too.
func (o Options) bind(wanted Options) (Options, error) {
	hasProxy, hasRules := o.Proxy.Server != "", o.Guards.Restrict()
	if !hasProxy && !hasRules {
		return wanted, nil
	}
	if wanted.Proxy.Server == "" || o.Proxy.Chosen && !wanted.Proxy.Chosen {
		wanted.Proxy = o.Proxy
	}
	o.Proxy.Login = wanted.Proxy.Login // Another login leads the same way.
	for field := range o.differences(wanted) {
		if fixed := field.Tag.Get("fixed"); fixed == "proxy" || fixed == "rules" && hasRules {
			return wanted, fmt.Errorf("the session started with guards or a proxy, so %s cannot change until it is closed", flagOf(field))
		}
	}
	return wanted, nil
}

func flagOf(field reflect.StructField) string { return field.Tag.Get("flag") }

// checkGuards refuses options under which the allowlist or the proxy would not hold.
func (o Options) checkGuards() error {
	guard, strong := "a proxy", []string{"no-proxy-server", "proxy-pac-url", "proxy-auto-detect", "proxy-server", "proxy-bypass-list"}
	switch {
	case o.Guards.Domains == "" && o.Proxy.Server == "":
		return nil
	case o.Guards.Domains == "" && o.IsAttached():
		return errors.New("the session started with a proxy, so it cannot attach to a browser until it is closed")
	case o.Guards.Domains == "":
	case o.IsAttached() || o.Grid.IsSet():
		return errors.New("--allowed-domains needs a browser that Reel starts on this machine, not --cdp, --auto-connect, connect or --grid")
	case len(o.Extensions) > 0:
		return errors.New("--allowed-domains cannot be used with --extension, since an extension can choose its own way out")
	default:
		guard, strong = "--allowed-domains", append(strong, "host-resolver-rules", "host-rules", "remote-debugging-port", "load-extension")
	}
	for _, arg := range o.Args {
		if name, _, _ := strings.Cut(strings.TrimLeft(arg, "-"), "="); slices.Contains(strong, name) {
			return fmt.Errorf("--args may not hold --%s, which would lead around %s", name, guard)
		}
	}
	return nil
}
