package session

import (
	"reflect"
	"slices"
	"time"

	"reel/browser/chromium"
)

// Options are what a session starts with. Paths are absolute. A field's flag tag names it in messages.
type Options struct {
	Executable      string   `flag:"--executable-path"`
	Profile         string   `flag:"--profile"`
	Headed          bool     `flag:"--headed"`
	ShowScrollbars  bool     `flag:"--hide-scrollbars"`
	AllowFileAccess bool     `flag:"--allow-file-access"`
	Extensions      []string `flag:"--extension"`
	Args            []string `flag:"--args"`
	UserAgent       string   `flag:"--user-agent"`
	ManualDialogs   bool     `flag:"--no-auto-dialog"`

	// Restore is a state file that is loaded at the start, if it exists, and kept up to date.
	Restore string `flag:"--restore"`

	IdleTimeout time.Duration // 0 for never
	Env         []string      // the browser's environment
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
	return chromium.Options{
		Executable: o.Executable, Profile: o.Profile, Headed: o.Headed, ShowScrollbars: o.ShowScrollbars,
		AllowFileAccess: o.AllowFileAccess, Extensions: o.Extensions, Args: slices.Clone(o.Args),
	}
}

// needsOwnBrowser reports settings that a browser context cannot have.
func (o Options) needsOwnBrowser() bool { return o.Profile != "" || o.Headed || len(o.Extensions) > 0 }
