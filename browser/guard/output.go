package guard

import (
	"bytes"
	"crypto/rand"
	"encoding/hex"
	"encoding/json"
	"fmt"
	"strconv"
	"strings"
	"unicode/utf8"
)

// Limit is the most characters of a page that a command prints, or 0 for all.
type Limit int

// MarshalText is what UnmarshalText reads.
func (l Limit) MarshalText() ([]byte, error) { return strconv.AppendInt(nil, int64(l), 10), nil }

// UnmarshalText lowers the limit.
func (l *Limit) UnmarshalText(text []byte) error {
	n, err := strconv.ParseUint(string(text), 10, 31)
	if err != nil {
		return fmt.Errorf("must be a number of characters, not %q", text)
	}
	*l = l.within(Limit(n))
	return nil
}

func (l Limit) within(other Limit) Limit {
	if l == 0 || other == 0 {
		return max(l, other)
	}
	return min(l, other)
}

// Cut shortens a text, and says so at its end.
func (l Limit) Cut(text string) string {
	count := 0
	for at := range text {
		if l > 0 && count == int(l) {
			return fmt.Sprintf("%s\n[truncated: showing %d of %d chars. Use --max-output to adjust]", text[:at], l, utf8.RuneCountInString(text))
		}
		count++
	}
	return text
}

// CutRemark shortens an error or a warning, but leaves room for Reel's own words in it.
func (l Limit) CutRemark(text string) string {
	const room = 500
	if l == 0 {
		return text
	}
	return max(l, room).Cut(text)
}

// CutData shortens each text in the data of a result.
func (l Limit) CutData(data any) any {
	encoded, err := json.Marshal(data)
	decoder := json.NewDecoder(bytes.NewReader(encoded))
	decoder.UseNumber()
	var plain any
	if err != nil || decoder.Decode(&plain) != nil {
		return data
	}
	return l.cutValue(plain)
}

func (l Limit) cutValue(value any) any {
	switch value := value.(type) {
	case string:
		return l.Cut(value)
	case []any:
		for i := range value {
			value[i] = l.cutValue(value[i])
		}
	case map[string]any:
		for key := range value {
			if key != "origin" && key != "url" && key != "finalUrl" { // Half an address is another address.
				value[key] = l.cutValue(value[key])
			}
		}
	}
	return value
}

// Boundary marks where a page's text starts and ends. Its nonce is made after the text was read, so no page can hold it.
type Boundary struct {
	Nonce  string `json:"nonce"`
	Origin string `json:"origin"`
}

// NewBoundary is for one output of the page at an address.
func NewBoundary(address string) *Boundary {
	const longestOrigin = 200
	nonce := make([]byte, 16)
	_, _ = rand.Read(nonce)
	if end := strings.IndexAny(address, "?#"); end >= 0 {
		address = address[:end]
	}
	// A page chooses its address, which must stay one word of the marker.
	origin := strings.Join(strings.Fields(address), "%20")
	return &Boundary{hex.EncodeToString(nonce), strings.ToValidUTF8(origin[:min(len(origin), longestOrigin)], "")}
}

// Wrap puts the markers around a text. A nil Boundary leaves it as it is.
func (b *Boundary) Wrap(text string) string {
	if b == nil {
		return text
	}
	return fmt.Sprintf("--- AGENT_BROWSER_PAGE_CONTENT nonce=%s origin=%s ---\n%s\n--- END_AGENT_BROWSER_PAGE_CONTENT nonce=%[1]s ---", b.Nonce, b.Origin, text)
}
