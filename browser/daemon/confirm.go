package daemon

import (
	"bytes"
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"

	"reel/browser/command"
	"reel/browser/live"
	"reel/browser/wire"
)

const (
	confirmationLife = time.Minute
	mostUnconfirmed  = 100
	longestQuestion  = 64 << 10
)

var errDenied = errors.New("Action denied") //nolint:staticcheck // Scripts match agent-browser's words.

// unconfirmed is a command that waits for a person's word.
type unconfirmed struct {
	live.Confirmation
	call    *command.Call
	line    *command.Line
	address string // of its page, unmasked
	expiry  *time.Timer
	gone    chan struct{} // closed when it is decided or withdrawn
	allowed chan bool     // nil if its caller has left, and confirm is to run it
}

type confirmations struct {
	mu      sync.Mutex
	waiting []*unconfirmed
}

func (all *confirmations) list() (shown []live.Confirmation) {
	all.mu.Lock()
	defer all.mu.Unlock()
	for _, u := range all.waiting {
		shown = append(shown, u.Confirmation)
	}
	return shown
}

// seekConfirmation returns no error and no failed result only if the command may run now.
func (d *daemon) seekConfirmation(ctx context.Context, c *command.Call, line *command.Line, action string) (command.Result, error) {
	source := c.Getenv("REEL_SOURCE")
	switch {
	case c.Confirmed, c.IsPerson(), source == live.Agent && c.Getenv(live.ConfirmedVariable) != "":
		return command.Result{}, nil
	case source == live.Agent || isQuiet(c):
		return command.Result{}, errors.New(live.Unconfirmed)
	}
	u, err := d.question(c, line, action)
	if err != nil {
		return command.Result{}, err
	}
	if c.Settings.ConfirmInteractive && source != live.Assistant {
		return command.Result{}, cmp.Or(askAtTerminal(c, u), d.checkUnmoved(u))
	}
	// An assistant, or a script of the workbench, has no use for an id while somebody can answer there.
	if source != "" && d.events.isHeard() {
		u.allowed = make(chan bool, 1)
	}
	if err := d.post(u); err != nil {
		return command.Result{}, err
	}
	if u.allowed == nil {
		return d.notice(u, source == live.Assistant), nil
	}
	defer d.withdraw(u.ID)
	select {
	case <-u.gone:
	case <-ctx.Done():
		return command.Result{}, context.Cause(ctx)
	}
	if allowed, decided := <-u.allowed; !decided {
		return command.Result{}, fmt.Errorf("%w: nobody confirmed '%s' in the workbench within a minute", errDenied, action)
	} else if !allowed {
		return command.Result{}, fmt.Errorf("%w by the user", errDenied)
	}
	return command.Result{}, nil
}

// question says what a command would do, with any code that it has on its standard input.
func (d *daemon) question(c *command.Call, line *command.Line, action string) (*unconfirmed, error) {
	words := c.Shown(line)
	if slices.Contains(words, "--stdin") {
		input, err := io.ReadAll(c.Streams.In)
		if err != nil {
			return nil, err
		}
		c.Streams.In, words = &remoteStdin{all: input, data: bytes.NewReader(input)}, append(words, "<<<", string(input))
	}
	for i, word := range words {
		words[i] = d.sessions.Secrets.Mask(word)
		if quoted := strconv.Quote(words[i]); len(quoted) != len(words[i])+2 || word == "" || strings.Contains(word, " ") {
			words[i] = quoted
		}
	}
	u := &unconfirmed{call: c, line: line, address: d.addressOf(string(c.Settings.Session)), gone: make(chan struct{})}
	u.Confirmation = live.Confirmation{
		ID: "c_" + strings.ToLower(rand.Text()[:10]), Session: string(c.Settings.Session), Action: action,
		Command: strings.Join(words, " "), URL: shorten(&d.sessions.Secrets, u.address, 300),
	}
	if len(u.Command) > longestQuestion {
		return nil, errors.New("a command of more than 64 KiB is too long to be confirmed")
	}
	return u, nil
}

func (d *daemon) addressOf(session string) string {
	if s := started(d.sessions, session); s != nil {
		if _, tab := s.Tabs(); tab != nil && tab.Page.URL() != "about:blank" {
			return tab.Page.URL()
		}
	}
	return ""
}

// checkUnmoved keeps a word that was given for one page from being used on another.
func (d *daemon) checkUnmoved(u *unconfirmed) error {
	if d.addressOf(u.Session) != u.address {
		return errors.New("the session has gone to another page since the command was given, so it was not run; give it again")
	}
	return nil
}

