package runs

import (
	"os"
	"testing"
	"time"

	"reel/browser/live"
)

func TestAListerRestsUntilARunChanges(t *testing.T) {
	store := Store{t.TempDir()}
	keeper := &Keeper{store: store}
	if err := keeper.create(Start{Name: "a.sh", Path: "/a.sh"}); err != nil {
		t.Fatal(err)
	}
	keeper.write(entry{Command: &live.Event{ID: 1, Done: true, Args: []string{"reload"}}})
	if err := os.Chtimes(store.Dir, time.Time{}, time.Now().Add(-time.Hour)); err != nil {
		t.Fatal(err)
	}
	lister := Lister{Store: store}
	if list, _ := lister.Next(); len(list) != 1 || list[0].Outcome != Running {
		t.Fatalf("at first: %+v", list)
	}
	_, _ = keeper.log.Close(), keeper.lock.Close()
	if list, _ := lister.Next(); len(list) != 1 || list[0].Outcome != Killed {
		t.Fatalf("once its keeper has gone: %+v", list)
	}
	if _, fresh := lister.Next(); fresh {
		t.Error("it listed a store in which nothing happened")
	}
	if err := store.Annotate(keeper.ID, Review{Step: 1, Verdict: Flagged}); err != nil {
		t.Fatal(err)
	}
	if list, _ := lister.Next(); len(list) != 1 || !list[0].Annotated {
		t.Errorf("after a review: %+v", list)
	}
}
