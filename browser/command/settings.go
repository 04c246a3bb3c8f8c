package command

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"path/filepath"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"time"
	"unicode"

	"reel/browser/guard"
	"reel/browser/textfile"
)

// Settings apply to any command. Beside the tags that field describes, env names variables (without
// an AGENT_BROWSER_ prefix), key names the entry of a config file, and project lets a project's own file set it.
type Settings struct {
	Session   Name   `flag:"--session" env:"SESSION" key:"session" default:"default" value:"name" help:"Which session to use; each has its own cookies and tabs"`
	Namespace Name   `flag:"--namespace" env:"NAMESPACE" key:"namespace" value:"name" help:"Use a separate daemon, with its own sessions"`
	JSON      bool   `flag:"--json" env:"JSON" key:"json" project:"yes" help:"Print the result as JSON"`
	Timeout   *int   `flag:"--timeout" env:"DEFAULT_TIMEOUT" value:"ms" help:"Time limit for waiting, in place of 5 s for elements and 30 s for the rest"`
	Config    string `flag:"--config" env:"CONFIG" value:"file" help:"Read this settings file instead of the usual ones"`

	Executable      string   `flag:"--executable-path" env:"EXECUTABLE_PATH" key:"executablePath" value:"file" help:"The browser to start"`
	Profile         string   `flag:"--profile" env:"PROFILE" key:"profile" value:"folder" help:"Keep the browser's data in this folder"`
	Headed          bool     `flag:"--headed" env:"HEADED" key:"headed" project:"yes" help:"Show the browser's window"`
	Args            string   `flag:"--args" env:"ARGS" key:"args" value:"list" help:"More flags for the browser, separated by commas or new lines"`
	UserAgent       string   `flag:"--user-agent" env:"USER_AGENT" key:"userAgent" project:"yes" value:"text" help:"The User-Agent to send"`
	HideScrollbars  bool     `flag:"--hide-scrollbars" env:"HIDE_SCROLLBARS" key:"hideScrollbars" project:"yes" default:"true" help:"Leave scrollbars out; add false to draw them"`
	AllowFileAccess bool     `flag:"--allow-file-access" env:"ALLOW_FILE_ACCESS" key:"allowFileAccess" help:"Let file: pages read other files"`
	Extensions      []string `flag:"--extension" env:"EXTENSIONS" key:"extensions" value:"folder" help:"Load an unpacked extension; may be repeated"`
	ManualDialogs   bool     `flag:"--no-auto-dialog" env:"NO_AUTO_DIALOG" key:"noAutoDialog" help:"Leave alert and beforeunload for the dialog command too"`
	IdleTimeout     *Span    `flag:"--idle-timeout" env:"IDLE_TIMEOUT_MS" key:"idleTimeout" project:"yes" value:"time" help:"Close the session after this long unused: 90s, 5m, 1h (the default), or 0 for never"`

	ColorScheme string   `flag:"--color-scheme" env:"COLOR_SCHEME" key:"colorScheme" project:"yes" oneof:"dark|light|no-preference" help:"The colour scheme that pages are told to prefer"`
	DownloadDir string   `flag:"--download-path" env:"DOWNLOAD_PATH" key:"downloadPath" value:"folder" help:"Where downloads go, in place of REEL_HOME/downloads"`
	InitScripts []string `flag:"--init-script" env:"INIT_SCRIPTS" key:"initScripts" value:"file" help:"Run this script first in every document; may be repeated"`

	Proxy             string  `flag:"--proxy" env:"PROXY" key:"proxy" secret:"yes" value:"url" help:"Send requests through this proxy; its address may hold user:password@"`
	ProxyBypass       string  `flag:"--proxy-bypass" env:"PROXY_BYPASS" key:"proxyBypass" value:"hosts" help:"Hosts that are reached directly"`
	IgnoreHTTPSErrors bool    `flag:"--ignore-https-errors" env:"IGNORE_HTTPS_ERRORS" key:"ignoreHttpsErrors" help:"Accept any certificate"`
	Headers           Headers `flag:"--headers" env:"HEADERS" key:"headers" secret:"yes" value:"json" help:"With open: headers for every request to that address's origin"`

	AllowedDomains     guard.Domains `flag:"--allowed-domains" env:"ALLOWED_DOMAINS" key:"allowedDomains" project:"yes" value:"list" help:"Reach only these hosts, such as example.com,*.example.com"`
	ActionPolicy       Pile          `flag:"--action-policy" env:"ACTION_POLICY" key:"actionPolicy" project:"yes" value:"file" help:"A JSON file that allows, denies or confirms kinds of action"`
	ConfirmActions     Pile          `flag:"--confirm-actions" env:"CONFIRM_ACTIONS" key:"confirmActions" project:"yes" value:"list" help:"Ask before these kinds of action, such as eval,download"`
	ConfirmInteractive bool          `flag:"--confirm-interactive" env:"CONFIRM_INTERACTIVE" key:"confirmInteractive" help:"Ask at the terminal, and with no terminal deny"`
	ContentBoundaries  Latch         `flag:"--content-boundaries" env:"CONTENT_BOUNDARIES" key:"contentBoundaries" project:"yes" help:"Put markers that no page can forge around a page's text"`
	MaxOutput          guard.Limit   `flag:"--max-output" env:"MAX_OUTPUT" key:"maxOutput" project:"yes" value:"chars" help:"Print at most this much of a page's text"`

	State       string  `flag:"--state" env:"STATE" key:"state" value:"file" help:"Start the session with the login in this state file"`
	Restore     *string `flag:"--restore" env:"RESTORE" key:"restore" bare:"" value:"name" help:"Keep the login under this name, or the session's, from one session to the next"`
	SessionName Name    `flag:"--session-name" env:"SESSION_NAME" key:"sessionName" value:"name" help:"The same as --restore with a name"`
	RestoreSave string  `flag:"--restore-save" env:"RESTORE_SAVE" key:"restoreSave" oneof:"auto|always|never" help:"With never, a kept login is loaded but not updated"`

	Endpoint        string  `flag:"--cdp" env:"CDP" key:"cdp" secret:"yes" value:"port|url" help:"Attach to a running browser instead of starting one"`
	EndpointHeaders Headers `flag:"--cdp-headers" env:"CDP_HEADERS" key:"cdpHeaders" secret:"yes" value:"json" help:"Headers for that connection"`
	AutoConnect     bool    `flag:"--auto-connect" env:"AUTO_CONNECT" key:"autoConnect" help:"Attach to your own browser, if it has remote debugging on"`
	Grid            string  `flag:"--grid" env:"REEL_GRID" key:"grid" secret:"yes" value:"url" help:"Take browsers from this Selenium Grid; its address may hold user:password@"`

	Annotate          bool   `flag:"--annotate" env:"ANNOTATE" key:"annotate" project:"yes" help:"Number the elements in screenshots; label N is ref @eN"`
	ScreenshotDir     string `flag:"--screenshot-dir" env:"SCREENSHOT_DIR" key:"screenshotDir" value:"folder" help:"Where screenshots with no path go"`
	ScreenshotFormat  string `flag:"--screenshot-format" env:"SCREENSHOT_FORMAT" key:"screenshotFormat" project:"yes" oneof:"png|jpeg" help:"The format when the file's name does not say"`
	ScreenshotQuality *int   `flag:"--screenshot-quality" env:"SCREENSHOT_QUALITY" key:"screenshotQuality" project:"yes" value:"0-100" help:"JPEG quality"`
}

