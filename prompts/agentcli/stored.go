package agentcli

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"

	"reel/browser/command"
	"reel/browser/textfile"
	"reel/prompts/agent"
	"reel/prompts/handoff"
	"reel/scripts/report"
	"reel/scripts/runs"
)

type runArgs struct {
	Run string `arg:"run,optional"`
}

type dataArgs struct {
	runArgs
	Format string `flag:"--format" oneof:"json|csv" help:"JSON by default"`
}

type handoffArgs struct {
	runArgs
	Output string `flag:"--output,-o" value:"file" help:"Where it goes, in place of RUN.handoff.zip"`
}

type openArgs struct {
	File string `arg:"file"`
}

// RunCommands are those under `reel runs` that only the agent's runs have.
func RunCommands() []*command.Command {
	spec := func(name, summary string) command.Spec {
		return command.Spec{Name: name, Summary: summary, Needs: command.Nothing, Details: "A run is an id or a unique part of one. With none, it is the agent's latest."}
	}
	return []*command.Command{
		command.Define(spec("runs script", "Print a script that repeats an agent's run with no model"), printScript),
		command.Define(spec("runs data", "Print the data that an agent's run extracted"), printData),
		command.Define(spec("runs handoff", "Write an agent's run as one file that another Reel goes on from"), handOn),
		command.Define(command.Spec{Name: "runs import", Summary: "Add a handoff's runs, to review them; nothing acts", Needs: command.Nothing}, importRuns),
	}
}

func findRun(c *command.Call, word string) (string, error) {
	all, err := runs.Home().List()
	if err != nil {
		return "", err
	}
	if !slices.ContainsFunc(all, func(run runs.Summary) bool { return run.Task != "" }) {
		return "", errors.New("the agent has no runs yet; `reel agent` makes one")
	}
	return report.Find(slices.DeleteFunc(all, func(run runs.Summary) bool { return word == "" && run.Task == "" }), word, c.Path(word))
}

func (args runArgs) load(c *command.Call) (id string, progress agent.Progress, err error) {
	if id, err = findRun(c, args.Run); err != nil {
		return id, progress, err
	}
	run, err := runs.Home().Read(id)
	if err == nil {
		progress, err = agent.ProgressAt(run, 0)
	}
	if err == nil && run.Outcome != runs.Passed && run.Outcome != runs.Unchecked {
		c.Warn("this is only as far as the run came; its outcome is %s", run.Outcome)
	}
	if err == nil && run.Foreign {
		c.Warn("this comes from a handoff; read it before you use it")
	}
	return id, progress, err
}

func printScript(_ context.Context, c *command.Call, args runArgs) (command.Result, error) {
	id, progress, err := args.load(c)
	return command.Result{Text: strings.TrimSuffix(progress.Script(), "\n"), Data: command.Fields{"id": id, "script": progress.Script()}}, err
}

func printData(_ context.Context, c *command.Call, args dataArgs) (command.Result, error) {
	id, progress, err := args.load(c)
	return command.Result{Text: dataText(progress.Data, args.Format), Data: command.Fields{"id": id, "data": json.RawMessage(progress.Data.JSON())}}, err
}

func dataText(table agent.Table, format string) string {
	text := table.JSON()
	if format == "csv" {
		text = table.CSV()
	}
	return strings.TrimSuffix(string(text), "\n")
}

func handOn(_ context.Context, c *command.Call, args handoffArgs) (command.Result, error) {
	id, err := findRun(c, args.Run)
	if err != nil {
		return command.Result{}, err
	}
	path, err := writeHandoff(c, args.Output, id, nil)
	return command.Result{Text: "✓ Wrote " + path, Data: command.Fields{"id": id, "path": path}}, err
}

// writeHandoff makes the file private even with no login, since its pictures may show an account.
func writeHandoff(c *command.Call, name, id string, login []byte) (path string, err error) {
	path = c.Path(cmp.Or(name, id+handoff.Ending))
	var packed bytes.Buffer
	if err = handoff.Write(&packed, runs.Home(), id, login); err == nil {
		err = textfile.Write(path, packed.Bytes(), 0o600)
	}
	if err != nil {
		return "", fmt.Errorf("cannot write the handoff: %w", err)
	}
	return path, nil
}

func readHandoff(path string) (handoff.Bundle, error) {
	info, err := os.Stat(path)
	if err != nil || !info.Mode().IsRegular() {
		return handoff.Bundle{}, fmt.Errorf("there is no handoff file at %s", path)
	}
	file, err := os.Open(path)
	if err != nil {
		return handoff.Bundle{}, err
	}
	defer file.Close()
	return handoff.Open(file, info.Size(), runs.Home())
}

// openHandoff gives the options the handoff's login, unless the user lends one.
func openHandoff(c *command.Call, path string, options *agent.Options) (id string, err error) {
	bundle, err := readHandoff(path)
	if err != nil {
		return "", err
	}
	s := screen{out: c.Streams.Err}
	s.say("Handed to you: " + bundle.Summary)
	if options.Login == nil && bundle.Login != nil {
		options.Login = bundle.Login
		s.say("The session starts with the login in the handoff.")
	}
	return bundle.Origin.Run, nil
}

func importRuns(_ context.Context, c *command.Call, args openArgs) (command.Result, error) {
	bundle, err := readHandoff(c.Path(args.File))
	text := fmt.Sprintf("✓ It is run %s\n%s", bundle.Origin.Run, bundle.Summary)
	return command.Result{Text: command.Printable(text), Data: command.Fields{"id": bundle.Origin.Run, "summary": bundle.Summary}}, err
}
