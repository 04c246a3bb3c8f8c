package command

import (
	"cmp"
	"errors"
	"fmt"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"reel/browser/chromium"
	"reel/browser/home"
	"reel/browser/session"
)

// SessionOptions are what the call's settings ask of a session's browser.
func (c *Call) SessionOptions() (session.Options, error) {
	s := c.Settings
	options := session.Options{
		Headed: s.Headed, ShowScrollbars: !s.HideScrollbars, AllowFileAccess: s.AllowFileAccess, Args: splitArgs(s.Args),
		UserAgent: s.UserAgent, ManualDialogs: s.ManualDialogs, ColorScheme: s.ColorScheme, IgnoreHTTPSErrors: s.IgnoreHTTPSErrors,
		Executable: s.Executable, Extensions: c.paths(s.Extensions), InitScripts: c.paths(s.InitScripts),
		DownloadDir: c.Path(s.DownloadDir), State: c.Path(s.State), NeverSave: s.RestoreSave == "never",
		Endpoint: s.Endpoint, EndpointHeaders: s.EndpointHeaders, Env: c.Env,
		Guards: c.Guards, Domains: c.Guards.Domains,
	}
	if strings.Contains(s.Executable, "/") {
		options.Executable = c.Path(s.Executable)
	}
	if s.AutoConnect {
		options.Endpoint = cmp.Or(s.Endpoint, session.AutoConnect)
	}
	options.WindowByDefault = s.Session == home.Workbench && session.PrefersWindow() && chromium.HasDisplay(c.Getenv)
	if s.IdleTimeout != nil {
		options.IdleTimeout = time.Duration(*s.IdleTimeout)
	} else if !s.Headed && !options.WindowByDefault && !options.IsAttached() {
		options.IdleTimeout = time.Hour
	}
	for _, dir := range options.Extensions {
		if _, err := os.Stat(filepath.Join(dir, "manifest.json")); err != nil {
			return options, fmt.Errorf("%s is not an unpacked extension: it has no manifest.json", dir)
		}
	}
	if s.Grid != "" {
		err := c.chooseGrid(&options)
		return options, err
	}
	if !options.IsAttached() {
		return options, errors.Join(c.chooseProxy(&options), c.chooseLogin(&options))
	}
	if s.Profile != "" || s.Proxy != "" || len(s.Extensions) > 0 {
		return options, errors.New("--profile, --proxy and --extension need a browser that Reel starts, not one that it attaches to")
	}
	return options, c.chooseLogin(&options)
}

func (c *Call) paths(list []string) (absolute []string) {
	for _, path := range list {
		absolute = append(absolute, c.Path(path))
	}
	return absolute
}

func (c *Call) chooseProxy(options *session.Options) error {
	usual := func(name string) string { return cmp.Or(c.Getenv(name), c.Getenv(strings.ToLower(name))) }
	address := cmp.Or(c.Settings.Proxy, usual("HTTP_PROXY"), usual("HTTPS_PROXY"), usual("ALL_PROXY"))
	if address == "" {
		return nil
	}
	if !strings.Contains(address, "://") {
		address = "http://" + address
	}
	proxy, err := url.Parse(address)
	// Chromium goes direct when it cannot read the address.
	if err != nil || proxy.Host == "" || !slices.Contains([]string{"http", "https", "socks4", "socks5", "socks5h"}, proxy.Scheme) {
		return errors.New("a proxy's address looks like http://host:port or socks5://host:port")
	}
	password, _ := proxy.User.Password()
	options.Proxy = session.Proxy{
		Server: strings.TrimSuffix(proxy.Scheme, "h") + "://" + proxy.Host, Bypass: cmp.Or(c.Settings.ProxyBypass, usual("NO_PROXY")),
		User: proxy.User.Username(), Password: password, Chosen: c.Settings.Proxy != "",
	}
	if !options.Proxy.Chosen { // A network's proxy cannot reach this machine's own servers.
		options.Proxy.Bypass += ";localhost;*.localhost;127.0.0.0/8;[::1]"
	}
	return nil
}

// SavedLogins is the folder of the state files that --restore keeps.
func (c *Call) SavedLogins() string { return home.Path(c.inNamespace("sessions")) }

// inNamespace keeps the files of namespaces apart, so that they share no login.
func (c *Call) inNamespace(name string) string {
	if c.Settings.Namespace == "" {
		return name
	}
	return name + "-" + string(c.Settings.Namespace)
}

// SavedLogin is the name of the file for a name given to --restore.
func SavedLogin(name Name) string { return string(name) + "-default.json" }

func (c *Call) chooseLogin(options *session.Options) error {
	s := c.Settings
	if options.Profile = c.Path(s.Profile); s.Profile != "" && !strings.Contains(s.Profile, "/") && !exists(options.Profile) {
		return fmt.Errorf("--profile takes a folder, such as ./%s; Reel does not copy Chrome's named profiles, but --auto-connect reaches them", s.Profile)
	}
	if s.Session == home.Workbench && s.Profile == "" && !options.IsAttached() {
		options.Profile, options.Restore = home.Path(c.inNamespace("profile")), home.State(string(s.Namespace))
	}
	name := s.SessionName
	switch {
	case s.Restore == nil || *s.Restore == "false":
	case *s.Restore == "" || *s.Restore == "true":
		name = cmp.Or(name, Name(c.OwnName(string(s.Session))))
	default:
		if err := name.UnmarshalText([]byte(*s.Restore)); err != nil {
			return fmt.Errorf("--restore %w", err)
		}
	}
	if name != "" {
		options.Restore = filepath.Join(c.SavedLogins(), SavedLogin(name))
	}
	if options.Restore != "" {
		options.RestoreKey = c.Key()
	}
	return nil
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}

// splitArgs cuts at new lines, and at each comma before a flag: a flag's own value may hold commas.
func splitArgs(list string) (args []string) {
	for line := range strings.Lines(list) {
		for i, part := range strings.Split(line, ",") {
			switch part = strings.TrimSpace(part); {
			case part == "":
			case i > 0 && len(args) > 0 && !strings.HasPrefix(part, "--"):
				args[len(args)-1] += "," + part
			default:
				args = append(args, part)
			}
		}
	}
	return args
}
