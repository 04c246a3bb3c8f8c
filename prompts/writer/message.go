package writer

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"reel/prompts/fit"
	"reel/scripts/lint"
)

// Limits in tokens. A larger page costs more than it helps.
const (
	mostForPage    = 12_000
	mostForAddress = 150
	leastForData   = 400 // the page and the failure together
)

var errNoRoom = errors.New("the request, the script and the reply do not fit the model's context")

// message asks for a job, or for the repair of its mistakes, within the model's context.
func (w *writing) message(j job, mistakes []lint.Finding) (string, error) {
	reply := fit.Tokens(j.target) * 5 / 4 // It repeats the target, and adds to it.
	room := min(w.model.Room(), w.model.Context-reply) - fit.Tokens(w.system)
	reserved := 0
	if j.Page.URL != "" || j.Failure.Text != "" {
		reserved = leastForData
	}
	request := "Request: " + j.Instruction
	if mistakes != nil {
		var list strings.Builder
		for _, mistake := range mistakes {
			fmt.Fprintf(&list, "Line %d: %s\n  in: %s\n", mistake.Line, mistake.Message, j.line(mistake.Line))
		}
		request = "You wrote it for this request: " + j.Instruction + "\n\n" +
			w.block(j, "Mistakes that a check found", list.String(), room/5, fit.Start) + "Correct these mistakes, and change nothing else."
	}
	task, fits := w.task(j, room-reserved-fit.Tokens(request))
	if !fits {
		return "", fmt.Errorf("%w of %d tokens; shorten the request, select fewer lines in the workbench, or set a larger context",
			errNoRoom, w.model.Context)
	}
	return w.data(j, room-fit.Tokens(task+request), request) + task + request, nil
}

// task shows the script and says what to reply with. Around a selection, it leaves out the lines that do not fit.
func (w *writing) task(j job, room int) (text string, fits bool) {
	switch {
	case strings.TrimSpace(j.before+j.target+j.after) == "" && j.Page.URL != "":
		text = "Write a new script. Unless the request names another address, it starts by opening the current page.\n"
	case strings.TrimSpace(j.before+j.target+j.after) == "":
		text = "Write a new script.\n"
	case j.before+j.after == "":
		text = fmt.Sprintf("The script:\n%s\nChange it, and reply with the whole script.\n", fenced(j.target))
	default:
		for around := strings.Count(j.before+j.after, "\n") + 1; ; around /= 2 {
			script, left := j.near(around)
			text = fmt.Sprintf("The script:\n%s\nThe selected lines, from line %d:\n%s\n"+
				"Change only the selected lines, and reply with only the lines that replace them.\n",
				fenced(script), strings.Count(j.before, "\n")+1, fenced(j.target))
			if around > 0 && fit.Tokens(text) > room {
				continue
			}
			if left {
				w.note(fmt.Sprintf("To fit its context, the model saw only %d lines above and below the selection.", around))
			}
			break
		}
	}
	return text, fit.Tokens(text) <= room
}

// near is the script within some lines of the target.
func (j job) near(lines int) (script string, leftOut bool) {
	gap := func(n int) string {
		if n == 0 {
			return ""
		}
		return fmt.Sprintf("# (%d lines left out)\n", n)
	}
	above, below := splitAfterLines(j.before), splitAfterLines(j.after)
	from, to := max(0, len(above)-lines), min(len(below), lines)
	return gap(from) + strings.Join(above[from:], "") + j.target + strings.Join(below[:to], "") + gap(len(below)-to), from > 0 || to < len(below)
}

func splitAfterLines(text string) []string { return slices.Collect(strings.Lines(text)) }

// data is the failure and the page, in what room there is.
func (w *writing) data(j job, room int, request string) string {
	if j.Page.Problem != "" {
		w.note("The model did not see the page: " + j.Page.Problem)
	}
	title, about := "Last failure", request
	if j.Failure.Line > 0 {
		title, about = fmt.Sprintf("Last failure, at line %d", j.Failure.Line), j.line(j.Failure.Line)+"\n"+about
	} else if j.Selected != "" {
		about += j.target
	}
	text := w.block(j, title, j.Failure.Text, min(room/3, mostForPage/4), fit.End)
	if !j.Failure.isOn(j.Page) {
		w.note("The page that the run failed on is not open, so the model did not see it. Run the script here to bring it back.")
		return text + w.block(j, "Address of the page that it failed on", j.Failure.URL, min(room/4, mostForAddress), fit.Start)
	}
	text += w.block(j, "Address of the current page", j.Page.URL, min(room/4, mostForAddress), fit.Start)
	snapshot := j.vault.hide(j.Page.Snapshot)
	page := fit.Page("Snapshot of the current page", snapshot, about, min(room-fit.Tokens(text), mostForPage))
	if !holdsAll(page, snapshot) {
		w.note("The page is too long for the model, which saw the parts that have most to do with the request.")
	}
	return text + page
}

// block hides secrets first, since half a secret would not be recognised.
func (w *writing) block(j job, title, text string, tokens int, keep fit.Side) string {
	text = j.vault.hide(text)
	block := fit.Untrusted(title, text, tokens, keep)
	if !holdsAll(block, text) {
		w.note(title + ": the model saw only a part, to fit its context.")
	}
	return block
}

func holdsAll(block, text string) bool {
	return block == "" && strings.TrimSpace(text) == "" || block != "" && !strings.Contains(block, " left out)")
}
