package agent

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"time"

	"reel/browser/fence"
	"reel/browser/temp"
	"reel/scripts/quote"
	"reel/scripts/shell"
)

const (
	shellTime  = 5 * time.Minute
	serverTime = time.Minute // to start listening
)

// shells are the dev servers that run until the run ends.
type shells struct {
	stops   []context.CancelFunc
	running sync.WaitGroup
}

func (s *shells) close() {
	for _, stop := range s.stops {
		stop()
	}
	s.running.Wait()
}

// withVariables has bash put in the values, so that they stay text.
func withVariables(command string, names []string) string {
	for _, name := range names {
		command = strings.ReplaceAll(command, placeholder(name), "${"+name+"}")
	}
	return command
}

// allowShell gives a line its final form, and has the user read that.
func (r *run) allowShell(ctx context.Context, line *Line, question string) error {
	command := &line.Words[len(line.Words)-1]
	r.attempt.passed = ""
	line.Dir, *command = cmp.Or(line.Dir, r.options.Dir), withVariables(*command, r.variables.names())
	return r.consent(ctx, Shell, fmt.Sprintf("The agent wants to run, in %s:\n%s", line.Dir, *command), question)
}

// bash runs the command of a line, and all that it starts ends with it.
func (r *run) bash(ctx context.Context, line Line) (string, error) {
	env := append(slices.Clone(r.options.Env), "AGENT_BROWSER_TIMEOUT=1e9")
	for name, value := range r.variables.all() {
		env = append(env, name+"="+value)
	}
	shells, err := shell.OpenUnattended(env)
	if err != nil {
		return "", err
	}
	defer shells.Close()
	dir, err := temp.New(os.TempDir())
	if err != nil {
		return "", err
	}
	defer func() { _ = dir.Remove() }()
	script := shell.Script{Path: filepath.Join(dir.Path, "shell.sh")}
	if err := os.WriteFile(script.Path, []byte(shellLine(line, quote.Word)+"\n"), 0o600); err != nil {
		return "", err
	}
	result, err := shells.RunScript(ctx, script)
	if err == nil && result.Outcome != shell.Passed {
		err = fmt.Errorf("it %s\n%s", result, result.Tail)
	}
	return result.Tail, err
}

func (r *run) runShell(ctx context.Context, line *Line) (string, error) {
	if err := r.allowShell(ctx, line, "May it run this shell command?"); err != nil {
		return "", err
	}
	ctx, cancel := context.WithTimeout(ctx, shellTime)
	defer cancel()
	return r.bash(ctx, *line)
}

func (r *run) serve(ctx context.Context, line *Line) (string, error) {
	host, port, _ := fence.HostAndPort(r.variables.expand(line.Words[1]))
	if host != "localhost" && !net.ParseIP(host).IsLoopback() {
		return "", errors.New("serve takes the address of a server on this machine, such as http://localhost:3000")
	}
	line.Words[1] = "http://" + net.JoinHostPort(host, port)
	isListening := func() bool {
		conn, err := net.DialTimeout("tcp", net.JoinHostPort(host, port), time.Second)
		return err == nil && conn.Close() == nil
	}
	if err := r.allowShell(ctx, line, "May it start this server, until the run ends?"); err != nil {
		return "", err
	}
	if isListening() {
		return "", errors.New("a server is listening there already; open it")
	}
	life, stop := context.WithCancel(ctx)
	ended, started := make(chan error, 1), *line
	r.shells.stops = append(r.shells.stops, stop)
	r.shells.running.Go(func() {
		output, err := r.bash(life, started)
		ended <- cmp.Or(err, errors.New("it ended\n"+output))
	})
	defer time.AfterFunc(serverTime, stop).Stop()
	for !isListening() {
		select {
		case err := <-ended:
			return "", fmt.Errorf("nothing came to listen on port %s: %w", port, err)
		case <-time.After(100 * time.Millisecond):
		}
	}
	return "It is listening.", nil
}

func shellLine(line Line, _ func(string) string) string {
	return fmt.Sprintf("(cd %s && exec bash -c %s)", quote.Word(cmp.Or(line.Dir, ".")), quote.Word(line.Words[len(line.Words)-1]))
}

// serveLines give the server a process group, so that its children end with it.
func serveLines(line Line, _ func(string) string) string {
	host, port, _ := fence.HostAndPort(line.Words[1])
	return "set -m; " + shellLine(line, nil) + " </dev/null & set +m\n" +
		`trap 'for job in $(jobs -p); do kill -- "-$job"; done' EXIT` + "\n" +
		fmt.Sprintf("for _ in {1..300}; do (: <%s) 2>/dev/null && break; sleep 0.2; done", quote.Word("/dev/tcp/"+host+"/"+port))
}
