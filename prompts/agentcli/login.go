package agentcli

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"os"
	"strings"

	"reel/browser/command"
	"reel/browser/home"
	"reel/prompts/agent"
)

// borrowLogin heeds only flags, since a variable or a settings file was written for scripts.
func borrowLogin(ctx context.Context, c *command.Call, workbench bool) ([]byte, error) {
	switch {
	case c.HasFlag("--state"):
		text, err := c.Key().Read(c.Path(c.Settings.State))
		if err != nil {
			return nil, fmt.Errorf("cannot read the state file: %w", err)
		}
		return c.Key().Seal(text), nil
	case c.HasFlag("--profile"):
		profile := c.Path(c.Settings.Profile)
		if info, err := os.Stat(profile); err != nil || !info.IsDir() {
			return nil, fmt.Errorf("there is no profile to lend at %s", profile)
		}
		return borrowFrom(ctx, c, "lender-"+strings.ToLower(rand.Text()[:8]), profile)
	case workbench:
		return borrowFrom(ctx, c, home.Workbench, "")
	}
	return nil, nil
}

// borrowFrom keeps the usual variables and settings file from adding another login, and passes on what starts the browser.
func borrowFrom(ctx context.Context, c *command.Call, session, profile string) ([]byte, error) {
	empty, err := os.CreateTemp("", "reel-settings")
	if err != nil {
		return nil, err
	}
	defer os.Remove(empty.Name())
	_, err = empty.WriteString("{}")
	if err = errors.Join(err, empty.Close()); err != nil {
		return nil, err
	}
	settings := c.Settings
	settings.ForgetLogins()
	env := []string{"REEL_GRID="}
	for name, value := range map[string]string{
		"CONFIG": empty.Name(), "PROFILE": profile, "EXECUTABLE_PATH": settings.Executable, "ARGS": settings.Args,
		"STATE": "", "RESTORE": "", "SESSION_NAME": "", "CDP": "", "AUTO_CONNECT": "",
	} {
		env = append(env, "AGENT_BROWSER_"+name+"="+value)
	}
	return agent.BorrowLogin(ctx, string(settings.Namespace), session, env)
}
