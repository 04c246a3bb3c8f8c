package shell

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"reel/browser/environ"
	"reel/browser/home"
	"reel/browser/temp"
)

// workspace is what the shells of one terminal share: a private folder, the environment and the time limit.
type workspace struct {
	dir   string
	env   []string
	limit time.Duration

	temp     *temp.Dir
	watchdog *watchdog
}

func newWorkspace(binary string, extraEnv []string) (*workspace, error) {
	env := slices.Concat(os.Environ(), extraEnv)
	limit, err := parseLimit(environ.Get(env, "AGENT_BROWSER_TIMEOUT"))
	if err != nil {
		return nil, err
	}
	if binary == "" {
		if binary, err = os.Executable(); err != nil {
			return nil, err
		}
	}
	dir, err := temp.New(os.TempDir())
	if err != nil {
		return nil, err
	}
	bin := filepath.Join(dir.Path, "bin")
	err = errors.Join(os.Mkdir(bin, 0o700),
		os.Symlink(binary, filepath.Join(bin, "reel")), os.Symlink(binary, filepath.Join(bin, "agent-browser")))
	var dog *watchdog
	if err == nil {
		dog, err = startWatchdog(binary)
	}
	if err != nil {
		_ = dir.Remove()
		return nil, err
	}
	// A relative REEL_HOME would mean another place in every script's folder.
	env = slices.Concat(os.Environ(), []string{"REEL_HOME=" + home.Dir()}, extraEnv, []string{
		"PATH=" + bin + string(os.PathListSeparator) + environ.Get(env, "PATH"),
		"LANG=" + cmp.Or(environ.Get(env, "LANG"), utf8Locale),
		"TERM=xterm-256color", "BASH_SILENCE_DEPRECATION_WARNING=1",
	})
	return &workspace{dir: dir.Path, env: env, limit: limit, temp: dir, watchdog: dog}, nil
}

func (w *workspace) close() error {
	w.watchdog.stop()
	return w.temp.Remove()
}

func (w *workspace) path(name string) string { return filepath.Join(w.dir, name) }

func (w *workspace) write(name, text string) error {
	return os.WriteFile(w.path(name), []byte(text), 0o600)
}

func parseLimit(setting string) (time.Duration, error) {
	const longest = 1e9 // seconds; a Duration holds little more
	seconds, err := strconv.ParseFloat(cmp.Or(strings.TrimSpace(setting), "60"), 64)
	if err == nil && seconds > 0 {
		return time.Duration(min(seconds, longest) * float64(time.Second)), nil
	}
	return 0, fmt.Errorf("AGENT_BROWSER_TIMEOUT is %q, but must be a number of seconds above 0", setting)
}
