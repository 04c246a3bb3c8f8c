// Eval scores the agent, with the model of the usual settings, on tasks whose pages it serves itself.
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"io"
	"os"
	"os/signal"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"syscall"
	"time"

	"reel/browser/chromium"
	"reel/browser/command"
	"reel/browser/home"
	"reel/browser/phrase"
	"reel/prompts/model"
)

func main() {
	var t trial
	flag.StringVar(&t.binary, "reel", "./reel", "the binary to score")
	flag.IntVar(&t.turns, "turns", 20, "the most requests to the model for each task")
	flag.DurationVar(&t.limit, "time", 5*time.Minute, "the most time for each task")
	only := flag.String("only", "", "a pattern for the names of the tasks to run")
	flag.Parse()
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	err := evaluate(ctx, t, *only)
	if stop(); err != nil {
		fmt.Fprintln(os.Stderr, "✗", err)
		os.Exit(1)
	}
}

func evaluate(ctx context.Context, t trial, only string) error {
	chosen, err := choose(only)
	if err != nil {
		return err
	}
	if t.turns < 1 || t.limit <= 0 {
		return errors.New("the limits of turns and time must be above 0")
	}
	m, err := model.Load()
	if err != nil {
		return err
	}
	if err := t.moveIn(); err != nil {
		return err
	}
	defer func() { _ = t.command(context.Background(), t.dir, "kill").Run() }()
	fmt.Printf("Model: %s, with a context of %d tokens. Each task has %d turns and %s.\n", m.Name, m.Context, t.turns, t.limit)
	fmt.Printf("To review a run: REEL_HOME=%s %s runs\n\n", filepath.Join(t.dir, "home"), t.binary)
	return t.scoreAll(ctx, chosen, os.Stdout)
}

func choose(only string) ([]task, error) {
	pattern, err := regexp.Compile(only)
	if err != nil {
		return nil, err
	}
	var names []string
	chosen := slices.DeleteFunc(tasks(), func(t task) bool {
		names = append(names, t.name)
		return !pattern.MatchString(t.name)
	})
	if len(chosen) == 0 {
		return nil, fmt.Errorf("no task matches %q; there are %s", only, strings.Join(names, ", "))
	}
	return chosen, nil
}

// moveIn gives the trial a home of its own, with the user's model and browser.
func (t *trial) moveIn() (err error) {
	browser, err := chromium.Find(os.Getenv("AGENT_BROWSER_EXECUTABLE_PATH"))
	if err != nil {
		return err
	}
	if t.binary, err = filepath.Abs(t.binary); err != nil {
		return err
	}
	if t.dir, err = os.MkdirTemp("", "reel-eval"); err != nil {
		return err
	}
	own := filepath.Join(t.dir, "home")
	t.env = append(os.Environ(), "REEL_HOME="+own, "AGENT_BROWSER_EXECUTABLE_PATH="+browser)
	return errors.Join(os.Mkdir(own, 0o700), os.Symlink(home.Path("config.json"), filepath.Join(own, "config.json")))
}

const columns = "%-14s %-7s %-10s %5v %8v %7s  %-7s %s"

// scoreAll prints each result as it comes. When it is interrupted, it sums up those so far.
func (t trial) scoreAll(ctx context.Context, tasks []task, out io.Writer) error {
	row := func(cells ...any) { _, _ = fmt.Fprintln(out, strings.TrimSpace(fmt.Sprintf(columns, cells...))) }
	word := map[bool]string{true: "yes", false: "no"}
	row("task", "success", "outcome", "turns", "tokens", "time", "replays", "")
	var sum score
	var done, successes, scripts, replays, falsePasses int
	for _, task := range tasks {
		s, err := t.score(ctx, task)
		if ctx.Err() != nil {
			break
		} else if err != nil {
			return fmt.Errorf("%s: %w", task.name, err)
		}
		done, sum.turns, sum.tokens, sum.took = done+1, sum.turns+s.turns, sum.tokens+s.tokens, sum.took+s.took
		sum.estimated = sum.estimated || s.estimated
		if s.success {
			successes++
		} else if s.outcome == "passed" {
			falsePasses++
		}
		replayed := "-"
		if s.hasScript {
			if scripts, replayed = scripts+1, word[s.replays]; s.replays {
				replays++
			}
		}
		note := fmt.Sprintf("%.160s", command.Printable(phrase.OneLine(s.note)))
		row(task.name, word[s.success], s.outcome, s.turns, s.tokens, seconds(s.took), replayed, note)
	}
	row("all", fmt.Sprint(successes, "/", done), "", sum.turns, sum.tokens, seconds(sum.took), fmt.Sprint(replays, "/", scripts), "")
	_, _ = fmt.Fprintf(out, "\nRuns that ended as passed although the task was not done: %d\n", falsePasses)
	if sum.estimated {
		_, _ = fmt.Fprintln(out, "The endpoint did not count all tokens, so some are estimates.")
	}
	return ctx.Err()
}

func seconds(d time.Duration) string { return fmt.Sprintf("%.1f s", d.Seconds()) }
