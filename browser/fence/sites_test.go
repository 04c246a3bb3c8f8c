package fence_test

import (
	"testing"

	"reel/browser/fence"
)

func TestCovers(t *testing.T) {
	sites := []string{"Example.com", "www.shop.test", "*.wiki.org", "localhost:3000", "bücher.de", "[::1]:8080"}
	for address, want := range map[string]bool{
		"https://example.com/100%":          true,
		"http://www.example.com:80":         true,
		"https://example.com./":             true,
		"https://shop.test/":                true,
		"https://wiki.org/":                 true,
		"https://de.m.wiki.org/":            true,
		"http://localhost:3000/?a=b":        true,
		"https://xn--bcher-kva.de/":         true,
		"http://[::1]:8080/":                true,
		"blob:https://example.com/1":        true,
		"https://example.com:8443/":         false,
		"https://login.example.com/":        false,
		"https://example.com.other.net/":    false,
		"https://example.com@other.net/":    false,
		"https://other.net/@example.com":    false,
		`https://other.net\@example.com/`:   false,
		"https://notwiki.org/":              false,
		"http://localhost/":                 false,
		"ftp://example.com/":                false,
		"view-source:https://example.com/x": false,
	} {
		if got := fence.Covers(sites, address); got != want {
			t.Errorf("Covers(%s) = %t", address, got)
		}
		if site := fence.SiteOf(address); site != "" && !fence.Covers([]string{site}, address) {
			t.Errorf("%s does not cover %s, whose site it is", site, address)
		}
	}
}
