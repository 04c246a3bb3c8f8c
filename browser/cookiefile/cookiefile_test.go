package cookiefile

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestEveryFormGivesTheSameCookiesOrTheCause(t *testing.T) {
	const plain = `a=1!$x     0 false|b="x=y"     0 false|`
	for text, want := range map[string]string{
		"\ufeffCookie: a=1!$x; b=\"x=y\"\r\n":                                           plain,
		"# from the shop\r\na = 1!$x\r\nb=\"x=y\"\r\n":                                  plain,
		"curl 'https://example.com/' \\\r\n  -b $'a=1\\u0021$x; b=\"x=y\"'":             plain,
		"curl ^\"https://example.com/^\" ^\r\n  -b ^\"a=1^!^$x; b=^\\^\"x=y^\\^\"^\"":   plain,
		"curl.exe \"https://example.com/\" ^\r\n  -H \"Cookie: a=1!$x; b=\\\"x=y\\\"\"": plain,
		"# Netscape\n#HttpOnly_example.com\tTRUE\t/p\tTRUE\t99\ta\tx=y\n":               "a=x=y .example.com /p  secure 99 true|",
		"example.com\tFALSE\t/\tFALSE\t0\tempty\t\n":                                    "empty= example.com /   0 false|",
		`[{"name":"a","value":"1","sameSite":"no_restriction","expirationDate":99.0}]`:  "a=1   None  99 false|",
		"example.com\tFALSE\t/\n":                                                       "line 1 lacks",
		"a=1\nSet-Cookie: b=2":                                                          "line 2 is not name=value",
		"[\n{\"name\":\"a\",\"value\":1}]":                                              "line 2: value must be text",
		"curl 'https://example.com/' -b 'a=1":                                           "not whole",
		"a=1\nb=caf\xe9":                                                                "(line 2); save it as UTF-8",
		`{"cookies":[{"name":"a","value":"b=c"}]}`:                                      "`state load`",
		"curl https://example.com/ -H 'accept: text/html;q=0.9'":                        "holds no cookies",
	} {
		path := filepath.Join(t.TempDir(), "cookies")
		if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
		cookies, err := Read(path)
		got := ""
		for _, c := range cookies {
			got += fmt.Sprintf("%s=%s %s %s %s %s %v %v|", c.Name, c.Value, c.Domain, c.Path, c.SameSite, map[bool]string{true: "secure"}[c.Secure], c.Expires, c.HTTPOnly)
		}
		if got != want && (err == nil || !strings.Contains(err.Error(), want)) {
			t.Errorf("%q gave %q and %v, want %q", text, got, err, want)
		}
	}
}
