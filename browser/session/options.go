package session

import (
	"iter"
	"reflect"
	"slices"
	"time"

	"reel/browser/chromium"
	"reel/browser/grid"
	"reel/browser/guard"
	"reel/browser/vault"
)

// Options are what a session starts with. Paths are absolute. A field's flag tag names it in messages.
type Options struct {
	Executable        string   `flag:"--executable-path" fixed:"proxy"`
	Profile           string   `flag:"--profile" fixed:"rules"`
	Headed            bool     `flag:"--headed"`
	ShowScrollbars    bool     `flag:"--hide-scrollbars"`
	AllowFileAccess   bool     `flag:"--allow-file-access" fixed:"rules"`
	Extensions        []string `flag:"--extension" fixed:"proxy"`
	Args              []string `flag:"--args" fixed:"rules"`
	UserAgent         string   `flag:"--user-agent"`
	ManualDialogs     bool     `flag:"--no-auto-dialog"`
	ColorScheme       string   `flag:"--color-scheme"`
	IgnoreHTTPSErrors bool     `flag:"--ignore-https-errors"`
	Proxy             Proxy    `flag:"--proxy" fixed:"proxy"`
	DownloadDir       string   `flag:"--download-path"`
	InitScripts       []string `flag:"--init-script" fixed:"rules"`
	State             string   `flag:"--state" fixed:"rules"` // a state file to load at the start

	// Endpoint is a running browser to attach to, or AutoConnect.
	Endpoint        string            `flag:"--cdp" fixed:"proxy"`
	EndpointHeaders map[string]string `flag:"--cdp-headers"`

	Grid grid.Address `flag:"--grid" fixed:"proxy"`

	// Restore is a state file that is loaded at the start, if it exists, and kept up to date.
	Restore    string    `flag:"--restore" fixed:"rules"`
	NeverSave  bool      `flag:"--restore-save"`
	RestoreKey vault.Key `flag:"AGENT_BROWSER_ENCRYPTION_KEY"`

	Guards  guard.Rules
	Domains guard.Domains `flag:"--allowed-domains"` // those of Guards, which alone need a new browser

	Fence *Fence // nil for a session that has none

	WindowByDefault bool          // Headed for a new session, but no reason to restart a running one
	IdleTimeout     time.Duration // 0 for never
	Env             []string      // the browser's environment
}

// Differs names a setting that wanted has and o lacks, or is empty.
func (o Options) Differs(wanted Options) string {
	for field := range o.differences(wanted) {
		return flagOf(field)
	}
	return ""
}

func (o Options) differences(wanted Options) iter.Seq[reflect.StructField] {
	return func(yield func(reflect.StructField) bool) {
		running, asked := reflect.ValueOf(o), reflect.ValueOf(wanted)
		for i := range running.NumField() {
			if value := asked.Field(i); !value.IsZero() && !reflect.DeepEqual(value.Interface(), running.Field(i).Interface()) {
				if field := running.Type().Field(i); flagOf(field) != "" && !yield(field) {
					return
				}
			}
		}
	}
}

func (o Options) process() chromium.Options {
	args := slices.Clone(o.Args)
	if o.Proxy.Server != "" && o.Domains == "" { // An allowlist's filter leads to the proxy itself.
		args = append(args, proxyFlags(o.Proxy.Server, o.Proxy.Bypass)...)
	}
	return chromium.Options{
		Executable: o.Executable, Profile: o.Profile, Headed: o.Headed, ShowScrollbars: o.ShowScrollbars,
		AllowFileAccess: o.AllowFileAccess, Extensions: o.Extensions, Args: args, Fenced: o.Fence != nil,
	}
}

// needsOwnBrowser reports settings that a browser context cannot have, or a wish to share nothing.
func (o Options) needsOwnBrowser() bool {
	return o.Profile != "" || o.Headed || len(o.Extensions) > 0 || o.Endpoint != "" || o.Grid.IsSet() || o.Fence != nil || o.Domains != "" ||
		slices.Contains(o.Env, OwnBrowserVariable+"=1")
}

// IsAttached reports a browser that is somebody else's.
func (o Options) IsAttached() bool { return o.Endpoint != "" }

func (o Options) saves() bool { return o.Restore != "" && !o.NeverSave }

// Proxy is where a session's requests go.
type Proxy struct {
	Server, Bypass string
	Chosen         bool // with --proxy, not taken from HTTP_PROXY and its kin
	Login
}

// Login is a name and password for HTTP authentication.
type Login struct{ User, Password string }
