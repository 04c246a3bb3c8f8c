package passwords

import (
	"strings"
	"testing"
)

func TestInProse(t *testing.T) {
	for text, want := range map[string]string{
		"Sign in as ada with password sesame, then log out": "sesame",
		"The password is 'open sesame' and the PIN: 4711.":  "open sesame|4711",
		"Fill the password field with hunter2":              "hunter2",
		"use the API key sk-123 at https://a:b%40c@host/":   "b%40c|sk-123",
		"passphrase=$ecret1":                                "$ecret1",
		"Leave the password field empty and submit":         "",
		"Check that the password reset link works":          "",
		"Log in with password $SHOP_PASSWORD":               "",
		"Find the secret garden and pin it":                 "",
	} {
		if got := strings.Join(InProse(text), "|"); got != want {
			t.Errorf("%q: got %q, want %q", text, got, want)
		}
	}
}
