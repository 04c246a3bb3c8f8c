package chromium

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"

	"reel/browser/home"
)

// ErrNotFound means that no browser is installed.
var ErrNotFound = errors.New("no Chrome, Chromium, Edge or Brave found; run `reel install`, " +
	"or set AGENT_BROWSER_EXECUTABLE_PATH")

// Find returns the absolute path of the browser to launch. A configured path or name is the only
// one tried, so that a mistake in it never means running another browser.
func Find(configured string) (string, error) {
	return find(configured, candidates(runtime.GOOS))
}

func find(configured string, candidates []string) (string, error) {
	if configured != "" {
		path, err := exec.LookPath(configured)
		if err != nil {
			return "", fmt.Errorf("the configured browser %s cannot be run: %w; correct or unset "+
				"AGENT_BROWSER_EXECUTABLE_PATH or --executable-path", configured, errors.Unwrap(err))
		}
		return filepath.Abs(path)
	}
	for _, candidate := range candidates {
		if path, err := exec.LookPath(candidate); err == nil && !isSnap(path) {
			return path, nil
		}
	}
	return "", ErrNotFound
}

// candidates lists names and paths, best first.
func candidates(goos string) []string {
	var all []string
	if goos == "darwin" {
		for _, app := range []string{"Google Chrome", "Chromium", "Microsoft Edge", "Brave Browser"} {
			inside := filepath.Join("/Applications", macProgram(app))
			all = append(all, inside, filepath.Join(os.Getenv("HOME"), inside))
		}
	} else {
		all = []string{
			"google-chrome", "google-chrome-stable", "/opt/google/chrome/chrome",
			"chromium", "chromium-browser",
			"microsoft-edge", "microsoft-edge-stable", "/opt/microsoft/msedge/msedge",
			"brave-browser", "brave", "/opt/brave.com/brave/brave",
		}
	}
	return append(all, filepath.Join(downloadDir(), downloadedProgram(goos)))
}

func macProgram(app string) string { return app + ".app/Contents/MacOS/" + app }

// downloadDir is where Install unpacks Chrome for Testing.
func downloadDir() string { return home.Path("chrome") }

func downloadedProgram(goos string) string {
	if goos == "darwin" {
		return macProgram("Google Chrome for Testing")
	}
	return "chrome"
}

// isSnap recognises a snap and Ubuntu's stub that calls one. A snap may not use a profile in a
// hidden folder such as ~/.reel, and the stub is there even when the snap is not.
func isSnap(path string) bool {
	const largestStub = 16 << 10
	target, err := filepath.EvalSymlinks(path)
	if err != nil || filepath.Base(target) == "snap" {
		return err == nil
	}
	if info, err := os.Stat(target); err != nil || info.Size() > largestStub {
		return false
	}
	script, _ := os.ReadFile(target)
	return bytes.Contains(script, []byte("/snap/bin/"))
}
