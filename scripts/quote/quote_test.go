package quote

import "testing"

func TestALineQuotesOnlyWhatBashWouldMisread(t *testing.T) {
	const want = `reel select '#size' done '' 'a $b c' --json`
	if got := Line([]string{"select", "#size", "done", "", "a $b c", "--json"}); got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}
