package agent

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"reel/browser/command"
	"reel/browser/environ"
	"reel/browser/fence"
	"reel/browser/page"
	"reel/browser/secret"
)

// consent returns nil only if the user allows it.
func (r *run) consent(ctx context.Context, reason Reason, decision, question string) error {
	answer, err := r.ask(ctx, Checkpoint{Reason: reason, Decision: decision, Question: question})
	if err != nil {
		return fatal{err}
	} else if !answer.Allow {
		return errRefused
	}
	return nil
}

// clear asks for all the consent that a browser command needs. shown is its words with placeholders.
func (r *run) clear(ctx context.Context, line *command.Line, shown []string) error {
	name, decision := line.Command.Name, "The agent wants to run: "+spell(shown)
	if name == "eval" || name == "wait" && slices.ContainsFunc(line.Words, hasFlag("--fn", "-f")) {
		if slices.ContainsFunc(line.Words, hasFlag("-b", "--base64", "--stdin")) {
			return errors.New("write the code out, so that the user can read it")
		}
		return r.consent(ctx, Eval, decision, "May it run this code in the page?")
	}
	if secrets := r.secretsIn(shown); secrets != "" && !isAmong(name, "expect") {
		if doubt := r.doubtAboutField(ctx, line); doubt != "" {
			if err := r.consent(ctx, Secret, decision, doubt+" May it use "+secrets+" here?"); err != nil {
				return err
			}
		}
	}
	if !handlesFiles(line.Words, name) {
		return nil
	}
	for at, word := range line.Words {
		// One argument of screenshot may be a path although it stands in a selector's place.
		if slices.Contains(line.ElementWords(), at) && name != "screenshot" && name != "wait" {
			continue
		}
		shown[at] = strings.Replace(shown[at], r.browser.daemon.Dir+"/", "./", 1) // A script has a folder of its own.
		// A path may start like a flag, so the word as a whole must be inside too.
		if _, value, isFlag := strings.Cut(word, "="); isFlag && strings.HasPrefix(word, "-") && isInside(word) {
			word = value
		} else if users := filepath.Join(r.options.Dir, word); name == "upload" && at > 1 && isInside(word) && !exists(r.browser.path(word)) && exists(users) {
			word, line.Words[at], shown[at] = users, users, users
		}
		if err := r.clearPath(ctx, word, "The agent wants to run: "+spell(shown)); err != nil {
			return err
		}
	}
	return nil
}

func handlesFiles(words []string, name string) bool {
	return isAmong(name, "upload,download,screenshot,pdf,responsive,diff") || name == "wait" && slices.ContainsFunc(words, hasFlag("--download", "-d"))
}

func isInside(path string) bool {
	return path == "" || filepath.IsLocal(path) && !strings.HasPrefix(path, "~")
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}

func (r *run) clearPath(ctx context.Context, path, decision string) error {
	if within, err := filepath.Rel(r.browser.daemon.Dir, path); isInside(path) || err == nil && isInside(within) {
		return nil
	}
	return r.consent(ctx, File, decision, path+" is outside the run's folder. May it use that file?")
}

func (r *run) secretsIn(words []string) string {
	names := slices.DeleteFunc(r.variables.usedIn(strings.Join(words, " ")), func(name string) bool { return !secret.IsVariable(name) })
	return strings.Join(mapped(names, placeholder), " and ")
}

// doubtAboutField is empty for a command that types into a password field of an approved site.
func (r *run) doubtAboutField(ctx context.Context, line *command.Line) string {
	var field page.Details
	if isAmong(line.Command.Name, "fill,type") {
		text, _ := r.browser.look(ctx, "get", "details", line.Words[line.ElementWords()[0]])
		_ = json.Unmarshal([]byte(text), &field) // What cannot be read is no password field.
	}
	switch {
	case !field.Secret:
		return "This is not a password field."
	case !fence.Covers(r.approvedSites, field.Origin):
		return "This field belongs to " + cmp.Or(fence.SiteOf(field.Origin), "an unknown site") + ", which is not among the sites that you approved."
	}
	return ""
}

// checkVariables makes sure that those in a command have values, and are the run's to use.
func (r *run) checkVariables(ctx context.Context, words []string) error {
	for _, name := range r.variables.usedIn(strings.Join(words, " ")) {
		if r.variables.all()[name] == "" {
			return fmt.Errorf("%s has no value here; ask the user for it", placeholder(name))
		}
		if r.variables.foreign && environ.Get(r.variables.env, name) != "" && !r.lent[name] {
			if err := r.consent(ctx, Secret, "The agent wants to run: "+spell(words), "This task was handed to you. May it use your variable "+name+"?"); err != nil {
				return err
			}
			r.lent[name] = true
		}
	}
	return nil
}
