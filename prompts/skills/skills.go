// Package skills is the guide that teaches a coding assistant the command line.
package skills

import (
	"context"
	_ "embed"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"reel/browser/command"
	"reel/browser/home"
)

//go:embed guide.md
var guideTemplate string

// names are those of the one guide. The stub that agent-browser installs asks for core.
var names = []string{"core", "reel", "agent-browser"}

const summary = "How to drive a browser with Reel, and leave a script"

// Guide is the text of SKILL.md. Its lists of commands come from the table.
func Guide(table *command.Table) string {
	var families []string
	for _, family := range table.Families {
		var words []string
		for _, c := range family.Commands {
			if word := strings.Fields(c.Name)[0]; !c.Hidden && !slices.Contains(words, word) {
				words = append(words, word)
			}
		}
		families = append(families, "- "+family.Title+": "+strings.Join(words, ", "))
	}
	return strings.NewReplacer(
		"{{selectors}}", command.SelectorHelp, "{{common}}", table.Reference(), "{{families}}", strings.Join(families, "\n"),
	).Replace(guideTemplate)
}

type getArgs struct {
	Names []string `arg:"name,optional"`
	Full  bool     `flag:"--full" help:"Add the reference of all commands"`
	Refs  []string `flag:"--ref" value:"name" help:"With commands, only that reference"`
	All   bool     `flag:"--all"`
}

type pathArgs struct {
	Name string `arg:"name,optional" default:"core"`
}

// Commands are `skills` and those under it.
func Commands() []*command.Command {
	about := func(name, summary string) command.Spec {
		return command.Spec{Name: name, Summary: summary, Needs: command.Nothing}
	}
	return []*command.Command{
		command.Define(about("skills", "Print a short guide for coding assistants"),
			func(ctx context.Context, c *command.Call, _ command.None) (command.Result, error) {
				return get(ctx, c, getArgs{})
			}),
		command.Define(about("skills install", "Put the guide where this project's assistants find it, or in a skills folder"), install),
		command.Define(about("skills list", "List the guides; there is one, named core"),
			func(context.Context, *command.Call, command.None) (command.Result, error) {
				return command.Result{Text: "  core  " + summary, Data: []command.Fields{{"name": "core", "description": summary}}}, nil
			}),
		command.Define(about("skills get", "Print a guide by its name"), get),
		command.Define(about("skills path", "Print a folder that holds the guide"), path),
	}
}

func checkNames(given ...string) error {
	for _, name := range given {
		if !slices.Contains(names, strings.ToLower(name)) {
			return fmt.Errorf("there is no guide named %q; `reel skills get core` prints the only one", name)
		}
	}
	return nil
}

func get(_ context.Context, c *command.Call, args getArgs) (command.Result, error) {
	text := Guide(c.Table)
	_, reference, _ := strings.Cut(c.Table.Markdown(), "\n## ") // What comes before links to the manual's other pages.
	if args.Full {
		text += "\n## " + reference
	}
	for _, ref := range args.Refs {
		if strings.TrimSuffix(filepath.Base(ref), ".md") != "commands" {
			return command.Result{}, fmt.Errorf("there is no reference named %q; the only one is commands", ref)
		}
		text = "## " + reference
	}
	data := []command.Fields{{"name": "core", "description": summary, "content": text}}
	return command.Result{Text: strings.TrimSpace(text), Data: data}, checkNames(args.Names...)
}

func path(_ context.Context, c *command.Call, args pathArgs) (command.Result, error) {
	if err := checkNames(args.Name); err != nil {
		return command.Result{}, err
	}
	file := fileIn(home.Path("skills"))
	return command.Result{Text: filepath.Dir(file), Data: command.Fields{"name": "core", "path": filepath.Dir(file)}}, write(file, Guide(c.Table))
}
