package page

import (
	"context"
	"errors"
)

var errTabChanged = errors.New("another tab has become the current one")

type tenancyKey struct{}

// tenancy is a command's stay in the tab that was current when it began.
type tenancy struct {
	page     *Page
	ties     int
	replaced func() bool
}

// mayLeave holds while the command has neither acted in the tab nor used its refs.
func (t *tenancy) mayLeave() bool {
	return locked(t.page, func() bool { return t.page.ties == t.ties }) && t.replaced()
}

// WhileCurrent runs work, and reports whether it should begin again in another tab: a popup opened, or this one
// closed, while it was only waiting. So a command finds the same tab whether it comes just before that or just after.
func (p *Page) WhileCurrent(ctx context.Context, replaced func() bool, work func(context.Context) error) (again bool) {
	stay := &tenancy{p, locked(p, func() int { return p.ties }), replaced}
	err := work(context.WithValue(ctx, tenancyKey{}, stay))
	return errors.Is(err, errTabChanged) || err != nil && ctx.Err() == nil && p.target.Err() != nil && stay.mayLeave()
}

func (p *Page) isSuperseded(ctx context.Context) bool {
	stay, ok := ctx.Value(tenancyKey{}).(*tenancy)
	return ok && stay.page == p && stay.mayLeave()
}
