package main

import (
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"time"

	"reel/browser/testkit"
)

// tool is one of the two programs, with a home of its own.
type tool struct {
	binary, home string
	env          []string
	spent        time.Duration // in the calls of timed since it was last reset
}

func newTool(binary, browser, dir string) *tool {
	t := &tool{binary: must(filepath.Abs(binary)), home: must(os.MkdirTemp(dir, "home"))}
	// agent-browser's dashboard asks other hosts for icons.
	flags := append([]string{"--host-resolver-rules=MAP * ~NOTFOUND,EXCLUDE localhost,EXCLUDE 127.0.0.1"}, testkit.QuietFlags...)
	if os.Geteuid() == 0 {
		flags = append(flags, "--no-sandbox")
	}
	t.env = []string{
		"HOME=" + t.home, "PATH=" + os.Getenv("PATH"), "AGENT_BROWSER_NO_VERSION_CHECK=1",
		"AGENT_BROWSER_EXECUTABLE_PATH=" + browser, "AGENT_BROWSER_ARGS=" + strings.Join(flags, "\n"),
	}
	return t
}

func (t *tool) command(args ...string) *exec.Cmd {
	cmd := exec.Command(t.binary, args...)
	cmd.Env, cmd.Dir = t.env, t.home
	return cmd
}

// runToFile runs a program to its end. Output goes to a file in dir, since a daemon that it starts could hold a pipe open.
func runToFile(cmd *exec.Cmd, dir string) (output string, took time.Duration, err error) {
	file := must(os.CreateTemp(dir, "output"))
	defer os.Remove(file.Name())
	defer file.Close()
	cmd.Stdout, cmd.Stderr = file, file
	start := time.Now()
	err = cmd.Run()
	took = time.Since(start)
	return strings.TrimSpace(string(must(io.ReadAll(io.NewSectionReader(file, 0, 1<<40))))), took, err
}

func (t *tool) call(args ...string) (output string, took time.Duration) {
	output, took, err := runToFile(t.command(args...), t.home)
	if err != nil {
		check(fmt.Errorf("%s %q: %w\n%s", filepath.Base(t.binary), args, err, output))
	}
	return output, took
}

// do is a call that prepares or checks, and does not count.
func (t *tool) do(args ...string) string {
	output, _ := t.call(args...)
	return output
}

// timed is a call that counts.
func (t *tool) timed(args ...string) string {
	output, took := t.call(args...)
	t.spent += took
	return output
}

func (t *tool) expect(output, part string) {
	if !strings.Contains(output, part) {
		check(fmt.Errorf("%s printed %.300q, which lacks %q", filepath.Base(t.binary), output, part))
	}
}

// closeAll returns once the tool's processes have gone, so that they take nothing from the next measurement.
func (t *tool) closeAll() {
	_ = t.command("close", "--all").Run()
	for deadline := time.Now().Add(5 * time.Second); len(t.processes()) > 0 && time.Now().Before(deadline); {
		time.Sleep(20 * time.Millisecond)
	}
}
