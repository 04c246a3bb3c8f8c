package secret

import (
	"encoding/json"
	"regexp"
	"sync"
)

var jsonString = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`"(?:[^"\\]|\\.)*":?`) })

// MaskJSON masks the string values of JSON, so that it keeps its shape whatever the secrets are.
func (s *Set) MaskJSON(data []byte) []byte {
	if s.IsEmpty() {
		return data
	}
	return jsonString().ReplaceAllFunc(data, func(quoted []byte) []byte {
		var text string
		if json.Unmarshal(quoted, &text) != nil || s.Mask(text) == text { // A key fails by its colon.
			return quoted
		}
		masked, _ := json.Marshal(s.Mask(text))
		return masked
	})
}
