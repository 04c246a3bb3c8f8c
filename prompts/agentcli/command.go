// Package agentcli is the agent on the command line.
package agentcli

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"

	"reel/browser/command"
	"reel/browser/textfile"
	"reel/prompts/agent"
	"reel/prompts/model"
	"reel/scripts/quote"
	"reel/scripts/runs"
)

type agentArgs struct {
	Task         string   `arg:"task,optional"`
	Yes          bool     `flag:"-y,--yes" help:"Approve the plan, and nothing else"`
	URL          string   `flag:"--url" value:"url" help:"The page to start on"`
	Trusted      []string `flag:"--trust" value:"site" help:"Let this site's pages submit at any step; may be repeated"`
	Lend         bool     `flag:"--lend-logins" help:"Start with a copy of the workbench's logins; --profile and --state lend others"`
	Turns        *int     `flag:"--max-turns" value:"n" help:"Ask after this many requests to the model; 60 by default"`
	Tokens       *int     `flag:"--max-tokens" value:"n" help:"Ask after this many tokens; 400000 by default"`
	Pages        *int     `flag:"--max-pages" value:"n" help:"How many pages a step may take data from; 20 by default"`
	Format       string   `flag:"--format" oneof:"json|csv" help:"Print the extracted data in this way, even if there is none"`
	Save         string   `flag:"--save" value:"file" help:"Write the script of a run that finishes to this file"`
	Handoff      string   `flag:"--handoff" value:"file" help:"Where a handoff goes, in place of RUN.handoff.zip"`
	HandoffLogin bool     `flag:"--handoff-login" help:"Put the session's login in the handoff"`
	Resume       string   `flag:"--resume" value:"file" help:"Go on from this handoff"`
	From         string   `flag:"--from" value:"run" help:"Go on from this stored run"`
	Step         *int     `flag:"--step" value:"n" help:"Go on from this step of its timeline, after repeating the commands before it"`
}

// Command is `reel agent`.
func Command() *command.Command {
	return command.Define(command.Spec{
		Name: "agent", Summary: "Have a model plan a task, carry it out once you approve, and leave a script", Needs: command.Nothing,
		Details: "Standard output has only the answer or the data. The exit status is 0 if an expectation proved the result, 1 if the run failed, " +
			"2 if nothing checked it, 3 if it was handed off because nobody could be asked, and 130 if it was stopped.",
	}, carryOut)
}

func carryOut(ctx context.Context, c *command.Call, args agentArgs) (command.Result, error) {
	options, err := args.options(ctx, c)
	if err != nil {
		return command.Result{}, err
	}
	keys := openKeyboard(c.Streams)
	defer keys.close()
	options.Unattended = keys == nil
	a, err := agent.Start(ctx, options)
	if err != nil {
		return command.Result{}, err
	}
	d := dialogue{agent: a, out: c.Streams.Err, keys: keys, approves: args.Yes, keepLogin: args.HandoffLogin}
	state := d.hold()
	var login []byte
	if args.HandoffLogin {
		if login = a.Login(); login == nil && state.Problem == "" { // Its browser never opened.
			login = options.Login
		}
	}
	return args.conclude(c, &d.screen, state, login), nil
}

func (args agentArgs) check(c *command.Call) error {
	count := func(given ...bool) int { return len(slices.DeleteFunc(given, func(is bool) bool { return !is })) }
	switch {
	case count(strings.TrimSpace(args.Task) != "", args.Resume != "", args.From != "") != 1:
		return errors.New(`give one of a task in quotes, --resume and --from, as in: reel agent "Find the opening hours on example.com"`)
	case args.Task == "" && args.URL != "":
		return errors.New("--url goes with a new task; an earlier run has its own address")
	case args.Task != "" && args.Step != nil:
		return errors.New("--step goes with --from or --resume")
	case count(args.Lend, c.HasFlag("--profile"), c.HasFlag("--state")) > 1:
		return errors.New("lend the logins of one of --lend-logins, --profile and --state")
	case slices.ContainsFunc([]*int{args.Turns, args.Tokens, args.Pages, args.Step}, func(n *int) bool { return n != nil && *n == 0 }):
		return errors.New("--max-turns, --max-tokens, --max-pages and --step are at least 1")
	}
	for _, flag := range []string{"--session", "--restore", "--session-name", "--headers", "--extension", "--cdp", "--auto-connect", "--grid"} {
		if c.HasFlag(flag) {
			return fmt.Errorf("%s does not apply to the agent, which has a new session of its own; --lend-logins, --profile or --state gives that a login", flag)
		}
	}
	return nil
}

