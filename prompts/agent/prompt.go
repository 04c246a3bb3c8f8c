package agent

import (
	_ "embed"
	"fmt"
	"strings"

	"reel/browser/phrase"
	"reel/prompts/fit"
	"reel/prompts/model"
)

//go:embed act.txt
var actSystem string

// pageTokens bounds the cost of a turn where the context would take more. Commands read what is left out.
const pageTokens = 8000

// memory is what the model is told of earlier turns. Each prompt stands alone, so none outgrows the context.
type memory struct {
	lessons   string
	history   []string // thoughts and commands, in brief
	results   []string // those of the last turn, in full
	brief     []string // the same, for history
	outputs   []string // of those that succeeded, without the model's own words
	lastError string
	advice    string
	seen      view
	images    [][]byte
	// These are what the model had before it, beside the page, when it gave its last reply.
	read       string
	sawPicture bool
}

func (m *memory) beginTurn(v view, thought string) {
	m.history = append(append(m.history, m.brief...), "You thought: "+phrase.Shorten(phrase.OneLine(thought), 300))
	m.read, m.sawPicture = strings.Join(m.outputs, "\n"), m.images != nil
	m.results, m.outputs, m.brief, m.advice, m.seen, m.images = nil, nil, nil, "", v, nil
}

// report tells the model and the viewers what came of a command.
func (r *run) report(what, output string, err error) {
	sign := "✓"
	if err != nil {
		sign, output = "✗", err.Error()
	}
	what, output = r.hide(what), r.hide(strings.TrimPrefix(output, "✓ Done"))
	r.show(Entry{Kind: Command, Text: what, Detail: output, Failed: err != nil})
	m := &r.memory
	m.results = append(m.results, strings.TrimSpace(sign+" "+what+"\n"+output))
	m.brief = append(m.brief, strings.TrimSpace(sign+" "+phrase.Shorten(what, 200)+" "+phrase.Shorten(phrase.OneLine(output), 200)))
	if err != nil {
		m.lastError = what + "\n" + output
	} else {
		m.outputs = append(m.outputs, output)
	}
}

// briefing is all that the user has said.
func (r *run) briefing(progress Progress) string {
	text := strings.Join(append([]string{"Task: " + progress.Task}, r.variables.addresses()...), "\n") + "\n\n"
	if r.memory.lessons != "" {
		text += "The user's notes on earlier runs of this task:\n" + r.memory.lessons + "\n"
	}
	if len(progress.Said) > 0 {
		text += "The user has added, latest last:\n- " + strings.Join(progress.Said, "\n- ") + "\n\n"
	}
	return text
}

func (r *run) prompt(v view, interjected bool) model.Prompt {
	progress, m := r.progress(), &r.memory
	system := actSystem + reference(r.options.Model.Images)
	plan, current := progress.Plan, progress.Plan.Current()
	head := r.briefing(progress) + "Plan:\n" + plan.String() + "\n\n"
	tail := "\nTask: " + phrase.Shorten(progress.Task, 300) + "\nCurrent step: " + plan.Title(current) + "\n"
	if rows := len(progress.Data.Rows); rows > 0 {
		tail += fmt.Sprintf("You have given %d rows of data, with the keys %q.\n", rows, progress.Data.Columns)
	}
	if interjected {
		tail += `The user has just added something. Follow it, and answer it in "say".` + "\n"
	}
	tail += strings.TrimSpace(m.advice + " Reply with the JSON object.")

	var findings []string
	for i, step := range plan.Steps {
		if step.Finding != "" {
			findings = append(findings, plan.Label(i)+". "+r.hide(step.Finding))
		}
	}
	room := r.options.Model.Room() - fit.Tokens(system+head+tail) - repairTokens - len(m.images)*model.ImageTokens
	share := min(room, 2*pageTokens) / 16
	var body string
	for _, block := range []struct {
		title  string
		lines  []string
		shares int
		keep   fit.Side
	}{
		{"What you found in earlier steps", findings, 1, fit.End},
		{"Earlier turns", m.history, 2, fit.End},
		{"Your last commands", m.results, 4, fit.Start},
		{"What has changed on the page", []string{v.changesSince(m.seen)}, 1, fit.Start},
		{"New console errors and failed requests", newIn(v.trouble, m.seen.trouble), 1, fit.Start},
		{"Files in your folder", v.files, 1, fit.End},
		{"Address", []string{v.url}, 1, fit.Start},
	} {
		body += fit.Untrusted(block.title, strings.Join(block.lines, "\n"), block.shares*share, block.keep)
	}
	step := plan.Steps[current]
	about := strings.Join([]string{step.Action, step.Target, step.Expect, step.Constraint, progress.Task}, " ")
	body += fit.Page("The page", v.page, about, min(room-fit.Tokens(body), pageTokens))
	return model.Prompt{System: system, User: head + body + tail, Images: m.images, Schema: []byte(decisionSchema)}
}
