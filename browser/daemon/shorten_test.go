package daemon

import (
	"strings"
	"testing"

	"reel/browser/secret"
)

func TestNoCutLeavesHalfASecret(t *testing.T) {
	const limit = 100
	token := "TOKEN" + strings.Repeat("0123456789", 9)
	var none, known secret.Set
	known.Add(token)
	for lead := range limit + 5 {
		text := strings.Repeat("x", lead) + strings.Repeat(token+" ", 6)
		for _, got := range []string{shorten(&known, text, limit), shorten(&known, shorten(&none, text, limit), limit)} {
			if strings.Contains(got, "TOKE") || !strings.HasPrefix(got, text[:min(lead, limit)]) || len(got) > limit+len(cutMark) {
				t.Fatalf("after %d letters: %q", lead, got)
			}
		}
	}
	if got := shorten(&known, "no TOKEN…", limit); got != "no TOKEN…" {
		t.Errorf("a whole text became %q", got)
	}
}
