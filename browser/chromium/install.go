package chromium

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
)

const releasesURL = "https://googlechromelabs.github.io/chrome-for-testing/last-known-good-versions-with-downloads.json"

// Install makes sure that Find finds a browser, and returns its path. It takes Debian's package
// where apt has a real one, else Chrome for Testing, whose system libraries withDeps adds through apt.
func Install(ctx context.Context, progress io.Writer, withDeps bool) (path string, err error) {
	return installer{
		progress: progress, withDeps: withDeps, root: os.Geteuid() == 0,
		goos: runtime.GOOS, goarch: runtime.GOARCH,
		candidates: candidates(runtime.GOOS), releases: releasesURL,
	}.install(ctx)
}

type installer struct {
	progress       io.Writer
	withDeps, root bool
	goos, goarch   string
	candidates     []string
	releases       string
}

func (in installer) install(ctx context.Context) (string, error) {
	find := func() (string, error) { return find(os.Getenv("AGENT_BROWSER_EXECUTABLE_PATH"), in.candidates) }
	path, err := find()
	if errors.Is(err, ErrNotFound) {
		if err = in.fetch(ctx); err == nil {
			path, err = find()
		}
	}
	if err == nil && in.goos == "linux" && filepath.Dir(path) == downloadDir() {
		err = in.checkLibraries(ctx, path)
	}
	if err != nil {
		return "", err
	}
	return path, nil
}

func (in installer) fetch(ctx context.Context) error {
	if in.canUseApt() {
		err := in.installPackage(ctx)
		if err == nil || ctx.Err() != nil {
			return err
		}
		fmt.Fprintf(in.progress, "No Chromium from apt: %v.\n", err)
	}
	if err := in.download(ctx); err != nil {
		return fmt.Errorf("cannot get Chrome for Testing: %w", err)
	}
	return nil
}

func (in installer) canUseApt() bool {
	_, noApt := exec.LookPath("apt-get")
	_, noSudo := exec.LookPath("sudo")
	return in.goos == "linux" && noApt == nil && (in.root || noSudo == nil)
}

func (in installer) installPackage(ctx context.Context) error {
	// One unreachable source fails the update while the others still serve, so the lists decide.
	updateErr := in.apt(ctx, "update")
	// Ubuntu has no package of this name, only a stub for a snap that provides it.
	record, _ := exec.CommandContext(ctx, "apt-cache", "show", "--no-all-versions", "chromium").Output()
	lines := strings.Split(string(record), "\n")
	needsSnap := slices.ContainsFunc(lines, func(line string) bool {
		return strings.Contains(line, "Depends:") && strings.Contains(line, "snapd")
	})
	if !slices.Contains(lines, "Package: chromium") || needsSnap {
		return errors.Join(errors.New("it has no real package of that name"), updateErr)
	}
	// Without its recommended packages Chromium would lack its sandbox helper and fonts.
	return in.apt(ctx, "install", "-y", "--no-install-recommends",
		"chromium", "chromium-sandbox", "fonts-liberation", "fonts-noto-color-emoji")
}

func (in installer) apt(ctx context.Context, args ...string) error {
	line := append([]string{"env", "DEBIAN_FRONTEND=noninteractive", "apt-get", "-q"}, args...)
	if !in.root {
		line = append([]string{"sudo"}, line...)
	}
	fmt.Fprintln(in.progress, "$", strings.Join(line, " "))
	cmd := exec.CommandContext(ctx, line[0], line[1:]...)
	cmd.Stdout, cmd.Stderr = in.progress, in.progress
	if err := cmd.Run(); err != nil {
		return fmt.Errorf("apt-get %s failed: %w", args[0], err)
	}
	return nil
}

// checkLibraries makes sure that a downloaded browser starts, since it brings no system libraries.
func (in installer) checkLibraries(ctx context.Context, path string) error {
	if in.withDeps {
		if err := in.installLibraries(ctx); err != nil {
			return fmt.Errorf("cannot install the browser's libraries: %w", err)
		}
	}
	if output, err := exec.CommandContext(ctx, path, "--version").CombinedOutput(); err != nil {
		return fmt.Errorf("%s does not start (%w): %s\nRun `reel install --with-deps` to add its system libraries",
			path, err, strings.TrimSpace(string(output)))
	}
	return nil
}

func (in installer) installLibraries(ctx context.Context) error {
	list := filepath.Join(downloadDir(), "deb.deps")
	if !in.canUseApt() {
		return fmt.Errorf("that takes apt, and root or sudo; the libraries are listed in %s", list)
	}
	text, err := os.ReadFile(list)
	if err != nil {
		return err
	}
	args := []string{"satisfy", "-y", "--no-install-recommends"}
	for line := range strings.Lines(string(text)) {
		if line = strings.TrimSpace(line); line != "" && line[0] != '#' {
			args = append(args, line)
		}
	}
	updateErr := in.apt(ctx, "update")
	if err := in.apt(ctx, args...); err != nil {
		return errors.Join(err, updateErr)
	}
	return nil
}
