package agent

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"reel/browser/command"
	"reel/browser/live"
	"reel/browser/selector"
	"reel/scripts/quote"
)

var errRefused = errors.New("the user refused this; do not try it again")

// fatal is an error that ends the run, where any other only fails a command.
type fatal struct{ error }

// split cuts a model's command into words. The text of a file or a shell command stays as it is.
func split(text string) ([]string, error) {
	text = strings.TrimPrefix(strings.TrimSpace(text), "reel ")
	verb, _, _ := strings.Cut(text, " ")
	tool, isTool := tools()[verb]
	if !isTool || tool.words == 0 {
		return command.SplitWords(text)
	}
	words := strings.SplitN(text, " ", 1+tool.words)
	if len(words) <= tool.words {
		return nil, fmt.Errorf("%s needs more arguments", verb)
	}
	for i, word := range words {
		if unquoted, _ := command.SplitWords(word); len(unquoted) == 1 && strings.ContainsAny(word[:1], `"'`) {
			words[i] = unquoted[0]
		}
	}
	return words, nil
}

func spell(words []string) string { return quote.Join(quote.Word, words) }

func mapped(words []string, change func(string) string) []string {
	changed := make([]string, len(words))
	for i, word := range words {
		changed[i] = change(word)
	}
	return changed
}

func (r *run) performText(ctx, turn context.Context, text string) (done bool, err error) {
	words, err := split(text)
	if err != nil || len(words) == 0 {
		r.report(text, "", errors.Join(err, errors.New("this is not a command")))
		return false, nil
	}
	return r.perform(ctx, turn, Line{Words: words})
}

// perform runs a line with placeholders in it, and reports how that went. Its error ends the run.
// An action gets to finish when the turn is interrupted, so that it is known whether it happened.
func (r *run) perform(ctx, turn context.Context, line Line) (done bool, err error) {
	var output string
	if err = r.checkVariables(ctx, line.Words); err == nil {
		if tool, isTool := tools()[line.Words[0]]; isTool {
			output, err = r.useTool(ctx, tool, line)
		} else {
			line.Words, output, err = r.drive(ctx, turn, line.Words)
		}
	}
	if end, isFatal := errors.AsType[fatal](err); isFatal {
		return false, end.error
	}
	if err != nil && turn.Err() != nil {
		err = errors.New("the user interrupted this")
	}
	r.learnSecrets(ctx)
	r.report(spell(line.Words), output, err)
	return err == nil, context.Cause(ctx)
}

// drive gives the browser a command, and returns it as a script should have it.
func (r *run) drive(ctx, turn context.Context, words []string) (lasting []string, output string, err error) {
	line, err := r.parse(mapped(words, r.variables.expand))
	if err != nil {
		return words, "", err
	}
	lasting = slices.Clone(words)
	for _, at := range line.ElementWords() {
		given := line.Words[at]
		if line.Words[at], err = r.lastingSelector(turn, given, line.Command.Acts()); err != nil {
			return words, "", err
		} else if line.Words[at] != given {
			lasting[at] = r.variables.hide(line.Words[at])
		}
	}
	if line.Command.Acts() {
		r.keepDownloads(turn)
	}
	if turn.Err() != nil {
		return lasting, "", turn.Err()
	}
	if err := r.clear(ctx, line, lasting); err != nil {
		return lasting, "", err
	}
	acts, isCheck := line.Command.Acts(), isAmong(line.Command.Name, "expect")
	if acts {
		r.attempt.passed, turn = "", ctx
	}
	output, err = r.send(ctx, turn, line)
	switch {
	case isCheck && err == nil:
		r.attempt.passed, r.attempt.failed = spell(lasting), ""
	case isCheck && turn.Err() == nil:
		r.attempt.passed, r.attempt.failed = "", spell(lasting)
	case acts && errors.Is(err, errRefused):
		r.addLine(Line{Comment: "Left out, since the user refused it or a request that it caused: " + spell(lasting)})
	case err == nil && isAmong(line.Command.Name, "fill,type"):
		r.nameNewPassword(ctx, lasting)
	case err == nil && handlesFiles(line.Words, line.Command.Name) && isAmong(line.Command.Name, "download,wait"):
		lasting = r.withDownloadPath(lasting, output)
	}
	if err == nil && !isAmong(line.Command.Name, "snapshot,console,errors,network,tab list,dialog status,diff snapshot") {
		r.addLine(Line{Words: lasting})
	}
	return lasting, withoutCredentials(line, output), err
}

// nameNewPassword makes a variable of a password that the model has read or made up. A stored run masks it, and
// its script would type the mask.
func (r *run) nameNewPassword(ctx context.Context, words []string) {
	known := r.learnSecrets(ctx)
	for at := 2; at < len(words); at++ {
		if slices.Contains(known, words[at]) {
			words[at] = r.takeIn(r.variables.addPassword(words[at]))
		}
	}
}

// send runs a command, and sees to the requests that are held meanwhile.
func (r *run) send(ctx, turn context.Context, line *command.Line) (string, error) {
	for {
		output, err := r.browser.run(turn, line.Words...)
		if err != nil && strings.HasSuffix(err.Error(), live.Unconfirmed) {
			decision := "The agent wants to run: " + spell(mapped(line.Words, r.variables.hide))
			if err := r.consent(ctx, Guard, decision, "Your guards ask before this kind of action. May it run?"); err != nil {
				return "", err
			}
			output, err = r.browser.confirmed().run(turn, line.Words...)
		}
		held, refused, problem := r.settleHolds(ctx)
		switch {
		case problem != nil:
			return "", fatal{problem}
		case refused:
			return "", errRefused
		case held && err == nil: // What it printed is from before the request went out.
			return "", nil
		case !held || line.Command.Acts():
			return output, err
		}
	}
}

// lastingSelector must replace a ref. It improves on CSS where it can, but not in a check, whose meaning would change.
func (r *run) lastingSelector(ctx context.Context, word string, acts bool) (string, error) {
	parsed, err := selector.Parse(word)
	if err != nil {
		return word, nil //nolint:nilerr // It is a time or a path, or else the command will say what is wrong.
	}
	switch kind := parsed.Steps[0].Kind; {
	case kind == selector.Ref || kind == selector.Node:
		return r.browser.look(ctx, "get", "selector", word)
	case acts && len(parsed.Steps) == 1 && (kind == selector.CSS || kind == selector.XPath):
		if lasting, err := r.browser.look(ctx, "get", "selector", word, "--timeout", "0"); err == nil {
			return lasting, nil
		}
	}
	return word, nil
}

// withoutCredentials drops the headers of a request that hold a login.
func withoutCredentials(line *command.Line, output string) string {
	if !line.Command.PrivateOutput {
		return output
	}
	return strings.Join(slices.DeleteFunc(strings.Split(output, "\n"), func(line string) bool {
		name, _, _ := strings.Cut(strings.ToLower(line), `": `)
		return slices.ContainsFunc([]string{"cookie", "auth", "token", "key", "secret"}, func(part string) bool { return strings.Contains(name, part) })
	}), "\n")
}
