package page

import (
	"context"
	"errors"
	"fmt"
)

// Expect repeats look until it holds, for as long as an action waits. A failure tells what was expected and last found.
func (p *Page) Expect(ctx context.Context, expected string, look func(now context.Context) (found string, holds bool, err error)) error {
	return p.retry(ctx, ActionTimeout, func(ctx context.Context) error {
		found, holds, err := look(WithTimeout(ctx, 0))
		var absent *TimeoutError
		switch {
		case errors.As(err, &absent):
			found = absent.Reason
		case errors.Is(err, ErrStuck) && ctx.Err() == nil:
			found = "a page that does not answer"
		case err != nil || holds:
			return err
		}
		return &notYetError{reason: fmt.Sprintf("Expectation failed\n  expected: %s\n  found:    %s", expected, found)}
	})
}
