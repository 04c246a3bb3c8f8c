package daemon

import (
	"context"
	"strconv"
	"strings"

	"reel/browser/command"
	"reel/browser/live"
	"reel/browser/page"
	"reel/browser/selector"
)

// recordCommand tells the session's recording, if there is one, that a command is about to run.
// The workbench's buttons are commands too. Those that send input are heard in the page, and the rest here.
func (d *daemon) recordCommand(ctx context.Context, c *command.Call, line *command.Line) (ended func(error)) {
	found, ok := d.recordings.Load(c.Session.Name)
	if !ok || isQuiet(c) {
		return func(error) {}
	}
	r := found.(*recording)
	if !c.IsPerson() {
		if !line.Command.Acts() {
			return func(error) {}
		}
		r.locked(func() {
			r.look()
			r.commands, r.answers = r.commands+1, false
		})
		return func(error) { r.locked(func() { r.commands-- }) }
	}
	step := stepOf(ctx, c, line)
	if step.Kind == "" {
		r.cover(ctx, true)
		return func(error) {}
	}
	step.ID = "command " + strconv.FormatUint(d.events.count.Add(1), 10)
	r.locked(func() {
		r.look()
		r.steering, r.answers = line.Command.Category == "navigate", true
		r.emit(step, step.Kind == live.SignIn)
	})
	return func(err error) {
		r.locked(func() {
			r.look()
			if r.steering = false; err != nil {
				r.answers = false
				r.emit(live.Step{Kind: live.Void, ID: step.ID}, false)
			}
		})
	}
}

// stepOf is the step that a command of the workbench stands for, if the page does not report it.
func stepOf(ctx context.Context, c *command.Call, line *command.Line) live.Step {
	name, arguments := line.Command.Name, line.Positionals()
	words := append(strings.Fields(name), arguments...)
	switch name {
	case "open", "back", "forward", "reload", "scroll", "tab new", "set viewport", "set device":
		return live.Step{Kind: live.Command, Values: words}
	case "set credentials":
		return live.Step{Kind: live.SignIn, Values: arguments}
	case "dialog accept", "dialog dismiss":
		return answerStep(c.Page.Dialog(), words)
	case "tab":
		if len(arguments) > 0 {
			return tabStep(c, live.ShowTab, arguments[0])
		}
	case "tab close":
		return tabStep(c, live.CloseTab, append(arguments, string(c.Page.ID))[0])
	case "upload":
		input, _ := selector.Parse(arguments[0])
		// A script may open a chooser for an input that is not in the page. The click that led there names it then.
		target, _ := c.Page.LastingSelector(page.WithTimeout(ctx, 0), input)
		return live.Step{Kind: live.Upload, Target: target, Values: arguments[1:]}
	}
	return live.Step{}
}

// answerStep leaves out the dialogs that commands accept by themselves.
func answerStep(dialog *live.Dialog, words []string) live.Step {
	switch {
	case dialog == nil || dialog.Type == "alert":
		return live.Step{}
	case dialog.Type != "beforeunload":
		return live.Step{Kind: live.Answer, Values: words}
	case words[1] == "dismiss":
		return live.Step{Kind: live.Stayed}
	}
	return live.Step{}
}

func tabStep(c *command.Call, kind live.StepKind, name string) live.Step {
	meant, err := c.Session.FindTab(name)
	tabs, current := c.Session.Tabs()
	switch {
	case err != nil, meant == current && kind == live.ShowTab:
		return live.Step{}
	case meant == current:
		return live.Step{Kind: live.Command, Values: []string{"tab", "close"}}
	}
	step := live.Step{Kind: kind, Values: []string{meant.Page.URL()}}
	for _, tab := range tabs {
		if tab != meant && tab != current {
			step.Values = append(step.Values, tab.Page.URL())
		}
	}
	return step
}
