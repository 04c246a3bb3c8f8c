package command

import (
	"errors"
	"fmt"
	"time"

	"reel/browser/grid"
	"reel/browser/session"
)

// chooseGrid refuses what needs this machine's disk. The variables that describe this machine, which are those for
// its proxy and its browser's path, do not apply.
func (c *Call) chooseGrid(options *session.Options) (err error) {
	s := c.Settings
	for _, setting := range []struct {
		flag  string
		given bool
	}{
		{"--cdp or --auto-connect", options.IsAttached()}, {"--profile", s.Profile != ""}, {"--extension", len(s.Extensions) > 0},
		{"--allow-file-access", s.AllowFileAccess}, {"--executable-path", s.Executable != c.Getenv(envPrefix+"EXECUTABLE_PATH")},
	} {
		if setting.given {
			return fmt.Errorf("%s cannot be used with --grid, whose browsers run on the Grid's machines", setting.flag)
		}
	}
	if options.Grid, err = grid.Parse(s.Grid); err != nil {
		return err
	}
	if s.IdleTimeout == nil {
		options.IdleTimeout = 10 * time.Minute // Others may be waiting for the slot.
	}
	if s.Proxy != "" {
		err = c.chooseProxy(options)
	}
	err = errors.Join(err, c.chooseLogin(options))
	options.Executable, options.Profile, options.WindowByDefault = "", "", false
	return err
}
