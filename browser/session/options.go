package session

import (
	"reflect"
	"slices"
	"time"

	"reel/browser/chromium"
	"reel/browser/grid"
)

// Options are what a session starts with. Paths are absolute. A field's flag tag names it in messages.
type Options struct {
	Executable        string   `flag:"--executable-path"`
	Profile           string   `flag:"--profile"`
	Headed            bool     `flag:"--headed"`
	ShowScrollbars    bool     `flag:"--hide-scrollbars"`
	AllowFileAccess   bool     `flag:"--allow-file-access"`
	Extensions        []string `flag:"--extension"`
	Args              []string `flag:"--args"`
	UserAgent         string   `flag:"--user-agent"`
	ManualDialogs     bool     `flag:"--no-auto-dialog"`
	ColorScheme       string   `flag:"--color-scheme"`
	IgnoreHTTPSErrors bool     `flag:"--ignore-https-errors"`
	Proxy             Proxy    `flag:"--proxy"`
	DownloadDir       string   `flag:"--download-path"`
	InitScripts       []string `flag:"--init-script"`
	State             string   `flag:"--state"` // a state file to load at the start

	// Endpoint is a running browser to attach to, or AutoConnect.
	Endpoint        string            `flag:"--cdp"`
	EndpointHeaders map[string]string `flag:"--cdp-headers"`

	Grid grid.Address `flag:"--grid"`

	// Restore is a state file that is loaded at the start, if it exists, and kept up to date.
	Restore   string `flag:"--restore"`
	NeverSave bool   `flag:"--restore-save"`

	Fence *Fence // nil for a session that has none

	WindowByDefault bool          // Headed for a new session, but no reason to restart a running one
	IdleTimeout     time.Duration // 0 for never
	Env             []string      // the browser's environment
}

// Differs names a setting that wanted has and o lacks, or is empty.
func (o Options) Differs(wanted Options) string {
	running, asked := reflect.ValueOf(o), reflect.ValueOf(wanted)
	for i := range running.NumField() {
		if field := asked.Field(i); !field.IsZero() && !reflect.DeepEqual(field.Interface(), running.Field(i).Interface()) {
			if flag := running.Type().Field(i).Tag.Get("flag"); flag != "" {
				return flag
			}
		}
	}
	return ""
}

func (o Options) process() chromium.Options {
	args := slices.Clone(o.Args)
	if o.Proxy.Server != "" {
		args = append(args, "--proxy-server="+o.Proxy.Server, "--proxy-bypass-list="+o.Proxy.Bypass)
	}
	return chromium.Options{
		Executable: o.Executable, Profile: o.Profile, Headed: o.Headed, ShowScrollbars: o.ShowScrollbars,
		AllowFileAccess: o.AllowFileAccess, Extensions: o.Extensions, Args: args, Fenced: o.Fence != nil,
	}
}

// needsOwnBrowser reports settings that a browser context cannot have.
func (o Options) needsOwnBrowser() bool {
	return o.Profile != "" || o.Headed || len(o.Extensions) > 0 || o.Endpoint != "" || o.Grid.IsSet() || o.Fence != nil
}

// IsAttached reports a browser that is somebody else's.
func (o Options) IsAttached() bool { return o.Endpoint != "" }

func (o Options) saves() bool { return o.Restore != "" && !o.NeverSave }

// Proxy is where a session's requests go.
type Proxy struct {
	Server, Bypass string
	Login
}

// Login is a name and password for HTTP authentication.
type Login struct{ User, Password string }
