package recorder

import (
	"net/url"
	"regexp"
	"slices"
	"strings"
	"sync"

	"reel/browser/live"
)

var (
	addressPart = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`[^/?&=#;]+`) })
	stars       = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`\*+`) })
	generated   = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`(?i)^[\da-f-]{7,}$|\d{5,}|^[\w-]{20,}$|\d{4}-\d\d-\d\d`)
	})
)

// addressPattern matches an address in any later run, whatever ids the server hands out then. It is as short as it
// can be while it still tells the address from the one before.
func addressPattern(address, before string) string {
	if brief := briefPattern(address); brief != briefPattern(before) {
		return brief
	}
	place, rest := splitAddress(address)
	return tidy(starred(place, false) + starred(rest, false))
}

// tabPattern tells a tab from the others by its address.
func tabPattern(address string, others []string) string {
	alike := slices.IndexFunc(others, func(other string) bool { return briefPattern(other) == briefPattern(address) })
	if alike >= 0 {
		return addressPattern(address, others[alike])
	}
	return briefPattern(address)
}

// briefPattern leaves out the query, which is often a search or a token.
func briefPattern(address string) string {
	place, rest := splitAddress(address)
	query, fragment, hasFragment := strings.Cut(rest, "#")
	pattern := starred(place, true)
	if query != "" {
		pattern += "?*"
	}
	if route, _, hasQuery := strings.Cut(fragment, "?"); hasQuery {
		pattern += "#" + starred(route, true) + "?*"
	} else if hasFragment {
		pattern += "#" + starred(route, true)
	}
	return tidy(pattern)
}

// splitAddress cuts an address after its path. A star stands for the host, unless that is all there is.
func splitAddress(address string) (place, rest string) {
	place = address
	if end := strings.IndexAny(address, "?#"); end >= 0 {
		place, rest = address[:end], address[end:]
	}
	scheme, afterScheme, _ := strings.Cut(place, "://")
	if _, path, _ := strings.Cut(afterScheme, "/"); path != "" {
		return "*/" + path, rest
	}
	if _, host, hasLogin := strings.Cut(afterScheme, "@"); hasLogin {
		return scheme + "://*" + host, rest
	}
	return place, rest
}

// starred puts a star for each part that a server or a clock made up. Small numbers may be either.
func starred(text string, smallNumbers bool) string {
	return addressPart().ReplaceAllStringFunc(text, func(part string) string {
		plain, err := url.PathUnescape(part)
		if err != nil {
			plain = part
		}
		isHost := strings.Contains(text, "://"+part)
		isNumber := strings.Trim(plain, "0123456789") == ""
		isGenerated := strings.ContainsAny(plain, "0123456789") && generated().MatchString(plain)
		if strings.Contains(part, live.PasswordMark) || !isHost && (isGenerated || isNumber && smallNumbers) {
			return "*"
		}
		return part
	})
}

func tidy(pattern string) string { return stars().ReplaceAllString(pattern, "*") }
