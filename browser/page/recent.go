package page

// LogLimit is how many of the newest requests, console messages and errors a session keeps.
const LogLimit = 10_000

// logText is how much text each of those lists holds, since one message or address may have megabytes.
const logText = 64 << 20

// recent is a list that drops its oldest items to stay within both limits.
type recent[T any] struct {
	items []T
	sizes []int
	total int
}

// add keeps the newest item whatever its size, and calls dropped, unless that is nil, for those that go.
func (r *recent[T]) add(item T, size int, dropped func(T)) {
	r.total += size
	for len(r.items) == LogLimit || len(r.items) > 0 && r.total > logText {
		if r.total -= r.sizes[0]; dropped != nil {
			dropped(r.items[0])
		}
		clear(r.items[:1]) // The array would hold on to it until it is outgrown.
		r.items, r.sizes = r.items[1:], r.sizes[1:]
	}
	r.items, r.sizes = append(r.items, item), append(r.sizes, size)
}
