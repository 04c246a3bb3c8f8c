package suite

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestEnvValuesArriveWholeOrTheLineIsNamed(t *testing.T) {
	for text, want := range map[string]string{
		"A=p$1#x\\y \r\n\n  # note\nexport B = it's so # note": `[A=p$1#x\y B=it's so] <nil>`,
		"A= # fill in\nB=#1\nC=\nD=''":                         `[A= B=#1 C= D=] <nil>`,
		`A="say \"hi\"" # note`:                                `[A=say "hi"] <nil>`,
		"A='C:\\new\\'\nB=\"x\ny\\nz # w\"":                    "[A=C:\\new\\ B=x\ny\nz # w] <nil>",
		"A='x\ny'\nB=\"C:\\Users\\new\"":                       ":3: a backslash",
		"A=1\nB= \"open\n":                                     ":2: expected NAME=VALUE",
		"A=\"a\"b\"":                                           ":1: expected NAME=VALUE",
		"A=caf\xe9":                                            "(line 1); save it as UTF-8",
	} {
		path := filepath.Join(t.TempDir(), ".env")
		if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
		if got := fmt.Sprint(readEnvFile(path)); !strings.Contains(got, want) {
			t.Errorf("%q gave %q, want %q", text, got, want)
		}
	}
}
