package agentcli

import (
	"errors"
	"regexp"
	"strings"

	"reel/prompts/agent"
)

// dialogue stands between a run and whoever started it.
type dialogue struct {
	agent *agent.Agent
	screen
	keys      *keyboard // nil if there is nobody to ask
	approves  bool
	keepLogin bool

	// A line answers only what has been asked on the screen. At most one of these is set.
	review     *review
	checkpoint *agent.Checkpoint
}

// hold lasts until the run has finished.
func (d *dialogue) hold() agent.State {
	for {
		state, changed := d.agent.State()
		d.follow(state)
		switch {
		case state.Phase == agent.Finished:
			return d.agent.Wait()
		case state.Phase == agent.InReview && d.review == nil:
			d.propose(state)
			continue
		case state.Phase == agent.Waiting && d.keys == nil:
			d.agent.HandOff(d.keepLogin)
		case state.Checkpoint != nil && d.checkpoint == nil:
			d.checkpoint = state.Checkpoint
			d.showCheckpoint(state)
			d.prompt(asksForPassword(*d.checkpoint))
		}
		select {
		case <-changed:
		case line, more := <-d.keys.next():
			if hidden := d.keys.took(); more {
				d.asking = false
				d.take(line, hidden)
			} else {
				d.keys, d.review = nil, nil
			}
		}
	}
}

func (d *dialogue) propose(state agent.State) {
	d.review = &review{progress: state.Progress, plan: state.Plan}
	d.showPlan(state.Progress, state.Plan)
	if d.approves {
		err := d.approve()
		if err == nil {
			return
		}
		d.say("✗ " + err.Error())
	}
	if d.keys != nil {
		d.prompt(false)
		return
	}
	d.say("Nothing was done, since there is nobody to approve the plan. --yes approves it.")
	d.agent.HandOff(d.keepLogin)
}

func (d *dialogue) approve() error {
	if err := d.agent.Approve(d.review.plan); err != nil {
		return err
	}
	if d.review = nil; d.keys != nil {
		d.say("Type a line to correct the agent. Enter alone pauses it, and Ctrl-C stops it.")
	}
	return nil
}

func asksForPassword(c agent.Checkpoint) bool {
	return c.Reason == agent.Unsure && regexp.MustCompile(`(?i)pass(word|phrase|code)|\bPIN\b|API key|secret`).MatchString(c.Question)
}

// prompt asks again for whatever is open.
func (d *dialogue) prompt(hidden bool) {
	switch c := d.checkpoint; {
	case d.review != nil:
		d.ask("Run this plan? y, n, /edit, /help, or say what should be different: ")
	case c == nil:
	case hidden && d.keys.hide() == nil:
		d.ask("Password, hidden from the screen and the model (Enter for another answer): ")
	case c.Reason == agent.Submitting:
		d.ask("Allow it? y, n, t to trust " + inert(c.Hold.Site) + " for this run, or say what to do instead: ")
	case c.Consent:
		d.ask("Allow it? y, n, or say what to do instead: ")
	default:
		d.ask("Your answer (Enter goes on; /password, /handoff, /stop): ")
	}
}

// take acts on a line that the user has typed.
func (d *dialogue) take(line string, hidden bool) {
	var err error
	text := strings.TrimSpace(line)
	switch word := strings.ToLower(text); {
	case hidden && line == "":
	case word == "/stop":
		d.agent.Stop()
		return
	case word == "/handoff":
		if state, _ := d.agent.State(); len(state.Plan.Steps) > 0 {
			d.agent.HandOff(d.keepLogin)
			return
		}
		err = errors.New("there is no plan to hand off yet")
	case hidden:
		err = d.answer(agent.Answer{Text: line, Secret: true})
	case word == "/password" && d.checkpoint != nil && !d.checkpoint.Consent:
		d.prompt(true)
		return
	case d.review != nil:
		err = d.takeInReview(text, word)
	case isCommand(text):
		err = errors.New("the commands now are /handoff, /stop, and /password as the answer to a question")
	case d.checkpoint != nil:
		err = d.takeAtCheckpoint(text, word)
	case text == "":
		d.agent.Pause()
	default:
		err = d.agent.Interject(text)
	}
	if err != nil {
		d.say("✗ " + err.Error())
	}
	d.prompt(false)
}

// isCommand takes a longer path, such as /docs/intro, for words to the agent.
func isCommand(text string) bool { return regexp.MustCompile(`^/[a-zA-Z]+( |$)`).MatchString(text) }

func isYes(word string) bool { return word == "y" || word == "yes" }
func isNo(word string) bool  { return word == "n" || word == "no" }

func (d *dialogue) takeInReview(text, word string) (err error) {
	switch {
	case text == "":
	case isYes(word):
		return d.approve()
	case isNo(word):
		d.agent.Stop()
		d.review = nil
	case word == "/help":
		d.say(editHelp)
	case isCommand(text):
		if word == "/edit" {
			err = d.review.editIn(d.keys)
		} else {
			err = d.review.edit(text)
		}
		if err == nil {
			d.showPlan(d.review.progress, d.review.plan)
		}
	default:
		if err = d.agent.Reject(text); err == nil {
			d.review = nil
		}
	}
	return err
}

func (d *dialogue) takeAtCheckpoint(text, word string) error {
	switch c := d.checkpoint; {
	case !c.Consent:
		return d.answer(agent.Answer{Text: text})
	case text == "":
		return nil
	case isYes(word):
		return d.answer(agent.Answer{Allow: true})
	case c.Reason == agent.Submitting && (word == "t" || word == "trust"):
		return d.answer(agent.Answer{Allow: true, Trust: true})
	case isNo(word):
		return d.answer(agent.Answer{})
	}
	return d.answer(agent.Answer{Text: text})
}

func (d *dialogue) answer(answer agent.Answer) error {
	answer.Checkpoint, d.checkpoint = d.checkpoint.ID, nil
	return d.agent.Answer(answer)
}
