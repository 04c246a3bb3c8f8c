// Package chromium finds, installs and starts the browser.
package chromium

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/go-rod/rod/lib/proto"

	"reel/browser/devtools"
)

// The size of a headless tab, and of its window.
const (
	DefaultWidth  = 1280
	DefaultHeight = 720
)

// Options are the settings that belong to a whole browser process.
type Options struct {
	Executable      string
	Profile         string // empty for one that is thrown away
	Headed          bool
	ShowScrollbars  bool
	AllowFileAccess bool
	Fenced          bool // whether it must send nothing that we have not seen; its profile is thrown away
	Extensions      []string
	Args            []string
}

// Process is a browser that Reel started. It stays in the daemon's process group, and exits when its pipe closes.
type Process struct {
	Conn *devtools.Conn

	process *os.Process
	exited  chan struct{}
	dir     string
	release func() // of its profile and its temporary folder
	keeps   bool   // whether it has a profile to write out
}

// Services that call home or ask questions, and caches that hide navigations from the protocol.
var (
	quietFlags = []string{
		"--no-first-run", "--no-default-browser-check", "--disable-quic", "--disable-background-networking",
		"--disable-component-update", "--disable-sync", "--disable-default-apps", "--disable-breakpad",
		"--disable-client-side-phishing-detection", "--disable-component-extensions-with-background-pages",
		"--disable-field-trial-config", "--disable-search-engine-choice-screen", "--disable-hang-monitor",
		"--disable-prompt-on-repost", "--metrics-recording-only", "--no-service-autorun", "--password-store=basic",
		"--use-mock-keychain", "--disable-back-forward-cache", "--disable-popup-blocking",
		"--disable-background-timer-throttling", "--disable-backgrounding-occluded-windows",
		"--disable-renderer-backgrounding", "--disable-ipc-flooding-protection", "--allow-pre-commit-input",
		"--force-color-profile=srgb", "--disable-dev-shm-usage",
	}
	disabledFeatures = []string{
		"Translate", "MediaRouter", "OptimizationHints", "AutofillServerCommunication", "PaintHolding", "Prerender2",
		"HttpsUpgrades", "NetworkTimeServiceQuerying", "DisableLoadExtensionCommandLineSwitch",
	}
	// Parts of the window that are web pages themselves. Even unseen, they cost each window a renderer and half a second.
	windowFeatures = []string{"WebUIOmniboxPopup", "WebUIOmniboxAimPopup", "WebUIOmniboxFullPopup", "InitialWebUI", "WebUIReloadButton", "PreloadTopChromeWebUI"}
	// A new frame host and compositor for every page of one site, and a renderer kept in reserve. No page can tell.
	costlyFeatures = []string{"RenderDocument", "SpareRendererForSitePerProcess"}
	// A screenshot copies the next frame, instead of waiting for that to be shown and copying the one after.
	enabledFeatures = []string{"CDPScreenshotNewSurface"}
)

func (o Options) flags(profile string) []string {
	flags := []string{"--remote-debugging-pipe", "--no-startup-window", "--user-data-dir=" + profile}
	if os.Geteuid() == 0 {
		flags = append(flags, "--no-sandbox") // Chromium refuses its sandbox to root.
	}
	return append(flags, o.PortableFlags()...)
}

// PortableFlags are those that hold whichever machine starts the browser.
func (o Options) PortableFlags() []string {
	flags := slices.Clone(quietFlags)
	add := func(when bool, more ...string) {
		if when {
			flags = append(flags, more...)
		}
	}
	add(!o.Headed, "--headless", "--mute-audio", fmt.Sprintf("--window-size=%d,%d", DefaultWidth, DefaultHeight),
		// With no mouse attached, pages would otherwise get their touch layout and no hover styles.
		"--blink-settings=primaryHoverType=2,availableHoverTypes=2,primaryPointerType=4,availablePointerTypes=4")
	add(!o.Headed && !o.ShowScrollbars, "--hide-scrollbars")
	add(o.AllowFileAccess, "--allow-file-access-from-files")
	add(len(o.Extensions) == 0, "--disable-extensions")
	add(len(o.Extensions) > 0, "--load-extension="+strings.Join(o.Extensions, ","))

	flags = joinList(append(flags, o.Args...), "--enable-features=", enabledFeatures)
	return joinList(flags, "--disable-features=", slices.Concat(disabledFeatures, windowFeatures, costlyFeatures))
}

