package model

import (
	"bufio"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"strings"
	"time"

	"github.com/tmaxmax/go-sse"
)

// stream gathers a reply.
type stream struct {
	prompt   string
	limit    int // in tokens
	grown    func(Reply)
	watchdog *time.Timer

	content, reasoning strings.Builder
	finish             string
	usage              Usage
}

// chunk is a part of a reply, or all of it from an endpoint that does not stream.
type chunk struct {
	Choices []struct {
		Delta, Message part
		FinishReason   string `json:"finish_reason"`
	}
	Usage *counts
	Error any
	Groq  struct {
		Usage *counts
		Error any
	} `json:"x_groq"`
}

type part struct {
	Content, Refusal, Reasoning string
	ReasoningContent            string `json:"reasoning_content"`
}

type counts struct {
	In  int `json:"prompt_tokens"`
	Out int `json:"completion_tokens"`
}

func (s *stream) read(body io.Reader) error {
	buffered := bufio.NewReader(body)
	if first, _ := buffered.Peek(1); string(first) == "{" || string(first) == "[" {
		whole, _ := io.ReadAll(io.LimitReader(buffered, largestAnswer))
		return cmp.Or(s.add(string(whole)), s.check())
	}
	// Some servers end without the blank line that completes an event.
	for event, err := range sse.Read(io.MultiReader(buffered, strings.NewReader("\n\n")), &sse.ReadConfig{MaxEventSize: largestAnswer}) {
		data := strings.TrimSpace(event.Data)
		if err != nil || data == "[DONE]" {
			break
		}
		if data == "" {
			continue
		}
		if err := s.add(data); err != nil {
			return err
		}
	}
	return s.check()
}

func (s *stream) add(data string) error {
	const usageWait = 3 * time.Second
	var c chunk
	if json.Unmarshal([]byte(data), &c) != nil || c.Error != nil || c.Groq.Error != nil {
		return &refusal{body: data}
	}
	if counted := cmp.Or(c.Usage, c.Groq.Usage); counted != nil {
		s.usage = Usage{In: counted.In, Out: counted.Out}
	}
	if len(c.Choices) == 0 || s.finish != "" {
		return nil
	}
	next := cmp.Or(c.Choices[0].Delta, c.Choices[0].Message)
	if next.Refusal != "" {
		return errors.New("the model declined to answer")
	}
	if next != (part{}) {
		s.watchdog.Reset(longestSilence)
		s.content.WriteString(next.Content)
		s.reasoning.WriteString(cmp.Or(next.Reasoning, next.ReasoningContent))
		if err := s.checkRunaway(); err != nil {
			return err
		}
		if s.grown != nil {
			s.grown(s.reply())
		}
	}
	if s.finish = c.Choices[0].FinishReason; s.finish != "" {
		s.watchdog.Reset(usageWait) // The reply is whole, even if the server keeps the connection open.
	}
	return nil
}

// checkRunaway stops a reply that has outgrown any context, or that goes round in a circle, as small models' do.
func (s *stream) checkRunaway() error {
	const mostBytesPerToken, circling, longestCircle = 8, 3000, 500
	if s.content.Len()+s.reasoning.Len() > min(s.limit, 2*largestUnasked)*mostBytesPerToken {
		return fmt.Errorf("%w, because it went on and on", ErrCutOff)
	}
	for _, text := range []string{s.content.String(), s.reasoning.String()} {
		if len(text) < circling {
			continue
		}
		tail := text[len(text)-circling:]
		if strings.Contains(tail[1:], tail[:circling-longestCircle]) && !strings.Contains(s.prompt, tail[:circling/2]) {
			return fmt.Errorf("%w, because it kept repeating itself", ErrCutOff)
		}
	}
	return nil
}

func (s *stream) check() error {
	switch strings.ToLower(s.finish) {
	case "":
		if s.content.Len()+s.reasoning.Len() == 0 {
			return fmt.Errorf("%w: the endpoint streamed no text; check its address and the model's context size", ErrEmptyReply)
		}
		return fmt.Errorf("%w: the connection ended early", ErrCutOff)
	case "length", "max_tokens":
		return fmt.Errorf("%w at its length limit; ask for less, or give the model a larger context", ErrCutOff)
	case "stop", "eos", "end_turn":
		if strings.TrimSpace(s.reply().Text) == "" {
			return ErrEmptyReply
		}
		return nil
	default:
		return fmt.Errorf("it ended the reply with %q", s.finish)
	}
}

func (s *stream) reply() Reply {
	thought, text := splitThinking(s.content.String())
	return Reply{Text: text, Reasoning: s.reasoning.String() + thought}
}

// splitThinking takes a leading think block off a reply, whole or partial.
func splitThinking(content string) (thought, text string) {
	const opening, closing = "<think>", "</think>"
	trimmed := strings.TrimLeft(content, " \t\r\n")
	if strings.HasPrefix(opening, trimmed) {
		return "", ""
	}
	inside, opened := strings.CutPrefix(trimmed, opening)
	thought, text, closed := strings.Cut(inside, closing)
	// Some models' templates open the block for them. In code and JSON the tag is only text.
	openedBefore := closed && strings.HasPrefix(text, "\n") && !strings.ContainsAny(trimmed[:1], "`#{[")
	if !opened && !openedBefore {
		return "", content
	}
	if i := strings.LastIndexByte(thought, '<'); !closed && i >= 0 && strings.HasPrefix(closing, thought[i:]) {
		thought = thought[:i]
	}
	return strings.TrimSpace(thought), strings.TrimLeft(text, "\r\n")
}
