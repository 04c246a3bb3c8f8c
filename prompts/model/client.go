package model

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"math"
	"net/http"
	"strings"
	"time"

	"github.com/hashicorp/go-retryablehttp"
	openai "github.com/sashabaranov/go-openai"

	"reel/browser/secret"
)

// longestSilence is generous because a local model may have to load first.
const longestSilence = 5 * time.Minute

// Errors of a reply that must not be used.
var (
	ErrEmptyReply = errors.New("the model's reply is empty")
	ErrCutOff     = errors.New("the model's reply was cut off")
	errSilent     = errors.New("the model sent nothing for five minutes")
)

// Prompt is what a model is asked.
type Prompt struct {
	System, User string
	Images       [][]byte        // PNG or JPEG
	Schema       json.RawMessage // of the reply, if that is JSON; not every provider enforces it
}

// Reply is a model's answer, whole or so far.
type Reply struct {
	Text, Reasoning string
	Usage           Usage
}

// Usage counts tokens.
type Usage struct {
	In, Out   int
	Estimated bool // the provider did not count them
}

// Room is how many tokens a prompt may have, which leaves some for the reply.
func (m Model) Room() int { return m.Context - min(m.Context/5, 8000) }

// Ask calls grown, which may be nil, whenever the reply grows, and returns the whole reply.
func (m Model) Ask(ctx context.Context, prompt Prompt, grown func(Reply)) (Reply, error) {
	text, err := m.chat(ctx, prompt.System, prompt.User, func(text string) {
		if grown != nil {
			grown(Reply{Text: text})
		}
	})
	return Reply{Text: text}, err
}

func (m Model) chat(ctx context.Context, system, user string, grown func(reply string)) (string, error) {
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	watchdog := time.AfterFunc(longestSilence, func() { cancel(errSilent) })
	defer watchdog.Stop()

	// Any other field is refused or misread by some provider.
	stream, err := m.client().CreateChatCompletionStream(ctx, openai.ChatCompletionRequest{
		Model: m.Name,
		Messages: []openai.ChatCompletionMessage{
			{Role: openai.ChatMessageRoleSystem, Content: system},
			{Role: openai.ChatMessageRoleUser, Content: user},
		},
	})
	if err != nil {
		return "", m.explain(ctx, err)
	}
	defer stream.Close()
	reply, err := readReply(func() ([]byte, error) {
		watchdog.Reset(longestSilence)
		return stream.RecvRaw()
	}, grown)
	if err != nil {
		return "", m.explain(ctx, err)
	}
	return reply, nil
}

func (m Model) client() *openai.Client {
	retrying := retryablehttp.NewClient()
	retrying.RetryMax, retrying.RetryWaitMin, retrying.RetryWaitMax = 2, 500*time.Millisecond, 8*time.Second
	retrying.Logger, retrying.ErrorHandler = nil, retryablehttp.PassthroughErrorHandler
	// A long Retry-After would look like a hang; the provider's refusal says more.
	retrying.Backoff = func(least, most time.Duration, attempt int, response *http.Response) time.Duration {
		return min(most, retryablehttp.DefaultBackoff(least, most, attempt, response))
	}
	config := openai.DefaultConfig(m.APIKey)
	config.BaseURL, config.HTTPClient = m.BaseURL, retrying.StandardClient()
	config.EmptyMessagesLimit = math.MaxUint32 // Providers send any number of keep-alive comments.
	return openai.NewClientWithConfig(config)
}

// chunk is decoded here because the library's type drops an error that arrives beside other fields.
type chunk struct {
	Choices []struct {
		Delta        struct{ Content string }
		FinishReason string `json:"finish_reason"`
	}
	Error any
	Groq  struct{ Error any } `json:"x_groq"`
}

func readReply(next func() ([]byte, error), grown func(string)) (string, error) {
	var reply strings.Builder
	for {
		data, err := next()
		if errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) {
			return "", unfinished(reply.Len())
		}
		if err != nil {
			return "", err
		}
		if data == nil { // The library drops an error of a shape that it does not know.
			return "", errors.New("it reported an error in the middle of its reply")
		}
		var part chunk
		if json.Unmarshal(data, &part) != nil || part.Error != nil || part.Groq.Error != nil {
			return "", fmt.Errorf("it sent %s", data)
		}
		if len(part.Choices) == 0 {
			continue
		}
		choice := part.Choices[0]
		if choice.Delta.Content != "" {
			reply.WriteString(choice.Delta.Content)
			grown(reply.String())
		}
		if choice.FinishReason != "" {
			return reply.String(), checkFinish(choice.FinishReason, reply.String())
		}
	}
}

func unfinished(received int) error {
	if received == 0 {
		return fmt.Errorf("%w: the endpoint streamed no text; check its address and the model's context size", ErrEmptyReply)
	}
	return fmt.Errorf("%w: the connection ended early", ErrCutOff)
}

func checkFinish(reason, reply string) error {
	switch strings.ToLower(reason) {
	case "length", "max_tokens":
		return fmt.Errorf("%w at its length limit; select fewer lines, or give the model a larger context", ErrCutOff)
	case "stop", "eos", "end_turn":
		if strings.TrimSpace(reply) == "" {
			return ErrEmptyReply
		}
		return nil
	default:
		return fmt.Errorf("it ended the reply with %q", reason)
	}
}

// explain words an error for the user. It wraps no provider's error, since those may repeat the key.
func (m Model) explain(ctx context.Context, err error) error {
	const longest = 500
	if ctx.Err() != nil {
		return context.Cause(ctx)
	}
	if errors.Is(err, ErrEmptyReply) || errors.Is(err, ErrCutOff) {
		return err
	}
	message := err.Error()
	if refusal, ok := errors.AsType[*openai.RequestError](err); ok {
		message = describeRefusal(refusal.HTTPStatusCode, string(refusal.Body))
	} else if refusal, ok := errors.AsType[*openai.APIError](err); ok {
		message = describeRefusal(refusal.HTTPStatusCode, refusal.Message)
	}
	var key secret.Set
	key.Add(m.APIKey)
	return fmt.Errorf("the request to %s failed: %.*s", m.Name, longest, key.Mask(message))
}

func describeRefusal(status int, message string) string {
	message = strings.TrimSpace(message)
	switch status {
	case 0:
		return message
	case http.StatusUnauthorized:
		return "HTTP 401 (check OPENAI_API_KEY): " + message
	case http.StatusNotFound:
		return "HTTP 404 (check BROWSER_MODEL, and OPENAI_BASE_URL, which usually ends in /v1): " + message
	default:
		return fmt.Sprintf("HTTP %d: %s", status, message)
	}
}
