// Reel is a browser workbench, and a command line that drives browsers.
package main

//go:generate sh -c "go run . manual > docs/commands.md"

import (
	"context"
	"os"
	"slices"
	"strings"

	"reel/browser/cli"
	"reel/browser/command"
	"reel/browser/commands"
	"reel/browser/doctor"
	"reel/prompts/agentcli"
	"reel/prompts/mcp"
	"reel/prompts/model"
	"reel/prompts/skills"
	"reel/prompts/writer"
	"reel/scripts/lint"
	"reel/scripts/recorder"
	"reel/scripts/report"
	"reel/scripts/shell"
	"reel/scripts/suite"
	"reel/ui"
	"reel/ui/demo"
)

func main() {
	os.Exit(cli.Main(table()))
}

func table() *command.Table {
	serve := command.Define(command.Spec{Name: "serve", Summary: "Open the workbench; `reel` alone does the same", Needs: command.Nothing}, serve)
	run := suite.Command(suite.Service{Variable: demo.Variable, Start: startShop})
	t := commands.Table(command.Family{Title: "Runs", Commands: slices.Concat([]*command.Command{run, agentcli.Command()}, report.Commands(), agentcli.RunCommands())},
		command.Family{Title: "Coding assistants", Commands: append(append(mcp.Commands(), skills.Commands()...), recorder.Command())},
		command.Family{Title: "Reel itself", Commands: append([]*command.Command{serve, shell.CleanUpCommand(), lint.Command(), writer.Command()}, cli.Commands(doctor.Check{Category: "model", Run: model.Check})...)})
	t.Default = serve.Name
	return t
}

// startShop lets the example scripts run with no workbench.
func startShop() (address string, stop func() error, err error) {
	shop, err := demo.Start()
	if err != nil {
		return "", nil, err
	}
	return shop.URL, shop.Close, nil
}

type serveArgs struct {
	Port    *int   `flag:"--port" value:"n" help:"The port to listen on; 0 takes any free one"`
	NoOpen  bool   `flag:"--no-open" help:"Only print the address"`
	Scripts string `flag:"--scripts" value:"folder" help:"Edit the scripts in this folder"`
}

func serve(ctx context.Context, c *command.Call, args serveArgs) (command.Result, error) {
	options := ui.Options{
		Port: -1, NoOpen: args.NoOpen, ScriptsDir: c.Path(args.Scripts),
		Namespace: string(c.Settings.Namespace), Table: c.Table, Stdout: c.Streams.Out,
	}
	for _, entry := range c.GuardVariables() { // for all that the workbench starts
		name, value, _ := strings.Cut(entry, "=")
		_ = os.Setenv(name, value)
	}
	if args.Port != nil {
		options.Port = *args.Port
	}
	return command.Result{Silent: true}, ui.Serve(ctx, options)
}
