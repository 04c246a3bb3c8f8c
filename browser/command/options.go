package command

import (
	"strings"
	"time"

	"reel/browser/home"
	"reel/browser/session"
)

// SessionOptions are what the call's settings ask of a session's browser.
func (c *Call) SessionOptions() (session.Options, error) {
	s := c.Settings
	options := session.Options{
		Executable: s.Executable, Profile: c.Path(s.Profile), Headed: s.Headed, ShowScrollbars: !s.HideScrollbars,
		AllowFileAccess: s.AllowFileAccess, Args: splitArgs(s.Args), UserAgent: s.UserAgent, ManualDialogs: s.ManualDialogs,
		Env: c.Env,
	}
	if strings.Contains(s.Executable, "/") {
		options.Executable = c.Path(s.Executable)
	}
	for _, extension := range s.Extensions {
		options.Extensions = append(options.Extensions, c.Path(extension))
	}
	if s.IdleTimeout != nil {
		options.IdleTimeout = time.Duration(*s.IdleTimeout)
	} else if !s.Headed {
		options.IdleTimeout = time.Hour
	}
	if s.Session == home.Workbench && s.Profile == "" {
		options.Profile, options.Restore = home.Path("profile"), home.State()
		if s.Namespace != "" { // Namespaces share no login.
			options.Profile, options.Restore = options.Profile+"-"+string(s.Namespace), home.Path("state-"+string(s.Namespace)+".json")
		}
	}
	return options, nil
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
