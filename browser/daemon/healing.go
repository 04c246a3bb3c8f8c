package daemon

import (
	"cmp"
	"context"
	"fmt"

	"reel/browser/command"
	"reel/browser/live"
	"reel/browser/page"
	"reel/browser/selector"
)

// propose looks for the element that a failed command's selector meant when the script last passed.
// The command stays failed: only its message gains.
func (w *witness) propose(ctx context.Context, c *command.Call, line *command.Line, sight *page.Sight, failure error) (*live.Proposal, error) {
	_, missing, _ := sight.Seen()
	was := w.Known[missing]
	lost, err := selector.Parse(missing)
	if was == nil || err != nil || lost.Steps[0].Kind == selector.Ref || c.Page == nil {
		return nil, failure
	}
	proposal := &live.Proposal{Old: missing, Was: was["tag"]}
	if words := cmp.Or(was["name"], was["text"]); words != "" {
		proposal.Was = fmt.Sprintf("%s %q", cmp.Or(was["role"], was["tag"]), words)
	}
	if proposal.New = c.Page.MostLike(ctx, lost, was, !line.Command.Acts()); proposal.New == "" {
		return nil, fmt.Errorf("%w\nWhen the script last passed this was %s, and nothing on the page is clearly like that", failure, proposal.Was)
	}
	return proposal, fmt.Errorf("%w\nWhen the script last passed this was %s. Most like it now: %s", failure, proposal.Was, proposal.New)
}