var settingsType = reflect.TypeFor[Settings]()

// Name is a name that is safe in a path: letters, digits, hyphens and underscores.
type Name string

// UnmarshalText checks a name.
func (n *Name) UnmarshalText(text []byte) error {
	strange := func(r rune) bool { return !unicode.In(r, unicode.L, unicode.N, unicode.M) && r != '-' && r != '_' }
	if len(text) == 0 || len(text) > 200 || strings.ContainsFunc(string(text), strange) {
		return fmt.Errorf("must be letters, digits, hyphens and underscores, not %q", text)
	}
	*n = Name(text)
	return nil
}

// Headers are HTTP headers, written as a JSON object.
type Headers map[string]string

// UnmarshalText reads headers. Its errors do not quote them, since they are often credentials.
func (h *Headers) UnmarshalText(text []byte) error {
	var headers map[string]string
	if json.Unmarshal(text, &headers) != nil || headers == nil {
		return errors.New(`must be a JSON object of strings, such as {"Authorization": "Bearer x"}`)
	}
	for name, value := range headers {
		if name == "" || strings.ContainsAny(name, ": \t\r\n\x00") || strings.ContainsAny(value, "\r\n\x00") {
			return fmt.Errorf("cannot hold the header %q: a name is one word, and a value one line", name)
		}
	}
	*h = headers
	return nil
}

// Span is a length of time, in milliseconds unless it has a unit.
type Span time.Duration

// UnmarshalText reads a span such as 1500, 10s or 1h.
func (s *Span) UnmarshalText(text []byte) error {
	spelled := string(text)
	if _, err := strconv.ParseUint(spelled, 10, 64); err == nil {
		spelled += "ms"
	}
	duration, err := time.ParseDuration(spelled)
	if *s = Span(duration); err != nil || duration < 0 {
		return fmt.Errorf("must be a time such as 1500, 10s or 1h, not %q", text)
	}
	return nil
}

const envPrefix = "AGENT_BROWSER_"

