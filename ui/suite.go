package ui

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"

	"github.com/gofiber/fiber/v2"

	"reel/scripts/suite"
)

// suiteState is the current or the last Run all, as every page shows it.
type suiteState struct {
	State   string `json:"state"` // empty, running, passed, failed or stopped
	Summary string `json:"summary"`
}

// suiteRunner lets one Run all happen at a time. It belongs to the server, so it outlasts the page that began it.
type suiteRunner struct {
	solo
	state latest[suiteState]
}

// suiteScripts are those in the sidebar, but for helpers.
func (w *workbench) suiteScripts() (scripts []suite.Script, err error) {
	entries, err := w.library.List()
	for _, entry := range entries {
		if !suite.IsHelper(entry.Name) {
			scripts = append(scripts, suite.Script{Name: entry.Name, Path: filepath.Join(w.library.Dir(), entry.Name)})
		}
	}
	if err == nil && len(scripts) == 0 {
		err = errors.New("there are no scripts to run")
	}
	return scripts, err
}

// suiteVariables lists what any of the scripts requires and lacks.
func (w *workbench) suiteVariables(c *fiber.Ctx) error {
	scripts, err := w.suiteScripts()
	var names []string
	for _, entry := range scripts {
		script, _ := w.library.Read(entry.Name) // Its run tells what is wrong with it.
		names = append(names, w.terminal.Missing("", script.Text)...)
	}
	slices.Sort(names)
	return reply(c, variablesNamed(slices.Compact(names)), err)
}

// runAll answers when the suite has ended.
func (w *workbench) runAll(c *fiber.Ctx, request struct{ Variables map[string]string }) error {
	scripts, err := w.suiteScripts()
	if err != nil {
		return err
	}
	env, err := w.environmentOf(request.Variables)
	if err != nil {
		return err
	}
	options := suite.Options{Namespace: w.engine.namespace, Env: append(env, w.shop.Env())}
	return reply(c, nil, w.suite.run(c.UserContext(), scripts, options))
}

func (w *workbench) stopAll(c *fiber.Ctx) error {
	w.suite.stop()
	return c.JSON(nil)
}

func (w *workbench) sendSuite(ctx context.Context, page *socket) {
	for ctx.Err() == nil {
		state, changed := w.suite.state.get()
		page.send(deskUpdate{Suite: &state}, nil)
		select {
		case <-changed:
		case <-ctx.Done():
		}
	}
}

func (r *suiteRunner) run(ctx context.Context, scripts []suite.Script, options suite.Options) error {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	var done int
	show := func() { r.state.set(suiteState{"running", fmt.Sprintf("%d of %d done", done, len(scripts))}) }
	if !r.begin(cancel, show) {
		return errors.New("all scripts are being run already")
	}
	options.Progress = func(result suite.Result) {
		if result.Status != suite.Running {
			done++
		}
		show()
	}
	report, err := suite.Run(ctx, scripts, options)
	state := suiteState{"failed", report.String()}
	if report.Passed() {
		state.State = "passed"
	} else if ctx.Err() != nil {
		state.State = "stopped"
	}
	r.end(func() { r.state.set(state) })
	return errors.Join(err, notStarted(report))
}

// notStarted explains the scripts that left no run to look at.
func notStarted(report suite.Report) (problem error) {
	for _, script := range report.Scripts {
		for _, attempt := range script.Attempts {
			if attempt.Run == "" && attempt.Failure != nil {
				problem = errors.Join(problem, errors.New(attempt.Failure.Message))
			}
		}
	}
	return problem
}
