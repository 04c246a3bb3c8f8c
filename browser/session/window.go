package session

import (
	"errors"
	"io/fs"
	"os"

	"github.com/go-rod/rod/lib/proto"

	"reel/browser/home"
	"reel/browser/live"
)

// The setting is a file's presence, so that it holds whoever starts the workbench's session.
func windowSetting() string { return home.Path("visible-window") }

// PrefersWindow reports whether the workbench's session is to start with a visible window.
func PrefersWindow() bool {
	_, err := os.Stat(windowSetting())
	return err == nil
}

// PreferWindow changes that.
func PreferWindow(visible bool) error {
	if visible {
		return os.WriteFile(windowSetting(), nil, 0o600)
	}
	if err := os.Remove(windowSetting()); !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	return nil
}

// NameDevice notes which device the tabs pass for, or with no name that they pass for none.
func (s *Session) NameDevice(name string) { s.update(func() { s.device = name }) }

// Screen is the size that the tabs have been given.
func (s *Session) Screen() live.Screen {
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, setting := range s.overrides {
		if size, ok := setting.request.(proto.EmulationSetDeviceMetricsOverride); ok {
			return live.Screen{Width: size.Width, Height: size.Height, Device: s.device}
		}
	}
	return live.Screen{}
}