// joinList makes one list of ours and the user's, since only the last flag of a name counts.
func joinList(flags []string, name string, ours []string) (joined []string) {
	list := slices.Clone(ours)
	for _, flag := range flags {
		if theirs, ok := strings.CutPrefix(flag, name); ok {
			list = append(list, theirs)
		} else {
			joined = append(joined, flag)
		}
	}
	return append(joined, name+strings.Join(list, ","))
}

// Launch starts a browser with no tab. Its temporary files go in a new folder under scratch.
func Launch(ctx context.Context, options Options, env []string, scratch string) (*Process, error) {
	releaseProfile, err := claimProfile(ctx, options.Profile)
	if err != nil {
		return nil, err
	}
	tmp, err := newTemp(env)
	if err != nil {
		releaseProfile()
		return nil, err
	}
	release := func() {
		_ = tmp.Remove()
		releaseProfile()
	}
	var p *Process
	dir, err := os.MkdirTemp(scratch, "browser")
	if err == nil {
		p, err = start(options, append(slices.Clone(env), "TMPDIR="+tmp.Path), dir)
	}
	if err != nil {
		_ = os.RemoveAll(dir)
		release()
		return nil, fmt.Errorf("cannot start %s: %w", options.Executable, err)
	}
	p.release = release
	if err = p.Conn.Browser.Start(proto.BrowserGetVersion{}).Wait(ctx, nil); err == nil {
		return p, nil
	}
	said := lastLines(filepath.Join(dir, "output"))
	p.keeps = false
	p.Close()
	if refusal := sandboxRefusal(options.Executable, said); refusal != nil {
		return nil, refusal
	}
	if errors.Is(err, devtools.ErrBrowserGone) {
		err = errors.New("it exited")
	}
	return nil, fmt.Errorf("%s did not start as a browser: %w%s", options.Executable, err, said)
}

func start(options Options, env []string, dir string) (*Process, error) {
	profile := options.Profile
	if profile == "" {
		profile = filepath.Join(dir, "profile")
	}
	if err := os.MkdirAll(profile, 0o700); err != nil {
		return nil, err
	}
	if options.Fenced {
		if err := forbidPreloading(profile); err != nil {
			return nil, err
		}
	}
	output, err := os.Create(filepath.Join(dir, "output"))
	if err != nil {
		return nil, err
	}
	defer output.Close()
	theirIn, ourOut, err := os.Pipe()
	if err != nil {
		return nil, err
	}
	defer theirIn.Close()
	ourIn, theirOut, err := os.Pipe()
	if err != nil {
		return nil, errors.Join(err, ourOut.Close())
	}
	defer theirOut.Close()
	pipe := devtools.NewPipe(ourIn, ourOut)

	cmd := exec.Command(options.Executable, options.flags(profile)...)
	cmd.Env, cmd.Stdout, cmd.Stderr, cmd.ExtraFiles = env, output, output, []*os.File{theirIn, theirOut}
	if options.Fenced {
		cmd.SysProcAttr = dieWithUs()
	}
	if err := cmd.Start(); err != nil {
		return nil, errors.Join(err, pipe.Close())
	}
	p := &Process{Conn: devtools.Open(pipe), process: cmd.Process, dir: dir, exited: make(chan struct{}), keeps: options.Profile != ""}
	go func() {
		_ = cmd.Wait()
		p.Conn.Close()
		close(p.exited)
	}()
	return p, nil
}

// forbidPreloading stops the browser from calling servers and fetching pages ahead, which no interception sees. No flag does.
func forbidPreloading(profile string) error {
	dir := filepath.Join(profile, "Default")
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return err
	}
	return os.WriteFile(filepath.Join(dir, "Preferences"), []byte(`{"net":{"network_prediction_options":2}}`), 0o600)
}

// Close ends the browser, giving it time to write its profile if that is kept.
func (p *Process) Close() {
	if p.keeps {
		p.Conn.Browser.Start(proto.BrowserClose{})
		select {
		case <-p.exited:
		case <-time.After(5 * time.Second):
		}
	}
	_ = p.process.Kill()
	<-p.exited
	p.release()
	_ = os.RemoveAll(p.dir)
}

func lastLines(path string) string {
	output, _ := os.ReadFile(path)
	lines := slices.DeleteFunc(strings.Split(string(output), "\n"), func(line string) bool {
		return line == "" || strings.Contains(line, "dbus")
	})
	said := ""
	for _, line := range lines[max(0, len(lines)-5):] {
		said += "\n  " + line
	}
	return said
}
