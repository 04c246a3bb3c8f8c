package command

import (
	"slices"
	"strings"
)

// lackingSettings are those of agent-browser that Reel refuses by name, since ignoring them would change what a script does.
var lackingSettings = []struct{ names, harmless, reason string }{
	{"provider ios-device ios-udid device", "", "it drives Chromium on this machine, or through --cdp"},
	{"engine", "chrome", "it drives only Chromium"},
	{"enable", "", "it has no React tools"},
	{"plugins", "", "it has no plugins"},
	{"credential-provider item", "", "it has no plugins; pipe the password into `auth save --password-stdin`"},
	{"webgpu", "", "pass Chromium's own flags with --args"},
	{"ca-cert no-ca-cert use-system-ca", "", "add the certificate to the system, or use --ignore-https-errors"},
	{"model verbose quiet", "", "they belong to agent-browser's chat"},
	{"stream-port", "", "the workbench shows sessions live"},
	{"debug", "", "errors say what went wrong, and the workbench's debug log shows every command"},
	{"no-webmcp", "", "it never turns WebMCP on"},
	{"pin-tab no-pin-tab", "", "a session stays on its tab, and moves only to one that it opens"},
	{"contact-sheet contact-sheet-threshold", "", "`record` makes only the video"},
	{"restore-check-url restore-check-text restore-check-fn", "", "check the login with `wait` after `open`"},
	{"input-mode", "instant", "add --human to a click, drag or mouse move"},
	{"policy", "", "name the file with --action-policy or AGENT_BROWSER_ACTION_POLICY"},
}

// lackingSetting recognises a name however flags, variables and config files spell it.
func lackingSetting(name, value string) (reason string, lacking bool) {
	plain := strings.NewReplacer("-", "", "_", "").Replace
	for _, group := range lackingSettings {
		if slices.Contains(strings.Fields(plain(group.names)), strings.ToLower(plain(name))) {
			return group.reason, !slices.Contains([]string{"", "0", "false", "[]", group.harmless}, value)
		}
	}
	return "", false
}

func lackingFlag(name string) (reason string, lacking bool) {
	if name == "-p" {
		name = "--provider"
	}
	return lackingSetting(name, "true")
}
