package model

import (
	"context"
	"encoding/json"
	"errors"
	"io"
	"net/http"
	"strconv"
	"time"

	"github.com/hashicorp/go-retryablehttp"
)

const (
	largestAnswer = 32 << 20
	// longestWait outlasts a limit on tokens per minute. Waiting for more would look like a hang.
	longestWait = time.Minute
)

// send makes a request, with a JSON body unless that is nil. An answer other than success is a refusal.
func (m Model) send(ctx context.Context, address string, body any, retries int) (io.ReadCloser, error) {
	method, data := http.MethodGet, any(nil)
	if body != nil {
		encoded, err := json.Marshal(body)
		if err != nil {
			return nil, err
		}
		method, data = http.MethodPost, encoded
	}
	request, err := retryablehttp.NewRequestWithContext(ctx, method, address, data)
	if err != nil {
		return nil, err
	}
	request.Header.Set("Content-Type", "application/json")
	if m.BaseURL == anthropicBaseURL && method == http.MethodGet { // Only its completions are compatible.
		request.Header.Set("X-Api-Key", m.APIKey)
		request.Header.Set("Anthropic-Version", "2023-06-01")
	} else if m.APIKey != "" {
		request.Header.Set("Authorization", "Bearer "+m.APIKey)
	}
	client := retryablehttp.Client{
		// A redirect would take the key or the prompt to another endpoint.
		HTTPClient: &http.Client{CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }},
		RetryMax:   retries, RetryWaitMin: 500 * time.Millisecond, RetryWaitMax: 8 * time.Second,
		CheckRetry: shouldRetry, Backoff: backoff, ErrorHandler: retryablehttp.PassthroughErrorHandler,
	}
	response, err := client.Do(request)
	if err != nil {
		return nil, err
	}
	if response.StatusCode >= http.StatusMultipleChoices {
		defer response.Body.Close()
		return nil, readRefusal(response)
	}
	return response.Body, nil
}

// fetch decodes what it can of an answer, since providers give one field different types.
func (m Model) fetch(ctx context.Context, address string, body, answer any) error {
	response, err := m.send(ctx, address, body, 0)
	if err != nil {
		return err
	}
	defer response.Close()
	err = json.NewDecoder(io.LimitReader(response, largestAnswer)).Decode(answer)
	if _, partly := errors.AsType[*json.UnmarshalTypeError](err); err == nil || partly {
		return nil
	}
	return errors.New("its answer is not JSON; the address usually ends in /v1")
}

func shouldRetry(ctx context.Context, response *http.Response, err error) (bool, error) {
	if err == nil && ctx.Err() == nil && response.StatusCode >= http.StatusBadRequest {
		if wait, _ := askedWait(response); wait > longestWait {
			return false, nil
		}
		if wanted, err := strconv.ParseBool(response.Header.Get("X-Should-Retry")); err == nil {
			return wanted, nil
		}
		if response.StatusCode == http.StatusRequestTimeout || response.StatusCode == http.StatusConflict {
			return true, nil
		}
	}
	return retryablehttp.DefaultRetryPolicy(ctx, response, err)
}

func backoff(least, most time.Duration, attempt int, response *http.Response) time.Duration {
	if response != nil {
		if wait, asked := askedWait(response); asked {
			return wait
		}
	}
	return retryablehttp.DefaultBackoff(least, most, attempt, nil)
}

// askedWait reads the fractions and milliseconds that providers send, which the library does not.
func askedWait(response *http.Response) (wait time.Duration, asked bool) {
	after := response.Header.Get("Retry-After")
	for _, text := range []string{response.Header.Get("Retry-After-Ms") + "ms", after + "s"} {
		if wait, err := time.ParseDuration(text); err == nil {
			return max(0, wait), true
		}
	}
	date, err := http.ParseTime(after)
	return max(0, time.Until(date)), err == nil
}
