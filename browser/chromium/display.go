package chromium

import "runtime"

// HasDisplay reports whether a browser with this environment has a screen to put a window on.
func HasDisplay(getenv func(string) string) bool {
	return runtime.GOOS == "darwin" || getenv("DISPLAY") != "" || getenv("WAYLAND_DISPLAY") != ""
}
