package daemon

import (
	"fmt"
	"slices"
	"strings"

	"reel/browser/command"
)

const whatIsLost = "its tabs and any login that was not saved are lost"

// refuseAfterLoss stops the commands that a new, blank browser would lead to a wrong verdict or an empty login.
// All others go on, with a warning.
func (d *daemon) refuseAfterLoss(c *command.Call, spec command.Spec) error {
	loss := d.sessions.Loss(string(c.Settings.Session))
	if loss == "" || spec.Restarts {
		return nil
	}
	verb, _, _ := strings.Cut(spec.Name, " ")
	misled := isQuiet(c) || slices.Contains([]string{"expect", "is", "wait", "diff"}, verb)
	if spec.Name == "state save" {
		options, _ := c.SessionOptions()
		misled = options.Restore == "" && options.Profile == ""
	}
	if misled {
		return fmt.Errorf("%s, so %s; `open` starts another", loss, whatIsLost)
	}
	return nil
}
