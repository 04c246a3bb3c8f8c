package daemon

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"time"
	"unicode/utf8"

	"reel/browser/live"
	"reel/browser/page"
	"reel/browser/secret"
	"reel/browser/session"
)

// This file feeds the Console and Network panels.

const (
	journalPause = 100 * time.Millisecond
	journalBatch = 500
	longestBody  = 200 << 10
)

func (v *viewer) sendJournal(ctx context.Context) {
	select {
	case <-v.wishes.journal:
	case <-ctx.Done():
		return
	}
	var shown *session.Session
	revision, secrets := 0, -1
	learned := time.NewTicker(time.Second) // Nothing tells of a new secret.
	defer learned.Stop()
	for ctx.Err() == nil {
		turned := v.sessions.Changed.Next()
		if s := v.session(); s != shown || secrets < 0 {
			shown, revision = s, 0
			v.sendAside(live.Aside{Journal: &live.Journal{Reset: true}})
		}
		// What was sent may hold a password that has only now become known.
		if known := len(v.sessions.Secrets.Values()); known != secrets {
			secrets, revision = known, 0
		}
		var changed <-chan struct{}
		if shown != nil {
			var news live.Journal
			news, revision, changed = shown.Log.Since(revision)
			v.sendNews(ctx, shown, news)
		}
		_ = page.Sleep(ctx, journalPause)
		select {
		case <-changed:
		case <-turned:
		case <-learned.C:
		case <-ctx.Done():
		}
	}
}

// sendNews sends batches, between which pictures get through.
func (v *viewer) sendNews(ctx context.Context, s *session.Session, news live.Journal) {
	show := func(text string) string { return shorten(&v.sessions.Secrets, text, longestEventText) }
	for lines := range slices.Chunk(news.Lines, journalBatch) {
		secrets := v.secretsAround(ctx, s, nil)
		for i := range lines {
			lines[i].Text, lines[i].Source = shorten(secrets, lines[i].Text, longestEventText), show(lines[i].Source)
		}
		v.sendAside(live.Aside{Journal: &live.Journal{Lines: lines}})
	}
	for requests := range slices.Chunk(news.Requests, journalBatch) {
		for i := range requests {
			requests[i].URL = show(requests[i].URL)
		}
		v.sendAside(live.Aside{Journal: &live.Journal{Requests: requests}})
	}
}

func (v *viewer) exchange(ctx context.Context, id int) *live.Exchange {
	gone := &live.Exchange{ID: id, Response: live.Message{Note: "This request is no longer kept."}}
	s, _ := v.current()
	if s == nil {
		return gone
	}
	request, found := s.Log.Journaled(id)
	if !found {
		return gone
	}
	ctx, cancel := context.WithTimeout(ctx, 5*time.Second)
	defer cancel()
	secrets := v.secretsAround(ctx, s, request.Headers.Map())
	exchange := &live.Exchange{ID: id, Request: messageOf(secrets, request.Headers.Map(), []byte(request.PostData))}
	var body []byte
	var err error
	if request.Response.Status/100 != 3 { // A redirect shares its id, and so its body, with where it leads.
		body, err = request.Body(ctx)
	}
	if exchange.Response = messageOf(secrets, request.Response.Headers.Map(), body); err != nil {
		exchange.Response.Note = "The browser holds no body for this request. It drops them when the tab leaves the page."
	}
	return exchange
}

// secretsAround adds cookies and credentials to the known secrets, since a body or a message may repeat them.
func (v *viewer) secretsAround(ctx context.Context, s *session.Session, headers map[string]string) *secret.Set {
	secrets := &secret.Set{}
	secrets.Add(slices.Concat(v.sessions.Secrets.Values(), s.Credentials(ctx), secret.InHeaders(headers))...)
	return secrets
}

func messageOf(secrets *secret.Set, headers map[string]string, body []byte) live.Message {
	message := live.Message{Headers: map[string]string{}}
	for name, value := range headers {
		if message.Headers[name] = secrets.Mask(value); secret.IsCredential(name) {
			message.Headers[name] = secret.Hidden
		}
	}
	if !utf8.Valid(body) || bytes.IndexByte(body, 0) >= 0 {
		message.Note = fmt.Sprintf("%d bytes that are not text.", len(body))
		return message
	}
	if message.Body = shorten(secrets, string(body), longestBody); len(body) > longestBody {
		message.Note = fmt.Sprintf("The start of %d bytes.", len(body))
	}
	var indented bytes.Buffer
	if json.Indent(&indented, []byte(message.Body), "", "  ") == nil && indented.Len() < 4*longestBody {
		message.Body = indented.String()
	}
	return message
}
