package daemon

import (
	"context"
	"errors"
	"fmt"
	"time"

	"reel/browser/command"
	"reel/browser/live"
	"reel/browser/page"
	"reel/browser/session"
)

// execute gives a command what it needs, and runs it.
func (d *daemon) execute(ctx context.Context, c *command.Call, line *command.Line) (command.Result, error) {
	if ms := c.Settings.Timeout; ms != nil {
		ctx = page.WithTimeout(ctx, time.Duration(*ms)*time.Millisecond)
	}
	_, err := d.fenceOf(c)
	if err != nil {
		return command.Result{}, err
	}
	if line.Command.Needs == command.Daemon {
		return c.Run(ctx, line)
	}
	if err := d.refuseAfterLoss(c, line.Command.Spec); err != nil {
		return command.Result{}, err
	}
	if c.Session, err = d.sessionFor(ctx, c, line.Command.Restarts); err != nil {
		return command.Result{}, err
	}
	ctx, done := c.Session.Use(ctx)
	defer done()
	if c.Session.Options.Fence != nil {
		return runFenced(ctx, c, line, func(ctx context.Context) (command.Result, error) { return d.inSession(ctx, c, line) })
	}
	return d.inSession(ctx, c, line)
}

func (d *daemon) inSession(ctx context.Context, c *command.Call, line *command.Line) (_ command.Result, err error) {
	if line.Command.Needs != command.Session && !isQuiet(c) {
		endTurn, err := c.Session.TakeTurn(ctx)
		if err != nil {
			return command.Result{}, err
		}
		defer endTurn()
	}
	if c.Page, err = c.Session.Page(ctx); err != nil {
		return command.Result{}, err
	}
	if witness := d.witnessOf(c); witness != nil {
		trail := witness.trailOf(c.Session)
		if line.Command.Acts() {
			trail.act()
		}
		defer trail.step()
	}
	ended := d.recordCommand(ctx, c, line)
	result, err := withRefusals(ctx, c, line)
	ended(err)
	d.transcripts.keep(c)
	if err != nil && ctx.Err() != nil {
		err = context.Cause(ctx)
	}
	return result, err
}

func onPage(ctx context.Context, c *command.Call, line *command.Line) (command.Result, error) {
	needs := line.Command.Needs
	if needs != command.Session && !isQuiet(c) {
		c.Page.SetDriver(c.IsPerson())
		c.Page.Attend(ctx, c.IsPerson())
	}
	if needs == command.LoadedPage {
		if err := c.Page.Settle(ctx); err != nil {
			return command.Result{}, err
		}
	}
	if line.Command.Category != "fill" && line.Command.Category != "interact" { // Those may be halfway through a password.
		c.Page.CollectPasswords(ctx)
	}
	acts := line.Command.Acts()
	if acts {
		c.Session.BeginAction()
	}
	if acts && line.Command.Category != "navigate" {
		c.Session.TakeOverClipboard(ctx)
	}
	transcribed := transcribe(c, line)
	noteMeanings(ctx, c, line)
	dialog, awaitPopup := c.Page.Dialog(), c.Session.FollowPopups(c.Page)
	result, err := c.Run(ctx, line)
	if acts && err == nil && line.Command.Category != "navigate" && !isQuiet(c) && !c.IsPerson() {
		c.Page.AwaitAnswer(ctx)
	}
	awaitPopup(ctx)
	transcribed(err)
	if opened := c.Page.Dialog(); err == nil && opened != nil && opened != dialog {
		c.Warn("%v", &page.DialogError{Dialog: *opened})
	}
	return result, err
}

func (d *daemon) nested(ctx context.Context, outer *command.Call, outerLine *command.Line, words []string) command.Outcome {
	c := &command.Call{Dir: outer.Dir, Env: outer.Env, Streams: outer.Streams, Table: d.table, Sessions: d.sessions}
	line, err := d.table.Parse(words)
	line.Within(outerLine)
	if problem := c.Resolve(line); err == nil {
		err = problem
	}
	if err == nil && !d.runs(c, line) {
		err = errors.New("only commands that drive a browser of this namespace can be part of another")
	}
	return d.report(ctx, c, line, err)
}

func (d *daemon) runs(c *command.Call, line *command.Line) bool {
	return !line.Help && line.Command != nil && line.Command.Needs != command.Nothing && string(c.Settings.Namespace) == d.namespace
}

// isQuiet marks a viewer's own look at the page, which emits no event and waits for no action.
func isQuiet(c *command.Call) bool { return c.Getenv(live.QuietVariable) != "" }

func (d *daemon) sessionFor(ctx context.Context, c *command.Call, restarts bool) (*session.Session, error) {
	name := string(c.Settings.Session)
	options, err := d.boundOptions(c)
	if err != nil {
		return nil, err
	}
	if loss := d.sessions.Loss(name); loss != "" {
		c.Warn("%s, so %s; this is a new browser", loss, whatIsLost)
	}
	s, err := d.sessions.Open(ctx, name, options)
	if err != nil {
		return nil, err
	}
	switch flag := s.Options.Differs(options); {
	case s.Options.Fence != options.Fence:
		return nil, fmt.Errorf("the fence of session %s has just come or gone", name)
	case s.IsLost():
	case flag == "" || isVisiting(c):
		return s, nil
	case !restarts:
		return nil, fmt.Errorf("session %s is running with another %s; `open` or `close` applies the new one", name, flag)
	default:
		c.Warn("the browser of session %s was restarted to apply %s", name, flag)
	}
	if err := s.Close(); err != nil {
		return nil, err
	}
	return d.sessions.Open(ctx, name, options)
}
