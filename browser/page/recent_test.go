package page

import (
	"slices"
	"testing"
)

func TestALogDropsItsOldestPastEitherLimit(t *testing.T) {
	var list recent[int]
	var dropped []int
	add := func(item, size int) { list.add(item, size, func(old int) { dropped = append(dropped, old) }) }
	for i := range LogLimit + 2 {
		add(i, 1)
	}
	if len(list.items) != LogLimit || !slices.Equal(dropped, []int{0, 1}) {
		t.Fatalf("%d kept, and %v dropped", len(list.items), dropped)
	}
	add(-1, logText-1)
	if !slices.Equal(list.items, []int{LogLimit + 1, -1}) {
		t.Fatalf("beside a large item, %d are kept", len(list.items))
	}
	add(-2, 2*logText)
	add(-3, 1)
	if add(-4, 1); !slices.Equal(list.items, []int{-3, -4}) {
		t.Errorf("after an item over the limit: %v", list.items)
	}
}

func TestAFailedRequestOutlastsTheListUntilThatIsCleared(t *testing.T) {
	var log Log
	log.requestSent(nil, requestSent{RequestID: "bad"})
	log.requestEnded(nil, "bad", 0, "net::ERR_FAILED")
	for range LogLimit {
		log.requestSent(nil, requestSent{RequestID: "good"})
	}
	if failed := log.FailedRequests(); len(failed) != 1 || failed[0].ID != "bad" || log.Requests(false)[0].ID != "good" {
		t.Fatalf("failed: %v", failed)
	}
	if log.Requests(true); log.FailedRequests() != nil {
		t.Error("it outlasted the clearing too")
	}
}
