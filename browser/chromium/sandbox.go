package chromium

import (
	"context"
	"errors"
	"fmt"
	"os"
	"regexp"
	"strings"
	"time"

	"github.com/go-rod/rod/lib/proto"
)

// ErrNoSandbox means that the browser would not start without the sandbox that the system denies it.
var ErrNoSandbox = errors.New("this system does not let the browser set up its sandbox")

var sandboxComplaint = regexp.MustCompile(`No usable sandbox|SUID sandbox helper|Failed to move to new namespace`)

// sandboxRefusal names the cause and the cure if a browser's last words were about its sandbox, and is nil otherwise.
func sandboxRefusal(executable, lastWords string) error {
	if !sandboxComplaint.MatchString(lastWords) {
		return nil
	}
	is := func(setting, value string) bool {
		text, _ := os.ReadFile("/proc/sys/" + strings.ReplaceAll(setting, ".", "/"))
		return strings.TrimSpace(string(text)) == value
	}
	const helper = "install a browser that brings a sandbox helper: Google Chrome's package, or Debian's chromium-sandbox"
	cause, cure := "user namespaces are denied to it, as they are in most containers", "give the container a seccomp profile that allows them, or "+helper
	switch {
	case is("kernel.apparmor_restrict_unprivileged_userns", "1"):
		cause = "AppArmor denies user namespaces to it, as on Ubuntu 23.10 and later"
		cure = "install Google Chrome's package, or give " + executable + " an AppArmor profile with the rule `userns,`"
	case is("kernel.unprivileged_userns_clone", "0"):
		cause, cure = "user namespaces are switched off", "run `sudo sysctl kernel.unprivileged_userns_clone=1`, or "+helper
	case is("user.max_user_namespaces", "0"):
		cause, cure = "user namespaces are switched off", "run `sudo sysctl user.max_user_namespaces=10000`, or "+helper
	}
	return fmt.Errorf("%w: %s\nTo keep the sandbox, %s.\nTo go without it, on sites that you trust, set AGENT_BROWSER_ARGS=--no-sandbox", ErrNoSandbox, cause, cure)
}

// IsSandboxed opens the browser's own report on its sandbox, which only Linux has.
func (p *Process) IsSandboxed(ctx context.Context) (bool, error) {
	var tab proto.TargetCreateTargetResult
	if err := p.Conn.Browser.Call(ctx, proto.TargetCreateTarget{URL: "chrome://sandbox"}, &tab); err != nil {
		return false, err
	}
	var attached proto.TargetAttachToTargetResult
	if err := p.Conn.Browser.Call(ctx, proto.TargetAttachToTarget{TargetID: tab.TargetID, Flatten: true}, &attached); err != nil {
		return false, err
	}
	report := p.Conn.Browser.Child(attached.SessionID)
	for ctx.Err() == nil && report.Err() == nil {
		var answer proto.RuntimeEvaluateResult
		if report.Call(ctx, proto.RuntimeEvaluate{Expression: "document.body?.innerText ?? ''"}, &answer) == nil {
			if text := answer.Result.Value.Str(); strings.Contains(text, "adequately sandboxed") {
				return !strings.Contains(text, "NOT adequately"), nil
			}
		}
		time.Sleep(20 * time.Millisecond) // The page is still loading.
	}
	return false, errors.Join(context.Cause(ctx), report.Err())
}
