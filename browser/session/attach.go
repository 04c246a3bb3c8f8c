package session

import (
	"context"
	"errors"
	"net/http"
	"os"
	"path/filepath"
	"strings"

	"github.com/go-rod/rod/lib/proto"

	"reel/browser/devtools"
)

// AutoConnect is the Endpoint that means the user's own browser.
const AutoConnect = "auto"

func attach(ctx context.Context, options Options) (*devtools.Conn, error) {
	header := http.Header{}
	for name, value := range options.EndpointHeaders {
		header.Set(name, value)
	}
	if options.Endpoint != AutoConnect {
		return devtools.Dial(ctx, options.Endpoint, header)
	}
	for _, endpoint := range usersEndpoints() {
		if conn, err := devtools.Dial(ctx, endpoint, header); err == nil {
			return conn, nil
		}
	}
	return nil, errors.New("no browser of yours has remote debugging on; turn it on at chrome://inspect/#remote-debugging, or use --cdp PORT")
}

// usersEndpoints are those that the user's browsers announce in their data folders, and then the usual port.
func usersEndpoints() (endpoints []string) {
	config, _ := os.UserConfigDir()
	for _, folder := range []string{
		"google-chrome", "Google/Chrome", "google-chrome-unstable", "Google/Chrome Canary", "chromium", "Chromium",
		"microsoft-edge", "Microsoft Edge", "BraveSoftware/Brave-Browser",
	} {
		announced, _ := os.ReadFile(filepath.Join(config, folder, "DevToolsActivePort"))
		if parts := strings.Fields(string(announced)); len(parts) == 2 {
			endpoints = append(endpoints, "ws://127.0.0.1:"+parts[0]+parts[1])
		}
	}
	return append(endpoints, "9222")
}

// showUsersTab starts an attached session on a web page rather than on one of the browser's own.
func (s *Session) showUsersTab(ctx context.Context) {
	var listed proto.TargetGetTargetsResult
	_ = s.browser.root.Call(ctx, proto.TargetGetTargets{}, &listed)
	for _, info := range listed.TargetInfos {
		if tab, err := s.FindTab(string(info.TargetID)); err == nil && !strings.HasPrefix(info.URL, "chrome") {
			s.update(func() { s.current = tab })
			return
		}
	}
}
