package guard_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"reel/browser/guard"
)

func TestDomains(t *testing.T) {
	var d guard.Domains
	if err := d.UnmarshalText([]byte("Example.com, *.shop.test,localhost:3000,::1,bücher.test\r")); err != nil {
		t.Fatal(err)
	}
	for address, allowed := range map[string]bool{
		"https://example.com:8443/": true, "http://EXAMPLE.com./": true, "https://shop.test": true, "https://a.b.shop.test": true,
		"http://localhost:3000": true, "http://[::1]:9/": true, "https://xn--bcher-kva.test": true, "about:blank": true, "data:,x": true,
		"https://www.example.com": false, "https://myshop.test": false, "https://example.com.other.test": false, "http://localhost:3001": false,
		"https://example.com@other.test": false, `https://other.test\@example.com`: false, "file:///etc/hosts": false,
		"view-source:https://example.com": false, "chrome://flags": false, "about:settings": false,
	} {
		if err := d.Check(address); (err == nil) != allowed {
			t.Errorf("%s: %v", address, err)
		}
	}
	if err := d.UnmarshalText([]byte("*.example.com,a.shop.test:80,localhost,other.test")); err != nil || d != "a.shop.test:80,example.com,localhost:3000" {
		t.Errorf("two lists leave %q, %v", d, err)
	}
	for _, list := range []string{"", " , ", "*", "https://example.com", "example.com/shop", "example.com:http", "other.test"} {
		if same := d; same.UnmarshalText([]byte(list)) == nil {
			t.Errorf("%q was taken as %q", list, same)
		}
	}
}

func TestPolicyFiles(t *testing.T) {
	const unread = "cannot be read"
	for text, want := range map[string]string{
		`{"deny": ["eval"]}`:                             "denied",
		"\ufeff{\r\n\"DENY\": [\" Evaluate \"]\r\n}\r\n": "denied",
		"\xff\xfe" + strings.Join(strings.Split(`{"deny":"eval"}`, ""), "\x00") + "\x00": "denied",
		`{"deny": ["eval"], "deny": ["upload"]}`:                                         "denied",
		`{"deny": "upload, eval"}`:                                                       "denied",
		`{"allow": ["click"]}`:                                                           "denied",
		`{"default": "Deny", "allow": []}`:                                               "denied",
		`{"allow": ["eval"], "deny": ["eval"]}`:                                          "denied",
		`{"default": "deny", "confirm": ["eval"]}`:                                       "confirm",
		`{"default": "allow", "allow": ["click"]}`:                                       "",
		`{"$schema": "x", "allow": [], "deny": []}`:                                      "",
		``: unread, `null`: unread, `["eval"]`: unread, `{"deny": [1]}`: unread, `{"default": "block"}`: unread, `{"denied": ["eval"]}`: unread,
	} {
		path := filepath.Join(t.TempDir(), "policy.json")
		if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
		policy, err := guard.ReadPolicy(path)
		var got string
		if err == nil {
			got, err = guard.Rules{Policies: []guard.Policy{policy}}.Judge(guard.Action{Categories: []string{"eval"}})
			got = strings.Replace(got, "eval", "confirm", 1)
		}
		if err != nil {
			got = err.Error()
		}
		if !strings.Contains(got, want) || want == "" && got != "" {
			t.Errorf("%q gives %q, want %q", text, got, want)
		}
	}
}
