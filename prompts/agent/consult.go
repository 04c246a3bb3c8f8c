package agent

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"regexp"
	"strings"
	"sync"

	"reel/prompts/model"
	"reel/scripts/runs"
)

const (
	repairs = 2
	// repairTokens is the room that a prompt leaves for a complaint about the reply to it.
	repairTokens = 100
)

// consult asks the model for a T, which check may tidy or refuse. What check returns is how the timeline shows it.
func consult[T any](ctx context.Context, r *run, kind runs.RemarkKind, prompt model.Prompt, check func(*T) (string, error)) (T, error) {
	prompt.User = r.keeper.Secrets.Mask(prompt.User)
	for message, attempt := prompt.User, 0; ; attempt++ {
		var value T
		if ctx.Err() != nil {
			return value, context.Cause(ctx)
		}
		remark, err := r.request(ctx, kind, prompt)
		if ctx.Err() != nil {
			remark.Text = "The user interrupted this request."
			r.keeper.Remark(remark)
			return value, context.Cause(ctx)
		}
		unusable := err == nil || errors.Is(err, model.ErrCutOff) || errors.Is(err, model.ErrEmptyReply)
		if err == nil {
			if err = decodeObject(remark.Reply, &value); err == nil {
				remark.Text, err = check(&value)
			}
		}
		if err != nil {
			remark.Problem = err.Error()
		}
		r.keeper.Remark(remark)
		if err == nil || !unusable {
			return value, err
		}
		if attempt == repairs {
			return value, fmt.Errorf("%s gave no usable reply in %d tries: %w", r.options.Model.Name, repairs+1, err)
		}
		prompt.User = fmt.Sprintf("%s\n\nYour last reply was unusable: %.150s. Reply again, with one short JSON object.", message, err)
	}
}

var thoughtPattern = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`"thought"\s*:\s*("(?:[^"\\]|\\.)*)`) })

// request streams the model's reasoning to viewers, and counts what it cost.
func (r *run) request(ctx context.Context, kind runs.RemarkKind, prompt model.Prompt) (runs.Remark, error) {
	remark := r.newRemark(kind, "")
	if remark.Prompt = prompt.User; prompt.System != r.lastSystem {
		remark.System = prompt.System
	}
	reply, err := r.options.Model.Ask(ctx, prompt, func(reply model.Reply) {
		var thought string
		if match := thoughtPattern().FindStringSubmatch(reply.Text); match != nil && json.Unmarshal([]byte(match[1]+`"`), &thought) != nil {
			return // It ends in half an escape.
		}
		r.update(func(s *State) { s.Thinking = strings.TrimSpace(reply.Reasoning + "\n" + thought) })
	})
	r.lastSystem = prompt.System
	remark.Reasoning, remark.Reply, remark.Millis = reply.Reasoning, reply.Text, since(remark)
	remark.Tokens = runs.Tokens(reply.Usage)
	r.update(func(s *State) { s.Thinking, s.Turns, s.Tokens = "", s.Turns+1, s.Tokens.Plus(remark.Tokens) })
	return remark, err
}

// decodeObject reads the object in a reply, whatever fence or talk is around it.
func decodeObject(reply string, value any) error {
	start := regexp.MustCompile(`\{\s*"`).FindStringIndex(reply)
	if start == nil {
		return errors.New("it holds no JSON object")
	}
	return json.NewDecoder(strings.NewReader(reply[start[0]:])).Decode(value)
}
