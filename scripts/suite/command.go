package suite

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"reel/browser/command"
	"reel/browser/home"
	"reel/browser/live"
	"reel/browser/wire"
)

const profileVariable = "AGENT_BROWSER_PROFILE"

type runArgs struct {
	Paths           []string `arg:"file|folder,optional"`
	Jobs            *int     `flag:"-j,--jobs" value:"n" help:"How many scripts run at once; by default one for each core, up to 4"`
	Retries         int      `flag:"--retries" value:"n" help:"Run a script that fails again, up to n times; a pass is then flaky"`
	Limit           *limit   `flag:"--timeout" value:"seconds" help:"Time limit for each attempt, such as 90 or 5m; 60 seconds by default"`
	EnvFiles        []string `flag:"--env-file" value:"file" help:"Give the scripts the variables in this file; may be repeated"`
	JUnit           string   `flag:"--junit" value:"file" help:"Write a JUnit XML report"`
	Shard           shard    `flag:"--shard" value:"I/N" default:"1/1" help:"Run only part I of N, for a CI matrix"`
	UpdateBaselines bool     `flag:"--update-baselines" help:"Have expect screenshot renew its baselines"`
	LastPicture     bool     `flag:"--last-picture" help:"Wait for a last picture of even a script that passes within a second"`
}

// Service is a server that the program has for scripts. It runs if one of them mentions its variable, and that is not set.
type Service struct {
	Variable string
	Start    func() (address string, stop func() error, err error)
}

// Command is `reel run`.
func Command(service Service) *command.Command {
	return command.Define(command.Spec{
		Name: "run", Summary: "Run scripts as tests, each in fresh sessions", Needs: command.Nothing,
		Details: "With no argument it runs the scripts folder of REEL_HOME. Options such as --state, --profile and --headed reach " +
			"every script. The exit status is 0 only if all passed.",
	}, func(ctx context.Context, c *command.Call, args runArgs) (command.Result, error) {
		options, err := args.options(c)
		if err != nil {
			return command.Result{}, err
		}
		scripts, err := args.scripts(c)
		if err != nil {
			return command.Result{}, err
		}
		stop, err := service.serve(c, scripts, &options)
		if err != nil {
			return command.Result{}, err
		}
		defer func() { _ = stop() }()
		report, err := runAndReport(ctx, c, scripts, options, c.Path(args.JUnit))
		return resultOf(report), err
	})
}

func (args runArgs) scripts(c *command.Call) ([]Script, error) {
	base, paths := c.Dir, []string{}
	for _, path := range args.Paths {
		if path == "" {
			return nil, errors.New("no scripts found: an argument is empty")
		}
		paths = append(paths, c.Path(path))
	}
	if len(paths) == 0 {
		base = home.Path("scripts")
		paths = []string{base}
	}
	all, err := find(base, paths)
	part := args.Shard.take(all)
	if err == nil && len(part) == 0 {
		c.Warn("shard %d/%d is empty: there are more shards than scripts", args.Shard.index, args.Shard.count)
	}
	return part, err
}

func (args runArgs) options(c *command.Call) (Options, error) {
	if c.HasFlag("--timeout") {
		return Options{}, errors.New("put --timeout after `run`, where it is each script's limit in seconds; " +
			"AGENT_BROWSER_DEFAULT_TIMEOUT sets how long commands wait")
	}
	var fromFiles []string
	for _, file := range args.EnvFiles {
		env, err := readEnvFile(c.Path(file))
		if err != nil {
			return Options{}, err
		}
		fromFiles = append(fromFiles, env...)
	}
	env, settings, err := c.PassOn(fromFiles)
	options := Options{Namespace: string(settings.Namespace), Env: env, Retries: args.Retries}
	if args.Limit != nil {
		options.Env = append(options.Env, fmt.Sprint("AGENT_BROWSER_TIMEOUT=", time.Duration(*args.Limit).Seconds()))
	}
	if args.UpdateBaselines {
		options.Env = append(options.Env, "REEL_UPDATE_BASELINES=1")
	}
	if args.LastPicture {
		options.Env = append(options.Env, live.LastPictureVariable+"=1")
	}
	if args.Jobs != nil {
		if options.Jobs = *args.Jobs; options.Jobs == 0 {
			return options, errors.New("--jobs must be at least 1")
		}
	}
	if settings.Profile != "" || settings.Endpoint != "" || settings.AutoConnect {
		if options.Jobs > 1 {
			c.Warn("the scripts ran one at a time, since they share one profile or attached browser")
		}
		options.Jobs = 1
	}
	return options, err
}

func (s Service) serve(c *command.Call, scripts []Script, options *Options) (stop func() error, err error) {
	given := c.Getenv(s.Variable) != "" || slices.ContainsFunc(options.Env, func(pair string) bool { return strings.HasPrefix(pair, s.Variable+"=") })
	if given || !slices.ContainsFunc(scripts, func(script Script) bool { return script.mentions(s.Variable) }) {
		return func() error { return nil }, nil
	}
	address, stop, err := s.Start()
	options.Env = append(options.Env, s.Variable+"="+address)
	return stop, err
}

func runAndReport(ctx context.Context, c *command.Call, scripts []Script, options Options, junitPath string) (Report, error) {
	progress := &printer{out: c.Streams.Out, total: len(scripts), terminal: c.Getenv(wire.TerminalVariable) != ""}
	if c.Settings.JSON {
		progress.out, progress.terminal = c.Streams.Err, false
	}
	options.Progress = progress.tell
	if junitPath == "" {
		return Run(ctx, scripts, options)
	}
	// Opening it first shows a bad path before the long part, and an older report cannot pass for this one.
	_ = os.MkdirAll(filepath.Dir(junitPath), 0o755)
	file, err := os.Create(junitPath)
	if err != nil {
		return Report{}, fmt.Errorf("cannot write the JUnit report: %w", err)
	}
	report, err := Run(ctx, scripts, options)
	return report, errors.Join(err, writeJUnit(file, report), file.Close())
}

func resultOf(report Report) command.Result {
	data := command.Fields{"scripts": append([]Result{}, report.Scripts...), "total": len(report.Scripts), "ms": report.Millis}
	for _, status := range endings {
		data[string(status)] = report.Count(status)
	}
	lines := []string{"", report.String()}
	for _, script := range report.Scripts {
		if script.Status == Failed || script.Status == Flaky {
			lines = append(lines, fmt.Sprintf("  %s: %s", script.Status, script.Name))
		}
	}
	return command.Result{Text: command.Printable(strings.Join(lines, "\n")), Data: data, Failed: !report.Passed()}
}

// limit is a length of time, in seconds unless it has a unit.
type limit time.Duration

// UnmarshalText reads a limit such as 90, 1.5 or 5m.
func (l *limit) UnmarshalText(text []byte) error {
	spelled := string(text)
	if _, err := strconv.ParseFloat(spelled, 64); err == nil {
		spelled += "s"
	}
	duration, err := time.ParseDuration(spelled)
	if *l = limit(duration); err != nil || duration <= 0 {
		return fmt.Errorf("must be a time above 0, such as 90 (seconds) or 5m, not %q", text)
	}
	return nil
}
