package daemon

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"reel/browser/command"
	"reel/browser/guard"
	"reel/browser/home"
	"reel/browser/live"
	"reel/browser/session"
)

// guarded runs a line within the guards of its call and of its session. Every command of every client comes this way.
func (d *daemon) guarded(ctx context.Context, c *command.Call, line *command.Line) (command.Result, error) {
	if line.Command.Category == "" { // It touches no page, and a broken policy must not keep a session from closing.
		if line.Command.Name == "close" {
			d.withdrawAll(c, slices.Contains(line.Words, "--all"))
		}
		return d.execute(ctx, c, line)
	}
	var err error
	if c.Guards, err = d.guardsOf(c); err != nil {
		return command.Result{}, err
	}
	if len(c.Guards.Policies) > 0 {
		toConfirm, err := c.Guards.Judge(line.Action())
		if err != nil {
			return command.Result{}, err
		}
		if toConfirm != "" {
			if notice, err := d.seekConfirmation(ctx, c, line, toConfirm); err != nil || notice.Failed {
				return notice, err
			}
		}
	}
	return d.execute(ctx, c, line)
}

func (d *daemon) guardsOf(c *command.Call) (guard.Rules, error) {
	own, err := c.OwnGuards()
	if err != nil {
		return own, err
	}
	if isVisiting(c) && d.sessions.Find(string(c.Settings.Session)) != nil {
		own.Domains = ""
	}
	rules, err := d.sessions.Guards(string(c.Settings.Session))
	if err == nil {
		rules, err = rules.Tightened(own)
	}
	return rules, cmp.Or(err, d.table.CheckNames(rules))
}

// isVisiting reports the workbench's controls at work on another session, to which its browser's settings do not apply.
func isVisiting(c *command.Call) bool { return c.IsPerson() && c.Settings.Session != home.Workbench }

// isReadByReel reports output that goes to the workbench, the agent or the script writer, which mark and shorten it themselves.
func isReadByReel(c *command.Call) bool {
	return c.IsPerson() || isQuiet(c) || c.Getenv("REEL_SOURCE") == live.Agent
}

// fitted applies the guards on output to what a page said. It comes after masking, which would miss half a secret.
func fitted(c *command.Call, line *command.Line, o command.Outcome) command.Outcome {
	limit := c.Guards.MaxOutput
	if limit == 0 && !c.Guards.Boundaries || c.Page == nil || isReadByReel(c) {
		return o
	}
	for i, warning := range o.Warnings {
		o.Warnings[i] = limit.CutRemark(warning)
	}
	switch {
	case o.Err != nil: // Any error may quote the page.
		if cut := limit.CutRemark(o.Err.Error()); cut != o.Err.Error() {
			o.Err = errors.New(cut)
		}
	case !line.Command.PageText && o.Origin == "":
		return o
	default:
		if o.Text = limit.Cut(o.Text); limit > 0 && c.Settings.JSON {
			o.Data = limit.CutData(o.Data)
		}
	}
	if c.Guards.Boundaries {
		o.Boundary = guard.NewBoundary(cmp.Or(o.Origin, c.Page.URL()))
	}
	return o
}

// withRefusals runs a command, and names the allowlist or the proxy if it kept a page from loading.
func withRefusals(ctx context.Context, c *command.Call, line *command.Line) (command.Result, error) {
	if !c.Session.HasRoute() || isQuiet(c) || !line.Command.Acts() && !slices.Contains(line.Action().Categories, "navigate") {
		return onCurrentTab(ctx, c, line)
	}
	mark := c.Session.Log.Mark()
	result, err := onCurrentTab(ctx, c, line)
	remarks, err := c.Session.Refusals(ctx, mark, err)
	for _, remark := range remarks {
		c.Warn("%s", remark)
	}
	return result, err
}

// boundOptions are what a call asks of its session's browser, unless they would loosen what that started with.
func (d *daemon) boundOptions(c *command.Call) (session.Options, error) {
	options, err := d.optionsFor(c)
	if err != nil {
		return options, err
	}
	if s := d.sessions.Find(string(c.Settings.Session)); s != nil && isVisiting(c) {
		return s.Options, nil
	}
	return d.sessions.Bind(string(c.Settings.Session), options)
}
