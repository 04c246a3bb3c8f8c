package devtools

import (
	"bytes"
	"errors"
	"fmt"
	"time"
)

const (
	// Chromium hangs up, on all of its sessions, at a request of 100 MiB.
	largestRequest = 64 << 20
	largestMessage = 128 << 20
	// The browser itself, unlike a page, answers at once unless it is frozen.
	browserPatience = 30 * time.Second
)

var (
	errLargeRequest = errors.New("the command carries more than the limit of 64 MiB to the browser")
	errLargeAnswer  = errors.New("the result is larger than the limit of 128 MiB; ask for less")
)

// ErrFrozen reports a browser that is there, but does not answer.
var ErrFrozen = errors.New("the browser does not answer; `close` or `reel kill` ends it")

// tooLarge is the code of the refusal that stands in for a reply over the limit. Chromium's are negative.
const tooLarge = 413

// standIn is what replaces a message over the limit, given its start: a refusal for a reply, or an event that nobody hears.
func standIn(start []byte) []byte {
	id, _, _ := bytes.Cut(start, []byte(","))
	if !bytes.HasPrefix(id, []byte(`{"id":`)) {
		return []byte(`{"method":"dropped"}`)
	}
	return fmt.Appendf(nil, `%s,"error":{"code":%d}}`, id, tooLarge)
}
