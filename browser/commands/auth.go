package commands

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/url"
	"strings"
	"time"

	"reel/browser/command"
	"reel/browser/page"
	"reel/browser/selector"
	"reel/browser/vault"
)

type loginName struct {
	Name command.Name `arg:"name"`
}

type formSelectors struct {
	UsernameField selector.Selector `flag:"--username-selector" value:"selector" help:"The field for the name, if Reel does not find it"`
	PasswordField selector.Selector `flag:"--password-selector" value:"selector" help:"The field for the password"`
	Submit        selector.Selector `flag:"--submit-selector" value:"selector" help:"The button that sends the form"`
}

type saveLoginArgs struct {
	loginName
	URL      string `flag:"--url" value:"url" help:"The page with the login form"`
	Username string `flag:"--username" value:"name" help:"The name or email address"`
	Stdin    bool   `flag:"--password-stdin" help:"Read the password from standard input"`
	Password string `flag:"--password" value:"text" secret:"yes" help:"Or give it here, where other programs and the shell's history see it"`
	formSelectors
}

type logInArgs struct {
	loginName
	URL  string `flag:"--url" value:"url" help:"Start at this address; the form must still be on the saved origin"`
	Stay bool   `flag:"--no-navigate" help:"Use the form on the current page"`
	formSelectors
}

func authCommands() []*command.Command {
	about := func(name, summary string) spec {
		return spec{Name: "auth " + name, Summary: summary, Category: "state", Needs: command.Daemon}
	}
	return []*command.Command{
		command.Define(about("save", "Keep a name and password, encrypted"), saveLogin),
		command.Define(spec{
			Name: "auth login", Summary: "Sign in with a saved login", Category: "fill", Needs: command.Turn, Restarts: true,
			Details: "It types only on the saved origin, and fails unless the site takes the login.",
		}, logIn),
		command.Define(about("list", "List the saved logins"), listLogins),
		command.Define(about("show", "Print a saved login, without its password"), showLogin),
		command.Define(about("delete", "Remove a saved login"), func(_ context.Context, c *call, args loginName) (result, error) {
			return command.Done(fields{"deleted": args.Name}), c.Vault().Delete(string(args.Name))
		}),
	}
}

func saveLogin(_ context.Context, c *call, args saveLoginArgs) (result, error) {
	if args.URL == "" || args.Username == "" || args.Stdin == (args.Password != "") {
		return result{}, errors.New("auth save needs --url, --username, and one of --password-stdin and --password")
	}
	address, err := url.Parse(fullAddress(args.URL))
	if err != nil || address.Hostname() == "" || address.User != nil || page.OriginOf(address.String()) == "" {
		return result{}, errors.New("--url must be a web address with no password in it, such as https://example.com/login")
	}
	if args.Stdin {
		text, err := readStdin(c)
		if args.Password = strings.TrimRight(text, "\r\n"); err != nil {
			return result{}, err
		}
	} else {
		c.Warn("other programs and the shell's history can see --password; --password-stdin keeps it from them")
	}
	if args.Password == "" || strings.ContainsAny(args.Password, "\r\n") {
		return result{}, errors.New("the password must be one line of text")
	}
	warnOfWeakKey(c)
	return command.Done(fields{"saved": args.Name}), c.Vault().Save(string(args.Name), vault.Login{
		URL: fullAddress(args.URL), Username: args.Username, Password: args.Password, Created: time.Now().UTC().Truncate(time.Second),
		UsernameSelector: args.UsernameField.Text, PasswordSelector: args.PasswordField.Text, SubmitSelector: args.Submit.Text,
	})
}

func warnOfWeakKey(c *call) {
	if c.Key().IsWeak() {
		c.Warn("%s is short enough to guess; `openssl rand -hex 32` makes a good one", vault.KeyVariable)
	}
}

func logIn(ctx context.Context, c *call, args logInArgs) (result, error) {
	login, err := c.Vault().Read(string(args.Name))
	if err != nil {
		return result{}, err
	}
	choose := func(given selector.Selector, saved string) selector.Selector {
		if given.IsZero() && saved != "" {
			given, _ = selector.Parse(saved) // It was parsed before it was saved.
		}
		return given
	}
	// `auth show` prints the rest, where gaps would give such a password away.
	if !strings.Contains(login.Username+" "+login.URL, login.Password) {
		c.Session.Withhold(login.Password)
	}
	if !args.Stay {
		if err := visit(ctx, c, cmp.Or(args.URL, login.URL)); err != nil {
			return result{}, err
		}
	}
	before := standingOf(ctx, c)
	err = c.Page.SignIn(ctx, page.SignIn{
		URL: login.URL, Username: login.Username, Password: login.Password,
		UsernameField: choose(args.UsernameField, login.UsernameSelector),
		PasswordField: choose(args.PasswordField, login.PasswordSelector),
		Submit:        choose(args.Submit, login.SubmitSelector),
	})
	if err != nil {
		return result{}, fmt.Errorf("not logged in as %s: %w", args.Name, err)
	}
	if !before.hasChanged(ctx, c) { // It is no failure: some sites note a login only on their own side.
		c.Warn("the site may have refused it: no cookie or storage item changed, and it led to no other page; check with `expect`")
		return result{Text: fmt.Sprintf("Sent the login '%s'", args.Name), Data: fields{"loggedIn": nil, "name": args.Name}}, nil
	}
	return result{Text: fmt.Sprintf("✓ Logged in as '%s'", args.Name), Data: fields{"loggedIn": true, "name": args.Name}}, nil
}

func listLogins(_ context.Context, c *call, _ none) (result, error) {
	names, err := c.Vault().Names()
	profiles, lines := []fields{}, []string{"Auth profiles:"}
	for _, name := range names {
		login, err := c.Vault().Read(name)
		if err != nil {
			c.Warn("%v", err)
		}
		profiles = append(profiles, fields{"name": name, "url": login.URL, "username": login.Username})
		lines = append(lines, "  "+strings.TrimSpace(name+" "+login.Username+" "+login.URL))
	}
	if len(names) == 0 {
		lines = []string{"No auth profiles saved"}
	}
	return command.Lines(lines, fields{"profiles": profiles}), err
}

func showLogin(_ context.Context, c *call, args loginName) (result, error) {
	login, err := c.Vault().Read(string(args.Name))
	profile := fields{"name": args.Name, "url": login.URL, "username": login.Username}
	for name, text := range map[string]string{
		"usernameSelector": login.UsernameSelector, "passwordSelector": login.PasswordSelector, "submitSelector": login.SubmitSelector,
	} {
		if profile[name] = nil; text != "" {
			profile[name] = text
		}
	}
	text := fmt.Sprintf("Name: %s\nURL: %s\nUsername: %s\nCreated: %s", args.Name, login.URL, login.Username, login.Created.Format(time.RFC3339))
	return result{Text: text, Data: fields{"profile": profile}}, err
}
