package report

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"text/tabwriter"

	"reel/browser/command"
	"reel/browser/phrase"
	"reel/scripts/runs"
)

type listArgs struct {
	Script string `flag:"--script" value:"name" help:"Only the runs of this script"`
	Limit  int    `flag:"--limit,-n" value:"n" default:"20" help:"How many to list; 0 for all"`
}

type runArgs struct {
	Run string `arg:"run,optional"`
}

type showArgs struct {
	runArgs
	Step *int `flag:"--step" value:"n" help:"All the details of one step"`
}

type markArgs struct {
	runArgs
	Step    int     `flag:"--step" value:"n" help:"The step's number"`
	Verdict string  `flag:"--as" oneof:"approved|flagged|incorrect|none" help:"The verdict; none takes the mark and its note back"`
	Note    *string `flag:"--note" value:"text" help:"A note on the step"`
}

// Commands are `reel runs` and those under it.
func Commands() []*command.Command {
	spec := func(name, summary string) command.Spec {
		return command.Spec{
			Name: name, Summary: summary, Needs: command.Nothing,
			Details: "A run is an id, a unique part of one, or a script's name for its latest run. With none, it is the latest.",
		}
	}
	return []*command.Command{
		command.Define(command.Spec{Name: "runs", Aliases: []string{"runs list"}, Summary: "List the runs of scripts and of the agent, newest first", Needs: command.Nothing}, listRuns),
		command.Define(spec("runs show", "Show the steps of a run, and why it failed"), show),
		command.Define(spec("runs export", "Write a run as one HTML file, or as a Markdown bug report"), export),
		command.Define(spec("runs mark", "Mark a step approved, flagged or incorrect"), mark),
	}
}

func (args runArgs) load(c *command.Call) (evidence, error) {
	store := runs.Home()
	all, err := store.List()
	if err != nil {
		return evidence{}, err
	}
	id, err := Find(all, args.Run, c.Path(args.Run))
	if err != nil {
		return evidence{}, err
	}
	return load(store, id)
}

func listRuns(_ context.Context, c *command.Call, args listArgs) (command.Result, error) {
	all, err := runs.Home().List()
	all = slices.DeleteFunc(all, func(run runs.Summary) bool { return args.Script != "" && !isOf(run, args.Script, c.Path(args.Script)) })
	listed := all[:min(len(all), cmp.Or(args.Limit, len(all)))]
	var text strings.Builder
	columns := tabwriter.NewWriter(&text, 0, 0, 2, ' ', 0)
	for _, run := range listed {
		name := phrase.OneLine(run.Name)
		if run.Task != "" {
			name = "agent: " + name
		}
		if run.Annotated {
			name += " (marked)"
		}
		_, _ = fmt.Fprintf(columns, "%s\t%s\t%s\t%s\t%s\n", run.ID, run.Outcome, duration(float64(run.Millis)), moment(run.Started), name)
	}
	_ = columns.Flush()
	if more := len(all) - len(listed); more > 0 {
		fmt.Fprintf(&text, "and %d more; --limit 0 lists all", more)
	}
	return shown(cmp.Or(text.String(), "No runs"), command.Fields{"runs": listed, "total": len(all)}), err
}

func show(_ context.Context, c *command.Call, args showArgs) (command.Result, error) {
	e, err := args.load(c)
	if err != nil {
		return command.Result{}, err
	}
	if args.Step != nil {
		step, err := e.Step(*args.Step)
		return shown(e.stepLine(step)+indented(append(e.details(step), exchange(step)...)), step), err
	}
	var text strings.Builder
	text.WriteString(phrase.OneLine(e.Name) + ": " + e.headline() + "\n")
	for _, step := range e.Steps {
		text.WriteString(e.stepLine(step))
		if r := step.Remark; r != nil && r.Prompt == "" && r.Kind != runs.Ended {
			text.WriteString(indented(said(step)))
		}
		if step.Review != nil {
			text.WriteString(indented([]detail{{"Review", reviewText(*step.Review)}}))
		}
	}
	if e.Outcome != runs.Passed || e.Task != "" {
		text.WriteString("\n" + indented(e.conclusion()))
	}
	return shown(text.String(), e.Run), nil
}

func (e evidence) stepLine(step runs.Step) string {
	sign := map[string]string{"passed": "✓", "failed": "✗", "unfinished": "…", "agent": "·"}[status(step)]
	return fmt.Sprintf("%s %*d  %s  (%s)\n", sign, len(strconv.Itoa(len(e.Steps))), step.Number, commandLine(step), e.facts(step))
}

func indented(details []detail) (text string) {
	for _, d := range details {
		body := strings.TrimSpace(d.text)
		if strings.Contains(body, "\n") {
			text += "    " + d.label + ":" + strings.ReplaceAll("\n"+body, "\n", "\n      ") + "\n"
		} else {
			text += "    " + d.label + ": " + body + "\n"
		}
	}
	return text
}

// shown filters text even for a pipe, since a pager or a CI log is as much a terminal.
func shown(text string, data any) command.Result {
	return command.Result{Text: command.Printable(strings.TrimRight(text, "\n")), Data: data}
}

// mark changes only what is given, so that a note and a verdict can come one after the other.
func mark(_ context.Context, c *command.Call, args markArgs) (command.Result, error) {
	if args.Step == 0 || args.Verdict == "" && args.Note == nil {
		return command.Result{}, errors.New("a mark needs --step, and --as or --note, as in: reel runs mark --step 3 --as flagged")
	}
	e, err := args.load(c)
	if err != nil {
		return command.Result{}, err
	}
	step, err := e.Step(args.Step)
	if err != nil {
		return command.Result{}, err
	}
	review := runs.Review{Step: step.Number}
	if args.Verdict != "none" {
		review = *cmp.Or(step.Review, &review)
		review.Verdict = cmp.Or(runs.Verdict(args.Verdict), review.Verdict)
	}
	review.Note = *cmp.Or(args.Note, &review.Note)
	text := fmt.Sprintf("✓ Step %d of %s: %s", step.Number, e.ID, cmp.Or(reviewText(review), "no mark"))
	return shown(text, command.Fields{"id": e.ID, "review": review}), e.store.Annotate(e.ID, review)
}
