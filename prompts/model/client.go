package model

import (
	"context"
	"encoding/base64"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"maps"
	"math/bits"
	"net/http"
	"strings"
	"sync"
	"time"

	"reel/prompts/fit"
)

// ImageTokens is about what a picture of the viewport costs.
const ImageTokens = 1200

// longestSilence is generous because a local model may have to load, and then read the prompt on a slow processor.
const longestSilence = 10 * time.Minute

var errSilent = errors.New("the model sent nothing for ten minutes")

// Prompt is what a model is asked.
type Prompt struct {
	System, User string
	Images       [][]byte        // PNG or JPEG
	Schema       json.RawMessage // of the reply, if that is JSON; not every provider enforces it
}

// Reply is a model's answer, whole or so far.
type Reply struct {
	Text, Reasoning string
	Usage           Usage // only in the whole reply
}

// Usage counts tokens.
type Usage struct {
	In, Out   int
	Estimated bool // the provider did not count them
}

// Ask calls grown, which may be nil, whenever the reply grows, and returns the whole reply. One that is empty,
// cut off or failed is an error, which never holds the key, and comes with nothing but its usage.
func (m Model) Ask(ctx context.Context, prompt Prompt, grown func(Reply)) (Reply, error) {
	if len(prompt.Images) > 0 && !m.Images {
		return Reply{}, fmt.Errorf("%s takes no pictures; if it does, say so in Settings or with %s=1", m.Name, imagesVariable)
	}
	size := fit.Tokens(prompt.System) + fit.Tokens(prompt.User) + len(prompt.Images)*ImageTokens
	if size >= m.Context {
		return Reply{}, fmt.Errorf("%w: it has about %d tokens, and %s takes %d with its reply; shorten it, or %s",
			ErrTooLong, size, m.Name, m.Context, contextAdvice)
	}
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	s := stream{prompt: prompt.User, limit: m.Context, grown: grown}
	s.watchdog = time.AfterFunc(longestSilence, func() { cancel(errSilent) })
	defer s.watchdog.Stop()

	body, err := m.open(ctx, prompt)
	if err != nil {
		return Reply{}, m.explain(ctx, err)
	}
	defer body.Close()
	if err = s.read(body); err == nil && wasTruncated(prompt, s.usage.In) {
		err = fmt.Errorf("%w: the endpoint read only %d of about %d tokens; %s", ErrTooLong, s.usage.In, size, contextAdvice)
	}
	if s.usage.In == 0 {
		s.usage = Usage{In: size, Out: fit.Tokens(s.content.String()) + fit.Tokens(s.reasoning.String()), Estimated: true}
	}
	if s.finish != "" {
		ctx = context.WithoutCancel(ctx) // Giving up on the usage is not why a reply failed.
	}
	if err != nil {
		return Reply{Usage: s.usage}, m.explain(ctx, err)
	}
	reply := s.reply()
	reply.Usage = s.usage
	return reply, nil
}

// wasTruncated notices a server that drops the start of a prompt without a word, as Ollama does. It then counts fewer
// tokens than there are words, or just about a power of two, and fewer than any tokenizer would.
func wasTruncated(prompt Prompt, read int) bool {
	const fewest, slack, mostBytesPerToken = 2000, 8, 5
	if read < fewest {
		return false
	}
	words := strings.Fields(prompt.System + " " + prompt.User)
	atLimit := bits.Len(uint(read-slack)) != bits.Len(uint(read+slack))
	return read < len(words) || atLimit && read < len(strings.Join(words, " "))/mostBytesPerToken
}

// extras are the fields that some provider refuses, with the words by which its refusal names them.
var extras = []struct {
	field string
	words []string
}{
	{"stream_options", []string{"stream_options", "include_usage"}},
	{"response_format", []string{"response_format", "response format", "schema", "structured output", "grammar"}},
}

// refusedExtras holds each extra that a model has refused, and then answered without.
var refusedExtras sync.Map

// open starts the reply. It sends no temperature and no length limit, since providers disagree on both.
func (m Model) open(ctx context.Context, prompt Prompt) (io.ReadCloser, error) {
	request := map[string]any{
		"model": m.Name, "messages": prompt.messages(), "stream": true,
		"stream_options": map[string]any{"include_usage": true},
	}
	if len(prompt.Schema) > 0 {
		request["response_format"] = map[string]any{"type": "json_schema", "json_schema": map[string]any{"name": "reply", "schema": prompt.Schema}}
	}
	memo := func(extra string) [3]string { return [3]string{m.BaseURL, m.Name, extra} }
	maps.DeleteFunc(request, func(field string, _ any) bool {
		_, refused := refusedExtras.Load(memo(field))
		return refused
	})
	var dropped []string
	for {
		body, err := m.send(ctx, m.BaseURL+"/chat/completions", request, 2)
		if err == nil {
			for _, extra := range dropped {
				refusedExtras.Store(memo(extra), true)
			}
			return body, nil
		}
		extra := blamed(err, request)
		if extra == "" {
			return nil, err
		}
		delete(request, extra)
		dropped = append(dropped, extra)
	}
}

// blamed is the extra in a request that an error names, if any.
func blamed(err error, request map[string]any) string {
	r, ok := errors.AsType[*refusal](err)
	if !ok || r.status != http.StatusBadRequest && r.status != http.StatusUnprocessableEntity {
		return ""
	}
	for _, extra := range extras {
		if request[extra.field] != nil && r.mentions(extra.words...) {
			return extra.field
		}
	}
	return ""
}

type message struct {
	Role    string `json:"role"`
	Content any    `json:"content"`
}

func (p Prompt) messages() []message {
	user := message{"user", p.User}
	if len(p.Images) > 0 {
		parts := []map[string]any{{"type": "text", "text": p.User}}
		for _, picture := range p.Images {
			address := "data:" + http.DetectContentType(picture) + ";base64," + base64.StdEncoding.EncodeToString(picture)
			parts = append(parts, map[string]any{"type": "image_url", "image_url": map[string]any{"url": address}})
		}
		user.Content = parts
	}
	if p.System == "" {
		return []message{user}
	}
	return []message{{"system", p.System}, user}
}