// variableOf is the whole name of a setting's variable. Reel's own settings spell theirs out.
func variableOf(name string) string {
	if name == "" || strings.HasPrefix(name, "REEL_") {
		return name
	}
	return envPrefix + name
}

// Resolve gives the call its settings. Config files yield to variables, and variables to flags; only guards add up.
func (c *Call) Resolve(line *Line) error {
	settings := withDefaults(settingsType)
	var problems []error
	apply := func(layer []assignment, source func(field) string) {
		started := map[string]bool{}
		for _, a := range layer {
			if a.field.repeat && !started[a.field.label()] { // A layer's list replaces the one below.
				settings.FieldByIndex(a.field.index).SetZero()
				started[a.field.label()] = true
			}
			if err := a.field.set(settings, a.text); err != nil {
				problems = append(problems, fmt.Errorf("%s %w", source(a.field), err))
			}
		}
	}
	variables, err := c.variables()
	problems = append(problems, err)
	for _, file := range c.configFiles(append(variables, line.settings...)) {
		layer, err := c.readConfig(file)
		problems = append(problems, err)
		apply(layer, func(f field) string { return file.path + ": " + f.tag.Get("key") })
	}
	apply(variables, func(f field) string { return f.variable })
	apply(line.settings, field.label)
	c.Settings, c.flags = settings.Interface().(Settings), line.settings
	c.Settings.Session = c.scoped(c.Settings.Session)
	c.unusable = errors.Join(problems...)
	return c.unusable
}

func (c *Call) variables() (layer []assignment, err error) {
	values := map[string]string{}
	for _, entry := range c.Env {
		if strings.HasPrefix(entry, envPrefix) || strings.HasPrefix(entry, "REEL_") {
			name, value, _ := strings.Cut(entry, "=")
			values[name] = strings.TrimSuffix(value, "\r") // An env file saved on Windows leaves one.
		}
	}
	for _, f := range fieldsOf(settingsType) {
		switch value := values[f.variable]; {
		case value == "":
		case f.repeat:
			for item := range strings.SplitSeq(value, ",") {
				layer = append(layer, assignment{f, strings.TrimSpace(item)})
			}
		default:
			layer = append(layer, assignment{f, value})
		}
	}
	for name, value := range values {
		if reason, lacking := lackingSetting(strings.TrimPrefix(name, envPrefix), value); lacking {
			err = fmt.Errorf("%s is set, and Reel has no such setting: %s", name, reason)
		}
	}
	return layer, err
}

type configFile struct {
	path              string
	required, project bool
}

func (c *Call) configFiles(given []assignment) []configFile {
	for _, a := range slices.Backward(given) {
		if a.field.label() == "--config" {
			return []configFile{{path: c.Path(a.text), required: true}}
		}
	}
	return []configFile{
		{path: filepath.Join(c.Getenv("HOME"), ".agent-browser", "config.json")},
		{path: c.Path("agent-browser.json"), project: true},
	}
}

// readConfig reads a settings file. A project's file arrives with a clone, so it may set only harmless things.
func (c *Call) readConfig(file configFile) (layer []assignment, err error) {
	var entries map[string]json.RawMessage
	if err := textfile.ReadJSON(file.path, &entries); err != nil {
		if !file.required && errors.Is(err, fs.ErrNotExist) {
			return nil, nil
		}
		return nil, fmt.Errorf("cannot read the settings file: %w", err)
	}
	fields := fieldsOf(settingsType)
	for _, key := range slices.Sorted(maps.Keys(entries)) {
		texts := configTexts(entries[key])
		i := slices.IndexFunc(fields, func(f field) bool { return key != "" && strings.EqualFold(f.tag.Get("key"), key) })
		reason, lacking := lackingSetting(key, strings.Join(texts, ","))
		switch {
		case key == "$schema" || len(texts) == 0:
		case file.project && (lacking || i >= 0 && fields[i].tag.Get("project") == ""):
			c.Warn("%s: %s is ignored; a project's file may not set it, but one given with --config may", file.path, key)
		case lacking:
			return nil, fmt.Errorf("%s sets %s, and Reel has no such setting: %s", file.path, key, reason)
		case i < 0:
			c.Warn("%s: %s is not a setting", file.path, key)
		case fields[i].repeat:
			for _, text := range texts {
				layer = append(layer, assignment{fields[i], text})
			}
		default:
			layer = append(layer, assignment{fields[i], strings.Join(texts, "\n")})
		}
	}
	return layer, nil
}

// configTexts spells a JSON value as it would be written after a flag.
func configTexts(value json.RawMessage) []string {
	var list []string
	if json.Unmarshal(value, &list) == nil {
		return list
	}
	text := string(value)
	_ = json.Unmarshal(value, &text)
	return []string{text}
}
