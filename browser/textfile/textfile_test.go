package textfile

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestJSONIsReadAsSavedOrTheMistakeIsNamed(t *testing.T) {
	for text, want := range map[string]string{
		"\ufeff{\r\n\"Name\": \"é\"}\r\n":               "{é 0} <nil>",
		"\xff\xfe{\x00\"\x00n\x00\"\x00:\x007\x00}\x00": "{ 7} <nil>",
		"{\n\"name\": \"caf\xe9\"}":                     "(line 2); save it as UTF-8",
		"{\n// mine\n}":                                 "line 2: JSON allows no comments",
		"{\"n\": 1,\n}":                                 "line 2: JSON allows no comma",
		"{“n”: 1}":                                      "line 1: JSON needs plain double quotes",
		`{"name": "C:\Users"}`:                          "a backslash must be doubled",
		"{\n\n\"n\": \"1\"}":                            "line 3: n must be a whole number",
		"{\"n\": 1\n":                                   "not closed",
		"{\"list\": [1,\n\"2\"]}":                       "line 2: entry 2 of list must be a whole number",
		"[]":                                            "this must be an object",
		"\n":                                            "it is empty",
	} {
		path := filepath.Join(t.TempDir(), "file.json")
		if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
		var value struct {
			Name string `json:"name"`
			N    int    `json:"n"`
			List []int  `json:"list"`
		}
		err := ReadJSON(path, &value)
		if got := fmt.Sprintf("{%s %d} %v", value.Name, value.N, err); !strings.Contains(got, want) {
			t.Errorf("%q gave %q, want %q", text, got, want)
		}
	}
}