func (args agentArgs) options(ctx context.Context, c *command.Call) (options agent.Options, err error) {
	if err := args.check(c); err != nil {
		return options, err
	}
	given := func(n *int) int { return *cmp.Or(n, new(0)) }
	options = agent.Options{
		Task: args.Task, URL: args.URL, Table: c.Table, Store: runs.Home(), Namespace: string(c.Settings.Namespace), Dir: c.Dir,
		Limits:  agent.Limits{Turns: given(args.Turns), Tokens: given(args.Tokens), Pages: given(args.Pages)},
		Trusted: args.Trusted, KeepLogin: args.HandoffLogin,
	}
	if options.Env, _, err = c.PassOn(nil); err != nil {
		return options, err
	}
	if options.Model, err = model.Load(); err != nil {
		return options, err
	}
	if options.Login, err = borrowLogin(ctx, c, args.Lend); err != nil {
		return options, err
	}
	if args.Task == "" {
		err = args.goOn(c, &options)
	}
	return options, err
}

// goOn sets the run that the options go on from.
func (args agentArgs) goOn(c *command.Call, options *agent.Options) (err error) {
	origin := agent.Origin{Replay: args.Step != nil}
	if args.Resume == "" {
		origin.Run, err = findRun(c, args.From)
	} else {
		origin.Run, err = openHandoff(c, c.Path(args.Resume), options)
		origin.Foreign = true
	}
	if err != nil {
		return err
	}
	run, err := options.Store.Read(origin.Run)
	if err == nil && run.Outcome == runs.Running {
		err = fmt.Errorf("run %s is still going", run.ID)
	}
	if err == nil {
		origin.Progress, err = agent.ProgressAt(run, *cmp.Or(args.Step, new(0)))
	}
	options.From = &origin
	return err
}

// ending is what --json prints.
type ending struct {
	ID      string          `json:"id"`
	Outcome runs.Outcome    `json:"outcome"`
	Answer  string          `json:"answer"`
	Data    json.RawMessage `json:"data"`
	Summary string          `json:"summary"`
	Problem string          `json:"problem,omitempty"`
	Plan    agent.Plan      `json:"plan"`
	Turns   int             `json:"turns"`
	Tokens  runs.Tokens     `json:"tokens"`
	Script  string          `json:"script"`
	Files   string          `json:"files"`
	Saved   string          `json:"saved,omitempty"`
	Handoff string          `json:"handoff,omitempty"`
}

// conclude writes the run's files, and tells how it went. The run is stored, so a file that fails loses nothing.
func (args agentArgs) conclude(c *command.Call, s *screen, state agent.State, login []byte) command.Result {
	e := ending{
		ID: state.ID, Outcome: state.Outcome, Data: state.Data.JSON(), Summary: state.Summary(), Problem: state.Problem,
		Plan: state.Plan, Turns: state.Turns, Tokens: state.Tokens, Script: state.Script(), Files: runs.Home().Workspace(state.ID),
	}
	s.showEnd(state, e.Files)
	result := command.Result{Data: &e, Silent: true, Status: agent.ExitStatus(state.Outcome)}
	finished := state.Outcome == runs.Passed || state.Outcome == runs.Unchecked
	switch {
	case state.Outcome == runs.HandedOff:
		path, err := writeHandoff(c, args.Handoff, state.ID, login)
		if err != nil {
			c.Warn("%v; `reel runs handoff %s -o FILE` tries again", err, state.ID)
			result.Status = 1
			break
		}
		e.Handoff = path
		s.say("To go on, in a terminal here or elsewhere: reel agent --resume " + quote.Word(path))
		if login != nil {
			s.say("That file holds the session's login. Keep it as you would a password.")
		}
	case finished && args.Save != "":
		if err := textfile.Write(c.Path(args.Save), []byte(e.Script), 0o755); err != nil {
			c.Warn("cannot save the script: %v; `reel runs script %s` prints it", err, state.ID)
			result.Status = 1
			break
		}
		e.Saved = c.Path(args.Save)
		s.say("To repeat it with no model: reel run " + quote.Word(args.Save))
	case finished:
		s.say("To keep it as a script: reel runs script " + state.ID + " > task.sh")
	}
	if !finished {
		if args.Save != "" {
			s.say("No script was saved, since the run did not finish.")
		}
		return result
	}
	if run, _ := runs.Home().Summarise(state.ID); run.Foreign {
		s.say("The script starts with lines from a handoff. Read them before you run it.")
	}
	if e.Answer, result.Text = state.Answer(), command.Printable(state.Answer()); args.Format != "" || len(state.Data.Rows) > 0 {
		result.Text = dataText(state.Data, args.Format)
	}
	result.Silent = result.Text == ""
	return result
}
