package library

import (
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/fsnotify/fsnotify"
)

const (
	// settle gathers the several events of one save, and lets a save in place finish.
	settle = 40 * time.Millisecond
	// rescan catches what sends no event: network mounts, linked scripts, a folder that was replaced.
	rescan = 3 * time.Second
)

// Watch sends the list of scripts at once and then whenever it differs, whoever changed it. A new
// Version tells which script was edited. The channel closes when ctx ends.
func (l *Library) Watch(ctx context.Context) (<-chan []Entry, error) {
	return l.watch(ctx, rescan)
}

func (l *Library) watch(ctx context.Context, rescan time.Duration) (<-chan []Entry, error) {
	watcher, err := fsnotify.NewWatcher()
	if err != nil {
		return nil, fmt.Errorf("cannot watch %s: %w", l.dir, err)
	}
	lists := make(chan []Entry)
	go func() {
		defer close(lists)
		defer watcher.Close()
		var last []Entry
		for ctx.Err() == nil {
			_ = watcher.Add(l.dir) // Tried before every scan, since the folder may be gone for a while.
			if list, err := l.List(); err == nil && (last == nil || !slices.Equal(list, last)) {
				last = list
				select {
				case lists <- slices.Clone(list):
				case <-ctx.Done():
				}
			}
			awaitChange(ctx, watcher, rescan)
		}
	}()
	return lists, nil
}

func awaitChange(ctx context.Context, watcher *fsnotify.Watcher, longest time.Duration) {
	timeout := time.After(longest)
	var settled <-chan time.Time
	for {
		select {
		case event := <-watcher.Events:
			if HasExtension(event.Name) {
				settled = time.After(settle)
			}
			continue
		case <-watcher.Errors: //nolint:errcheck // Whatever was lost, the next scan makes up for it.
		case <-settled:
		case <-timeout:
		case <-ctx.Done():
		}
		return
	}
}
