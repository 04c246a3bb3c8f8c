package daemon

import (
	"strings"

	"reel/browser/secret"
)

const cutMark = "…"

// shorten masks a text and cuts it. No cut leaves half a secret: neither its own, nor one made before these secrets were known.
func shorten(secrets *secret.Set, text string, limit int) string {
	isCut := len(text) >= limit && strings.HasSuffix(text, cutMark)
	if isCut {
		text = strings.TrimSuffix(text, cutMark)
	}
	if most := 4 * limit; len(text) > most { // Masking all of a large result would take long.
		text, isCut = text[:most], true
	}
	switch text = secrets.Mask(text); {
	case isCut:
		text = withoutHalfSecret(secrets, text)
	case len(text) <= limit:
		return text
	}
	return strings.ToValidUTF8(text[:min(len(text), limit)], "") + cutMark
}

// withoutHalfSecret drops the end of a text if a secret starts like that.
func withoutHalfSecret(secrets *secret.Set, text string) string {
	longest := 0
	for _, spelling := range secret.Spellings(secrets.Values()...) {
		for n := min(len(spelling), len(text)); n > longest && n >= secret.Shortest; n-- {
			if strings.HasSuffix(text, spelling[:n]) {
				longest = n
			}
		}
	}
	return text[:len(text)-longest]
}
