package agentcli

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"reel/browser/phrase"
	"reel/browser/textfile"
	"reel/prompts/agent"
)

// review is a plan as the user has edited it so far.
type review struct {
	progress agent.Progress
	plan     agent.Plan
	draft    string // an editor's text that had a mistake
}

const editHelp = `Commands for the plan:
/edit              change all of it in $EDITOR
/change N TEXT     say what step N does
/expect N TEXT     say what it leads to; an expect command decides by itself
/constrain N TEXT  add a condition to it
/submits N         allow it to submit, or take that back
/add [N] TEXT      add a step, as number N or at the end
/move N M          make step N number M
/delete N          drop step N
/sites SITE...     list the sites that the agent may visit
/handoff           write the plan as proposed to a file for somebody else`

func firstWord(text string) (word, rest string) {
	word, rest, _ = strings.Cut(strings.TrimSpace(text), " ")
	return word, strings.TrimSpace(rest)
}

func sitesIn(text string) []string { return strings.Fields(strings.ReplaceAll(text, ",", " ")) }

// find gives the index of a step that is still to do.
func (r *review) find(label string) (int, error) {
	for i, step := range r.plan.Steps {
		if r.plan.Label(i) == strings.TrimSuffix(label, ".") && step.Status == "" {
			return i, nil
		}
	}
	return 0, fmt.Errorf("there is no step %q to do; /help lists the commands", label)
}

// edit carries out one of the commands of editHelp.
func (r *review) edit(line string) error {
	verb, rest := firstWord(line)
	label, text := firstWord(rest)
	at, err := r.find(label)
	switch verb = strings.ToLower(verb); {
	case !strings.Contains(editHelp, "\n"+verb+" "):
		return fmt.Errorf("%s is not a command; /help lists them", verb)
	case verb == "/sites":
		r.plan.Sites = sitesIn(rest)
		return nil
	case verb == "/add" && err != nil:
		if at, text = len(r.plan.Steps), rest; strings.Trim(label, "0123456789.") == "" {
			_, text = firstWord(rest)
		}
	case err != nil:
		return err
	}
	if text == "" && (verb == "/add" || verb == "/change") {
		return errors.New("say what the step does")
	}
	if verb == "/add" {
		r.plan.Steps = slices.Insert(r.plan.Steps, at, agent.Step{})
	}
	switch step := &r.plan.Steps[at]; verb {
	case "/add", "/change":
		step.Action, step.Target = firstWord(text)
	case "/expect":
		step.Expect = text
	case "/constrain":
		step.Constraint = text
	case "/submits":
		step.Submits = !step.Submits
	case "/delete":
		r.plan.Steps = slices.Delete(r.plan.Steps, at, at+1)
	case "/move":
		to, err := r.find(text)
		if moved := *step; err == nil {
			r.plan.Steps = slices.Insert(slices.Delete(r.plan.Steps, at, at+1), to, moved)
		}
		return err
	default:
		return fmt.Errorf("%s takes nothing after it", verb)
	}
	return nil
}

func (r *review) editIn(keys *keyboard) error {
	dir, err := os.MkdirTemp("", "reel-plan")
	if err != nil {
		return err
	}
	defer os.RemoveAll(dir)
	path := filepath.Join(dir, "plan.txt")
	if err := os.WriteFile(path, []byte(cmp.Or(r.draft, planText(r.plan))), 0o600); err != nil {
		return err
	}
	// The variable may hold arguments, as in `code --wait`.
	editor := exec.Command("sh", "-c", cmp.Or(os.Getenv("VISUAL"), os.Getenv("EDITOR"), "vi")+` "$1"`, "sh", path)
	editor.Stdin, editor.Stdout, editor.Stderr = keys.in, keys.out, keys.out
	if err := editor.Run(); err != nil {
		return fmt.Errorf("the editor failed, so the plan is as it was: %w", err)
	}
	if r.draft, err = textfile.Read(path); err != nil {
		return err
	}
	plan, err := parsePlan(r.draft)
	if err != nil {
		return fmt.Errorf("%w; the plan is as it was, and /edit opens your text again", err)
	}
	plan.Steps = append(slices.DeleteFunc(r.plan.Steps, func(step agent.Step) bool { return step.Status == "" }), plan.Steps...)
	r.plan, r.draft = plan, ""
	return nil
}

func planText(plan agent.Plan) string {
	text := "# Change, move, add or delete steps. Each starts with its action.\n" +
		"# With `submits: yes` a step may sign in, send, buy or delete without asking.\n\nsites: " + strings.Join(plan.Sites, ", ") + "\n"
	for _, step := range plan.Steps {
		if step.Status == "" {
			text += fmt.Sprintf("\naction: %s\ntarget: %s\nexpect: %s\nconstraint: %s\nsubmits: %s\n",
				phrase.OneLine(step.Action), phrase.OneLine(step.Target), phrase.OneLine(step.Expect), phrase.OneLine(step.Constraint), map[bool]string{true: "yes", false: "no"}[step.Submits])
		}
	}
	return text
}

func parsePlan(text string) (plan agent.Plan, err error) {
	var step *agent.Step
	for i, line := range strings.Split(text, "\n") {
		if line = strings.TrimSpace(line); line == "" || line[0] == '#' {
			continue
		}
		key, value, _ := strings.Cut(line, ":")
		switch key, value = strings.ToLower(strings.TrimSpace(key)), strings.TrimSpace(value); {
		case key == "sites":
			plan.Sites = append(plan.Sites, sitesIn(value)...)
		case key == "action" && value != "":
			plan.Steps = append(plan.Steps, agent.Step{Action: value})
			step = &plan.Steps[len(plan.Steps)-1]
		case step == nil || key == "action":
			return plan, fmt.Errorf("line %d: a step starts with `action:` and what it does", i+1)
		case key == "target":
			step.Target = value
		case key == "expect":
			step.Expect = value
		case key == "constraint":
			step.Constraint = value
		case key == "submits" && (isYes(strings.ToLower(value)) || isNo(strings.ToLower(value))):
			step.Submits = isYes(strings.ToLower(value))
		default:
			return plan, fmt.Errorf("line %d is none of sites:, action:, target:, expect:, constraint:, submits: yes and submits: no", i+1)
		}
	}
	if step == nil {
		err = errors.New("the text has no step")
	}
	return plan, err
}
