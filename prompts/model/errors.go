package model

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"time"

	"reel/browser/phrase"
	"reel/browser/secret"
)

// Errors of a reply that must not be used.
var (
	ErrEmptyReply = errors.New("the model's reply is empty")
	ErrCutOff     = errors.New("the model's reply was cut off")
	ErrTooLong    = errors.New("the prompt does not fit the model's context")
)

const contextAdvice = "set the context size to what the model really has, in Settings or " + contextVariable

// refusal is a provider's own error. Its status is 0 when it came in the middle of a reply.
type refusal struct {
	status   int
	body     string
	wait     time.Duration
	location string
}

func readRefusal(response *http.Response) *refusal {
	body, _ := io.ReadAll(io.LimitReader(response.Body, 64<<10))
	wait, _ := askedWait(response)
	return &refusal{response.StatusCode, string(body), wait, response.Header.Get("Location")}
}

func (r *refusal) Error() string {
	var decoded any
	_ = json.Unmarshal([]byte(r.body), &decoded)
	return cmp.Or(messageIn(decoded), phrase.OneLine(r.body))
}

// messageIn finds the words in an error of any provider's shape.
func messageIn(value any) string {
	switch value := value.(type) {
	case string:
		return value
	case []any:
		if len(value) > 0 {
			return messageIn(value[0])
		}
	case map[string]any:
		if metadata, ok := value["metadata"].(map[string]any); ok && metadata["raw"] != nil { // OpenRouter passes on the cause.
			return messageIn(value["message"]) + ": " + messageIn(metadata["raw"])
		}
		return cmp.Or(messageIn(value["message"]), messageIn(value["error"]), messageIn(value["x_groq"]))
	}
	return ""
}

func (r *refusal) mentions(phrases ...string) bool {
	body := strings.ToLower(r.body)
	return slices.ContainsFunc(phrases, func(phrase string) bool { return strings.Contains(body, phrase) })
}

func (r *refusal) isOverflow() bool {
	return r.mentions("context_length_exceeded", "context size", "context length", "context window", "prompt is too long", "input token count")
}

// explain words an error for the user. It wraps no provider's error, since those may repeat the key.
func (m Model) explain(ctx context.Context, err error) error {
	const longest = 500
	if ctx.Err() != nil {
		return context.Cause(ctx)
	}
	if errors.Is(err, ErrEmptyReply) || errors.Is(err, ErrCutOff) || errors.Is(err, ErrTooLong) {
		return err
	}
	if failure, ok := errors.AsType[*url.Error](err); ok {
		err = fmt.Errorf("%w; check the address, and that the server is running", failure.Err)
	}
	var key secret.Set
	key.Add(m.APIKey)
	message := fmt.Sprintf("%.*s", longest, key.Mask(err.Error()))
	if r, ok := errors.AsType[*refusal](err); ok {
		if r.isOverflow() {
			return fmt.Errorf("%w, says the endpoint (%s); %s", ErrTooLong, message, contextAdvice)
		}
		if r.status != 0 {
			message = strings.TrimSuffix(fmt.Sprintf("HTTP %d%s: %s", r.status, key.Mask(m.advice(r)), message), ": ")
		}
	}
	return fmt.Errorf("the request to %s failed: %s", m.BaseURL, message)
}

func (m Model) advice(r *refusal) string {
	switch {
	case r.status == http.StatusUnauthorized && m.APIKey == "":
		where := cmp.Or(presetAt(m.BaseURL).KeyVariable, keyVariable+" together with "+addressVariable)
		return " (this endpoint has no key yet; give it one in Settings, or set " + where + ")"
	case r.status == http.StatusUnauthorized:
		return " (check the key)"
	case r.status == http.StatusNotFound:
		return " (check the model's name, and the address, which usually ends in /v1)"
	case r.status < http.StatusBadRequest:
		return fmt.Sprintf(" (it redirects to %.200s; change the address if you trust that one)", r.location)
	case r.wait > 0:
		return fmt.Sprintf(" (try again in %s)", max(time.Second, r.wait.Round(time.Second)))
	}
	return ""
}
