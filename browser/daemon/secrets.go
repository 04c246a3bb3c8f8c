package daemon

import (
	"context"

	"reel/browser/command"
	"reel/browser/live"
	"reel/browser/page"
	"reel/browser/secret"
	"reel/browser/session"
)

// started is the session with a name, once it has a browser.
func started(sessions *session.Manager, name string) *session.Session {
	if s := sessions.Find(name); s != nil && !s.IsStarting() {
		return s
	}
	return nil
}

// withoutSecrets keeps the vault's passwords from every caller, and all that is known to be secret from an assistant's model.
func (d *daemon) withoutSecrets(ctx context.Context, c *command.Call, outcome command.Outcome) command.Outcome {
	s := started(d.sessions, string(c.Settings.Session))
	var secrets secret.Set
	if s != nil {
		secrets.Add(s.Withheld().Values()...)
	}
	if c.Getenv("REEL_SOURCE") == live.Assistant {
		secrets.Add(d.sessions.Secrets.Values()...)
		secrets.Add(outcome.Secrets...)
		if s != nil {
			secrets.Add(s.Credentials(ctx)...)
		}
	}
	if secrets.IsEmpty() {
		return outcome
	}
	return c.Masked(outcome, &secrets)
}

// secretsOfCaller lists the cookies and credentials of the session that a caller's commands go to.
func (d *daemon) secretsOfCaller(ctx context.Context, caller live.Caller) []string {
	c := &command.Call{Dir: caller.Dir, Env: caller.Env}
	_ = c.Resolve(&command.Line{}) // Its commands report that.
	if s := started(d.sessions, string(c.Settings.Session)); s != nil {
		return s.Credentials(ctx)
	}
	return nil
}

// withoutCredentials masks them on the viewer's time, so that no command waits for the look.
func (v *viewer) withoutCredentials(ctx context.Context, event live.Event) live.Event {
	s := started(v.sessions, event.Session)
	if s == nil || event.Error == "" && (event.Output == "" || event.Output == command.Done(nil).Text) {
		return event
	}
	ctx, cancel := context.WithTimeout(ctx, page.ActionTimeout) // One frozen browser must not hold up the news of all.
	defer cancel()
	var secrets secret.Set
	secrets.Add(s.Credentials(ctx)...)
	event.Output, event.Error = shorten(&secrets, event.Output, longestEventText), shorten(&secrets, event.Error, longestEventText)
	return event
}
