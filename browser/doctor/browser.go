package doctor

import (
	"context"
	"errors"
	"os"
	"runtime"
	"slices"
	"strings"
	"time"

	"github.com/go-rod/rod/lib/proto"

	"reel/browser/chromium"
	"reel/browser/session"
)

func checkBrowser(ctx context.Context, v Visit) []Finding {
	options, _ := v.SessionOptions() // checkSettings tells of the error.
	if options.IsAttached() || v.Settings.Grid != "" {
		return Found(Info, "the settings name a browser that Reel does not start, so none is tried", "")
	}
	path, err := chromium.Find(options.Executable)
	switch {
	case errors.Is(err, chromium.ErrNotFound):
		return repairable(Fail, "there is no Chrome, Chromium, Edge or Brave, or only a snap", "get one with `reel install`", func() error {
			_, err := chromium.Install(ctx, v.Streams.Err, false)
			return err
		})
	case err != nil:
		return Found(Fail, err.Error(), "")
	case options.Headed && !chromium.HasDisplay(v.Getenv):
		return Found(Fail, "the settings ask for a window, and there is no display", "leave out --headed and AGENT_BROWSER_HEADED, or use xvfb-run")
	case v.Quick:
		return Found(Pass, path+" is there, and was not started", "")
	}
	options.Executable = path
	return tryBrowser(ctx, options)
}

// tryBrowser starts one of its own, so that it disturbs no session and needs no daemon.
func tryBrowser(ctx context.Context, options session.Options) []Finding {
	ctx, cancel := context.WithTimeoutCause(ctx, time.Minute, errors.New("it did not answer in a minute"))
	defer cancel()
	process, err := chromium.Launch(ctx, chromium.Options{Executable: options.Executable, Args: options.Args}, options.Env, os.TempDir())
	if errors.Is(err, chromium.ErrNoSandbox) {
		cause, cure, _ := strings.Cut(err.Error(), "\n")
		return Found(Fail, cause, cure)
	}
	var version proto.BrowserGetVersionResult
	if err == nil {
		defer process.Close()
		err = process.Conn.Browser.Call(ctx, proto.BrowserGetVersion{}, &version)
	}
	if err != nil {
		return Found(Fail, err.Error(), "add missing libraries with `reel install --with-deps`, or name another browser in AGENT_BROWSER_EXECUTABLE_PATH")
	}
	return append(Found(Pass, options.Executable+" starts: "+version.Product, ""), checkSandbox(ctx, process, options.Args)...)
}

func checkSandbox(ctx context.Context, process *chromium.Process, args []string) []Finding {
	switch {
	case os.Geteuid() == 0:
		return Found(Warn, "its sandbox is off, since Chromium refuses it to root", "run Reel as another user")
	case slices.Contains(args, "--no-sandbox"):
		return Found(Warn, "its sandbox is off, as your settings ask", "take --no-sandbox out of --args and AGENT_BROWSER_ARGS")
	case runtime.GOOS != "linux":
		return Found(Pass, "no setting turns its sandbox off", "")
	}
	switch on, err := process.IsSandboxed(ctx); {
	case err != nil:
		return Found(Warn, "it did not show chrome://sandbox: "+err.Error(), "open that page in the browser to see whether its sandbox is on")
	case !on:
		return Found(Warn, "its sandbox is wholly or partly off", "look for a flag that says so in --args, and in any script that starts the browser")
	}
	return Found(Pass, "its sandbox is on", "")
}
