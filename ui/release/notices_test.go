package main

import (
	"strings"
	"testing"
)

func TestNoticesCoverWhatIsLinkedAndBundled(t *testing.T) {
	t.Chdir("../..")
	text, err := notices([]string{"GOOS=darwin"})
	if err != nil {
		t.Fatal(err)
	}
	for _, want := range []string{"Go: LICENSE", "go-rod/rod", "internal/schema/LICENSE", "@xterm/xterm", "Mozilla Public License"} {
		if !strings.Contains(string(text), want) {
			t.Errorf("the notices lack %s", want)
		}
	}
	if strings.Contains(string(text), "pgregory.net/rapid") {
		t.Error("the notices name a library that only tests use")
	}
}
