package main

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"syscall"
	"time"

	"reel/scripts/runs"
)

// trial runs tasks with the real binary, as a user with no terminal would.
type trial struct {
	binary, dir string
	env         []string
	turns       int
	limit       time.Duration
}

type score struct {
	success, hasScript, replays bool
	outcome                     runs.Outcome
	turns, tokens               int
	estimated                   bool
	took                        time.Duration
	note                        string
}

// result is what `reel agent --json` printed.
type result struct {
	Outcome                       runs.Outcome
	Answer, Problem, Files, Saved string
	Data                          []map[string]any
	Turns                         int
	Tokens                        runs.Tokens
}

// tidyingTime is how long a run has to end once it is told to.
const tidyingTime = 30 * time.Second

func (t trial) command(ctx context.Context, dir string, args ...string) *exec.Cmd {
	cmd := exec.CommandContext(ctx, t.binary, args...)
	cmd.Dir, cmd.Env, cmd.WaitDelay = dir, append(slices.Clone(t.env), "SHOP_PASSWORD="+password), tidyingTime
	cmd.Cancel = func() error { return cmd.Process.Signal(syscall.SIGTERM) }
	return cmd
}

// score fails only if the agent could not be run at all.
func (t trial) score(ctx context.Context, task task) (score, error) {
	dir, err := os.MkdirTemp(t.dir, task.name+"-")
	if err != nil {
		return score{}, err
	}
	site := serve(task)
	defer site.Close()
	limited, cancel := context.WithTimeout(ctx, t.limit)
	defer cancel()
	began := time.Now()
	r, err := t.carryOut(limited, dir, task.text, site.URL)
	if err != nil {
		return score{}, err
	}
	s := score{outcome: r.Outcome, turns: r.Turns, tokens: r.Tokens.In + r.Tokens.Out, estimated: r.Tokens.Estimated, took: time.Since(began)}
	if r.Outcome == runs.Stopped {
		s.outcome, s.note = runs.TimedOut, "it ran out of time"
		return s, nil
	}
	if wrong := task.judge(evidence{r, site.take()}); wrong != nil {
		s.note = wrong.Error() + ". " + r.Problem
		return s, nil
	}
	if s.success, s.hasScript = true, r.Saved != ""; !s.hasScript {
		return s, nil
	}
	// The script meets the site as the agent found it, and the same judge.
	output, err := t.command(ctx, dir, "run", r.Saved, "--download-path", dir).CombinedOutput()
	if r.Files = dir; err != nil {
		s.note = "the script failed: " + string(output)
	} else if wrong := task.judge(evidence{r, site.take()}); wrong != nil {
		s.note = "after the script, " + wrong.Error()
	}
	s.replays = s.note == ""
	return s, nil
}

func (t trial) carryOut(ctx context.Context, dir, text, url string) (result, error) {
	log, err := os.Create(filepath.Join(dir, "agent.log"))
	if err != nil {
		return result{}, err
	}
	defer log.Close()
	cmd := t.command(ctx, dir, "agent", text, "--url", url, "--yes", "--json", "--max-turns", strconv.Itoa(t.turns), "--save", "task.sh")
	cmd.Stderr = log
	output, err := cmd.Output()
	var printed struct {
		Data  result
		Error string
	}
	if json.Unmarshal(output, &printed) != nil || printed.Data.Outcome == "" {
		if ctx.Err() != nil {
			return result{Outcome: runs.Stopped}, nil
		}
		return result{}, fmt.Errorf("reel agent gave no result: %s; see %s", cmp.Or(printed.Error, fmt.Sprint(err)), log.Name())
	}
	return printed.Data, nil
}
