package command

import (
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"reel/browser/guard"
)

// Pile is a setting with one value to a line. Each place that sets it adds to it.
type Pile string

// UnmarshalText adds values.
func (p *Pile) UnmarshalText(text []byte) error {
	if strings.TrimSpace(string(text)) == "" {
		return errors.New("needs a value")
	}
	*p += Pile(strings.TrimSpace(string(text)) + "\n")
	return nil
}

// Latch is a switch that stays on once any place has turned it on.
type Latch bool

// UnmarshalText may turn it on.
func (l *Latch) UnmarshalText(text []byte) error {
	*l = *l || Latch(IsOn(string(text)))
	return nil
}

func (c *Call) policyFiles() (paths []string) {
	for line := range strings.Lines(string(c.Settings.ActionPolicy)) {
		paths = append(paths, c.Path(strings.TrimSpace(line)))
	}
	slices.Sort(paths)
	return slices.Compact(paths)
}

// OwnGuards reads the guards that the call's settings ask for.
func (c *Call) OwnGuards() (guard.Rules, error) {
	s := c.Settings
	rules := guard.Rules{Domains: s.AllowedDomains, Boundaries: bool(s.ContentBoundaries), MaxOutput: s.MaxOutput}
	for _, path := range c.policyFiles() {
		policy, err := guard.ReadPolicy(path)
		if err != nil {
			return rules, err
		}
		rules.Policies = append(rules.Policies, policy)
	}
	if s.ConfirmActions != "" {
		rules.Policies = append(rules.Policies, guard.Confirming(string(s.ConfirmActions)))
	}
	return rules, nil
}

// CheckNames refuses rules that restrict something unknown, which is more likely a slip than harmless.
func (t *Table) CheckNames(rules guard.Rules) error {
	for _, policy := range rules.Policies {
		for _, name := range policy.Restricted() {
			_, lacking := t.Lacking[name]
			isNamed := func(c *Command) bool { return slices.Contains(c.policyNames(), name) }
			if !lacking && !slices.Contains(guard.Categories, name) && !slices.ContainsFunc(t.All(), isNamed) {
				return fmt.Errorf("%s names %q, which is no command and no category, so every action is refused; the categories are %s",
					policy.Source, name, strings.Join(guard.Categories, ", "))
			}
		}
	}
	return nil
}

func (c *Command) policyNames() []string {
	group, _, _ := strings.Cut(c.Name, " ")
	names := append([]string{c.Name, group}, c.Aliases...)
	for i, name := range names {
		names[i] = guard.Plain(name)
	}
	return names
}

// Categorizer is implemented by arguments on which it depends what their command does.
type Categorizer interface {
	Categories(declared string) []string
}

// settingCategories are the flags that do on any command what a command of that category does.
var settingCategories = map[string]string{
	"--init-script": "eval", "--extension": "eval", "--headers": "network",
	"--state": "state", "--restore": "state", "--session-name": "state", "--profile": "state",
}

// Action is the line as a policy sees it.
func (l *Line) Action() guard.Action {
	if l.Command.Category == "" {
		return guard.Action{}
	}
	categories := []string{l.Command.Category}
	if arguments, depends := reflect.TypeAssert[Categorizer](l.arguments); depends {
		categories = arguments.Categories(l.Command.Category)
	}
	categories = append(categories, l.Command.Also...)
	for _, flag := range l.SettingFlags() {
		if category := settingCategories[flag]; category != "" {
			categories = append(categories, category)
		}
	}
	return guard.Action{Categories: categories, Names: l.Command.policyNames()}
}

// GuardVariables give the guards of all the call's settings, added up, to programs in other folders.
func (c *Call) GuardVariables() (env []string) {
	s := c.Settings
	for name, value := range map[string]string{
		"ALLOWED_DOMAINS": string(s.AllowedDomains), "ACTION_POLICY": strings.Join(c.policyFiles(), "\n"),
		"CONFIRM_ACTIONS": strings.TrimSpace(string(s.ConfirmActions)), "MAX_OUTPUT": strconv.Itoa(int(s.MaxOutput)),
		"CONTENT_BOUNDARIES": strconv.FormatBool(bool(s.ContentBoundaries)), "PROXY": s.Proxy, "PROXY_BYPASS": s.ProxyBypass,
	} {
		if value != "" && value != "0" && value != "false" {
			env = append(env, envPrefix+name+"="+value)
		}
	}
	return env
}
