package ui

import (
	"errors"
	"slices"
	"sync"

	"github.com/gofiber/fiber/v2"

	"reel/browser/live"
	"reel/scripts/lint"
	"reel/ui/debuglog"
)

// refUses remembers what refs meant in the last run of each script.
type refUses struct {
	mu       sync.Mutex
	running  string
	byScript map[string][]lint.Use
}

func (r *refUses) begin(script string) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.byScript == nil {
		r.byScript = map[string][]lint.Use{}
	}
	r.running, r.byScript[script] = script, nil
}

// note goes on until the next run begins, since a run's last event may arrive after its end.
func (r *refUses) note(event live.Event) {
	const most = 10_000
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.running != "" && len(event.Meanings) > 0 && event.Source == debuglog.Source && len(r.byScript[r.running]) < most {
		r.byScript[r.running] = append(r.byScript[r.running], lint.Use{Args: event.Args, Meanings: event.Meanings})
	}
}

func (r *refUses) of(script string) []lint.Use {
	r.mu.Lock()
	defer r.mu.Unlock()
	return slices.Clone(r.byScript[script])
}

func (w *workbench) replaceRefs(c *fiber.Ctx, script struct{ Name, Text string }) error {
	uses := w.refUses.of(script.Name)
	if len(uses) == 0 {
		return errors.New("Run the script first, so that Reel sees what its refs mean.") //nolint:staticcheck,revive // A person reads it as it is.
	}
	return c.JSON(lint.ReplaceRefs(w.table, script.Text, uses))
}
