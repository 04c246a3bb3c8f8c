package guard

import (
	"errors"
	"fmt"
	"net"
	"slices"
	"strings"
	"unicode"

	"reel/browser/fence"
)

// Domains is an allowlist, as sorted patterns between commas. The empty one allows everything.
type Domains string

// ErrNotListed marks a host that an allowlist leaves out.
var ErrNotListed = errors.New("not in the allowed domains list")

// pattern is a host, with its subdomains if it was written with *., on one port or on all.
type pattern struct {
	host, port string
	subdomains bool
}

func parsePattern(text string) (p pattern, ok bool) {
	text, p.subdomains = strings.CutPrefix(text, "*.")
	if strings.Count(text, ":") > 1 && net.ParseIP(text) != nil {
		text = "[" + text + "]"
	}
	p.host, p.port, ok = fence.HostAndPort("http://" + text)
	if _, _, err := net.SplitHostPort(text); err != nil {
		p.port = ""
	}
	return p, ok && !strings.ContainsAny(text, `/\?#@*"';`) && !strings.HasPrefix(text, ".")
}

func (p pattern) String() string {
	text := strings.TrimSuffix(net.JoinHostPort(p.host, p.port), ":")
	if p.subdomains {
		return "*." + text
	}
	return text
}

func (p pattern) coversHost(other pattern) bool {
	if p.subdomains {
		return strings.HasSuffix("."+other.host, "."+p.host)
	}
	return p.host == other.host && !other.subdomains
}

// overlap is what both patterns allow.
func (p pattern) overlap(other pattern) (both pattern, ok bool) {
	if both = p; p.coversHost(other) {
		both = other
	} else if !other.coversHost(p) {
		return both, false
	}
	both.port = max(p.port, other.port)
	return both, p.port == "" || other.port == "" || p.port == other.port
}

func (d Domains) patterns() (all []pattern) {
	for text := range strings.SplitSeq(string(d), ",") {
		p, _ := parsePattern(text)
		all = append(all, p)
	}
	return all
}

func join(patterns []string) Domains {
	slices.Sort(patterns)
	return Domains(strings.Join(slices.Compact(patterns), ","))
}

// UnmarshalText narrows the list to what another one allows too.
func (d *Domains) UnmarshalText(text []byte) (err error) {
	var patterns []string
	for _, word := range splitList(string(text)) {
		p, ok := parsePattern(word)
		if !ok {
			return fmt.Errorf("takes hosts such as example.com, *.example.com or localhost:3000, not %q", word)
		}
		patterns = append(patterns, p.String())
	}
	if patterns == nil {
		return errors.New("names no domain")
	}
	*d, err = d.Within(join(patterns))
	return err
}

func splitList(text string) []string {
	return strings.FieldsFunc(text, func(r rune) bool { return r == ',' || unicode.IsSpace(r) })
}

// Within is what both lists allow. It is d itself if other takes nothing away.
func (d Domains) Within(other Domains) (Domains, error) {
	if d == "" || other == "" || d == other {
		return max(d, other), nil
	}
	var common []string
	for _, p := range d.patterns() {
		var parts []string
		for _, q := range other.patterns() {
			if both, ok := p.overlap(q); ok {
				parts = append(parts, both.String())
			}
		}
		if slices.Contains(parts, p.String()) {
			parts = []string{p.String()}
		}
		common = append(common, parts...)
	}
	if common == nil {
		return d, fmt.Errorf("can only narrow the allowed domains, which are %s", d)
	}
	return join(common), nil
}

// Check refuses an address that the list does not allow. Those that need no server and no file pass.
func (d Domains) Check(address string) error {
	if d == "" {
		return nil
	}
	scheme, _, _ := strings.Cut(strings.ToLower(address), ":")
	host, port, isWeb := fence.HostAndPort(address)
	switch {
	case scheme == "data" || scheme == "blob" || scheme == "about" && fence.CheckScheme(nil, address) == nil:
		return nil
	case !isWeb:
		return fmt.Errorf("with --allowed-domains only http: and https: addresses can be opened, and this is a %s: address", scheme)
	case slices.ContainsFunc(d.patterns(), func(p pattern) bool { return p.coversHost(pattern{host: host}) && (p.port == "" || p.port == port) }):
		return nil
	}
	return fmt.Errorf("Domain '%s' is %w (%s)", fence.SiteOf(address), ErrNotListed, d) //nolint:staticcheck // Scripts match agent-browser's first words.
}
