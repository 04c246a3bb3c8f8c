package writer

import (
	"context"
	"encoding/json"
	"errors"
	"strings"
	"time"

	"reel/browser/client"
)

// lookTime is how long a busy page may take to answer.
const lookTime = 10 * time.Second

// Page is what a session shows. The zero value is no page.
type Page struct {
	URL, Snapshot string
	Problem       string   // why an open page has no snapshot
	Secrets       []string // that the daemon knows

	browser *client.Client
}

// Look reads the current page of a client's session. It opens no browser, assigns no refs and leaves no line in the log.
func Look(ctx context.Context, browser client.Client) Page {
	browser = browser.Quiet()
	page := Page{browser: &browser}
	var seen struct{ Origin, Snapshot string }
	open, err := page.isOpen(ctx)
	if open {
		err = page.ask(ctx, &seen, "snapshot", "--compact", "--peek")
	}
	if seen.Origin != "about:blank" {
		page.URL, page.Snapshot = seen.Origin, seen.Snapshot
	}
	// Only now, since looking finds the passwords in the page's fields.
	secrets, unknown := browser.Secrets(ctx)
	if err = errors.Join(err, unknown); err != nil {
		return Page{Problem: err.Error(), Secrets: secrets}
	}
	page.Secrets = secrets
	return page
}

func (p Page) ask(ctx context.Context, data any, args ...string) error {
	ctx, cancel := context.WithTimeoutCause(ctx, lookTime, errors.New("the page does not answer"))
	defer cancel()
	result, err := p.browser.Run(ctx, append([]string{"--json"}, args...)...)
	if ctx.Err() != nil {
		return context.Cause(ctx)
	}
	answer := struct {
		Data  any
		Error string
	}{Data: data}
	if err == nil {
		err = json.Unmarshal([]byte(result.Stdout), &answer)
	}
	if answer.Error != "" {
		return errors.New(answer.Error)
	}
	return err
}

// isStillShown is false once the user has gone on, or closed the browser, which a look would start again.
func (p Page) isStillShown(ctx context.Context) bool {
	if p.browser == nil || p.URL == "" {
		return false
	}
	var now struct{ URL string }
	open, _ := p.isOpen(ctx)
	return open && p.ask(ctx, &now, "get", "url") == nil && now.URL == p.URL
}

func (p Page) isOpen(ctx context.Context) (bool, error) {
	var session struct {
		Runtime struct{ BrowserLaunched bool }
	}
	err := p.ask(ctx, &session, "session", "info")
	return session.Runtime.BrowserLaunched, err
}

func (p Page) count(ctx context.Context, selector string) (int, error) {
	var found struct{ Count int }
	if strings.Contains(selector, ">>") {
		if lazy, _ := p.count(ctx, "iframe[loading=lazy]"); lazy > 0 {
			return 0, errors.New("a look into a lazy frame would scroll to it")
		}
	}
	err := p.ask(ctx, &found, "get", "count", "--timeout", "1000", "--", selector)
	return found.Count, err
}