func askAtTerminal(c *command.Call, u *unconfirmed) error {
	var answer string
	if input, ok := c.Streams.In.(*remoteStdin); ok && input.data == nil {
		answer = input.ask(command.Printable(fmt.Sprintf("Confirm '%s': %s\nAllow? [y/N] ", u.Action, u.Command)))
	}
	switch strings.ToLower(strings.TrimSpace(answer)) {
	case "y", "yes":
		return nil
	case "":
		return fmt.Errorf("%w: '%s' needs a yes, typed at a terminal", errDenied, u.Action)
	}
	return errDenied
}

func (d *daemon) notice(u *unconfirmed, forAssistant bool) command.Result {
	program, lead := "reel", "Run:"
	if d.namespace != "" {
		program += " --namespace " + d.namespace
	}
	if forAssistant {
		lead = "Only the user can allow it, within a minute. Ask them to run:"
	}
	return command.Result{
		Text:   fmt.Sprintf("Confirmation required:\n  %s: %s\n  %s %s confirm %s\n  Or:  %[4]s deny %[5]s", u.Action, u.Command, lead, program, u.ID),
		Data:   command.Fields{"confirmation_required": true, "confirmation_id": u.ID, "action": u.Action},
		Failed: true,
	}
}

// post shows a command to the viewers. The daemon stays for it, although it may have no session yet.
func (d *daemon) post(u *unconfirmed) error {
	defer d.sessions.Changed.Notify()
	d.confirmations.mu.Lock()
	defer d.confirmations.mu.Unlock()
	if len(d.confirmations.waiting) == mostUnconfirmed {
		return fmt.Errorf("%d commands wait for a confirmation already", mostUnconfirmed)
	}
	d.countClient(1)
	d.confirmations.waiting = append(d.confirmations.waiting, u)
	u.expiry = time.AfterFunc(confirmationLife, func() { d.withdraw(u.ID) })
	return nil
}

// take gives a waiting command to one caller only, who must release it.
func (d *daemon) take(id string) *unconfirmed {
	defer d.sessions.Changed.Notify()
	d.confirmations.mu.Lock()
	defer d.confirmations.mu.Unlock()
	i := slices.IndexFunc(d.confirmations.waiting, func(u *unconfirmed) bool { return u.ID == id })
	if i < 0 {
		return nil
	}
	u := d.confirmations.waiting[i]
	d.confirmations.waiting = slices.Delete(d.confirmations.waiting, i, i+1)
	return u
}

func (d *daemon) release(u *unconfirmed) {
	u.expiry.Stop()
	if u.allowed != nil {
		close(u.allowed)
	}
	close(u.gone)
	d.countClient(-1)
}

func (d *daemon) withdraw(id string) {
	if u := d.take(id); u != nil {
		d.release(u)
	}
}

// withdrawAll drops what waits in the call's session, or in every session of its scope.
func (d *daemon) withdrawAll(c *command.Call, everySession bool) {
	for _, waiting := range d.confirmations.list() {
		if waiting.Session == string(c.Settings.Session) || everySession && c.InScope(waiting.Session) {
			d.withdraw(waiting.ID)
		}
	}
}

// decide is what confirm and deny do.
func (d *daemon) decide(ctx context.Context, c *command.Call, id string, allow bool) (command.Result, error) {
	if source := c.Getenv("REEL_SOURCE"); allow && (source == live.Assistant || source == live.Agent) {
		return command.Result{}, errors.New("only the user can confirm an action, in a terminal or in the workbench")
	}
	u := d.take(id)
	if u == nil {
		return command.Result{}, fmt.Errorf("No pending confirmation %s: it was decided, or its minute is over", id) //nolint:staticcheck // Scripts match agent-browser's first words.
	}
	defer d.release(u)
	moved := d.checkUnmoved(u)
	if u.allowed != nil {
		u.allowed <- allow && moved == nil
	}
	data := command.Fields{"confirmed": true, "action": u.Action}
	switch {
	case !allow:
		return command.Result{Text: "✓ Action denied", Data: command.Fields{"denied": true, "action": u.Action}}, nil
	case moved != nil || u.allowed != nil:
		return command.Result{Text: "✓ Action confirmed", Data: data}, moved
	}
	again := &command.Call{
		Dir: u.call.Dir, Env: u.call.Env, Table: d.table, Sessions: d.sessions, Confirmed: true,
		Streams: wire.Streams{In: u.call.Streams.In, Out: c.Streams.Out, Err: c.Streams.Err},
	}
	problem := again.Resolve(u.line)
	again.Settings.JSON = c.Settings.JSON
	outcome := d.report(ctx, again, u.line, problem)
	for _, warning := range outcome.Warnings {
		c.Warn("%s", warning)
	}
	data["result"] = command.Fields{"id": id, "success": outcome.Exit() == 0, "data": outcome.Data}
	outcome.Data = data
	return outcome.Result, outcome.Err
}
