package agentcli

import (
	"cmp"
	"fmt"
	"io"
	"os"
	"strings"
	"unicode"

	"reel/browser/command"
	"reel/prompts/agent"
	"reel/scripts/runs"
)

// screen tells a run's story. Only Reel's own words start a line, so that a page cannot pose as a question.
type screen struct {
	out      io.Writer
	entries  int    // how many of the stream have been shown
	thinking string // what has been shown of a thought whose line is still open
	asking   bool   // whether a prompt's line is
}

const (
	margin      = "\n    "
	detailLines = 6 // of a command's output; the timeline has all of it
)

// inert also replaces the marks that reverse text, with which a command could read as another.
func inert(text string) string {
	return strings.Map(func(r rune) rune {
		if unicode.Is(unicode.Bidi_Control, r) {
			return unicode.ReplacementChar
		}
		return r
	}, strings.ReplaceAll(command.Printable(text), "\n", margin))
}

func (s *screen) write(text string) { _, _ = io.WriteString(s.out, text) }

func (s *screen) endLine() {
	if s.thinking != "" || s.asking {
		s.write("\n")
	}
	s.thinking, s.asking = "", false
}

func (s *screen) say(text string) {
	s.endLine()
	s.write(inert(strings.TrimRight(text, "\n")) + "\n")
}

func (s *screen) ask(prompt string) {
	s.endLine()
	s.write(prompt)
	s.asking = true
}

// follow shows what is new in a state.
func (s *screen) follow(state agent.State) {
	for _, entry := range state.Stream[s.entries:] {
		s.showEntry(entry)
	}
	if s.entries = len(state.Stream); state.Thinking != "" {
		s.think(state.Thinking)
	}
}

// think shows a thought as it grows.
func (s *screen) think(text string) {
	if s.thinking == "" || !strings.HasPrefix(text, s.thinking) {
		s.endLine()
		s.write("  ")
	}
	s.write(inert(text[len(s.thinking):]))
	s.thinking = text
}

// finishThought adds what is missing of a thought. Its start may have been shown, after the model's reasoning.
func (s *screen) finishThought(text string) {
	shown := s.thinking
	for shown != "" && !strings.HasPrefix(text, shown) {
		_, shown, _ = strings.Cut(shown, "\n")
	}
	if shown == "" {
		s.endLine()
	}
	s.thinking = shown
	s.think(text)
	s.endLine()
}

func (s *screen) showEntry(entry agent.Entry) {
	switch entry.Kind {
	case agent.Heading:
		s.say("")
		s.say("Step " + entry.Text)
	case agent.Reasoning:
		s.finishThought(entry.Text)
	case agent.Command:
		lines := strings.Split(strings.TrimSpace(entry.Detail), "\n")
		if len(lines) > detailLines {
			lines = append(lines[:detailLines], "…")
		}
		s.say(map[bool]string{false: "  ✓ ", true: "  ✗ "}[entry.Failed] + entry.Text + "\n" + strings.Join(lines, "\n"))
	case agent.Verdict:
		s.say("  " + entry.Text + "\n" + entry.Detail)
	case agent.AgentSaid:
		s.say("Agent: " + entry.Text + "\n" + entry.Detail)
	case agent.UserSaid:
		s.say("You: " + entry.Text)
	}
}

func (s *screen) showPlan(progress agent.Progress, plan agent.Plan) {
	s.say("")
	s.say("Plan for: " + progress.Task)
	if progress.URL != "" {
		s.say("  Starts at: " + progress.URL)
	}
	for _, said := range progress.Said {
		s.say("  Added to the task: " + said)
	}
	for line := range strings.Lines(plan.String()) {
		s.say("  " + line)
	}
}

func (s *screen) showEnd(state agent.State, workspace string) {
	s.say("")
	s.say(strings.TrimSpace(map[runs.Outcome]string{
		runs.Passed: "✓ Passed.", runs.Failed: "✗ Failed.", runs.Stopped: "Stopped.", runs.HandedOff: "Handed off.",
		runs.Unchecked: "Finished, but no expectation checked the result.",
	}[state.Outcome] + " " + state.Summary() + "\n" + state.Problem))
	s.say(fmt.Sprintf("Turns: %d. Tokens: %s. To review it: reel runs show %s", state.Turns, state.Tokens, state.ID))
	if files, _ := os.ReadDir(workspace); len(files) > 0 {
		s.say("Its files are in " + workspace)
	}
}

func (s *screen) showCheckpoint(state agent.State) {
	c := state.Checkpoint
	// The stream cuts a long decision short, and consent must be to all of it.
	if last := state.Stream[len(state.Stream)-1]; last.Detail != c.Decision {
		s.say("In full:\n" + c.Decision)
	}
	s.say("  Last step done: " + cmp.Or(c.LastStep, "none"))
	if !c.Consent {
		s.say("  To take over the page, choose session " + state.Session + " in the workbench.")
	}
}
