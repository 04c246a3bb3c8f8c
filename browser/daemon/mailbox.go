package daemon

import "context"

func each[T any](ctx context.Context, mailbox <-chan T, handle func(T)) {
	for {
		select {
		case value := <-mailbox:
			handle(value)
		case <-ctx.Done():
			return
		}
	}
}

// nudge fills a mailbox that any number of goroutines write to.
func nudge(mailbox chan struct{}) {
	select {
	case mailbox <- struct{}{}:
	default:
	}
}

// offer replaces whatever waits in a channel that holds one value and has one sender.
func offer[T any](mailbox chan T, value T) {
	select {
	case <-mailbox:
	default:
	}
	mailbox <- value
}
