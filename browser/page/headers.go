package page

import (
	"encoding/json"
	"unique"
)

// Headers are those of a logged request or response. Most recur, so all logs share one copy of each.
type Headers []unique.Handle[header]

type header struct{ name, value string }

func headersOf(given map[string]string) Headers {
	headers := make(Headers, 0, len(given))
	for name, value := range given {
		headers = append(headers, unique.Make(header{name, value}))
	}
	return headers
}

// Map gives the values by their names, which are spelled as they were sent.
func (h Headers) Map() map[string]string {
	values := make(map[string]string, len(h))
	for _, handle := range h {
		values[handle.Value().name] = handle.Value().value
	}
	return values
}

// MarshalJSON writes an object.
func (h Headers) MarshalJSON() ([]byte, error) { return json.Marshal(h.Map()) }

// UnmarshalJSON reads an object.
func (h *Headers) UnmarshalJSON(data []byte) error {
	var given map[string]string
	err := json.Unmarshal(data, &given)
	*h = headersOf(given)
	return err
}
