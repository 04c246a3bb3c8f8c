package agent

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"reel/browser/phrase"
	"reel/browser/textfile"
	"reel/prompts/model"
	"reel/scripts/runs"
)

// tool is a command that is the agent's own, and not the browser's.
type tool struct {
	words int // how many arguments it takes, the last of which is the rest of the line; 0 for any number
	use   func(*run, context.Context, *Line) (string, error)
	// bash writes it for a script, given a way to quote. It is nil for a tool that a script does not need.
	bash func(line Line, quote func(string) string) string
}

func tools() map[string]tool {
	return map[string]tool{
		"substep": {words: 1, use: (*run).addSubstep},
		"look":    {use: (*run).lookAt},
		"file": {words: 2, use: (*run).makeFile, bash: func(line Line, quote func(string) string) string {
			write := "printf %s " + quote(line.Words[2]) + " >" + quote(line.Words[1])
			if dir := filepath.Dir(line.Words[1]); dir != "." {
				return "mkdir -p -- " + quote(dir) + " && " + write
			}
			return write
		}},
		"shell": {words: 1, use: (*run).runShell, bash: shellLine},
		"serve": {words: 2, use: (*run).serve, bash: serveLines},
	}
}

// takes reports whether a line has the tool's number of arguments, which one from a handoff may not.
func (t tool) takes(line Line) bool { return t.words == 0 || len(line.Words) == 1+t.words }

func (r *run) useTool(ctx context.Context, t tool, line Line) (string, error) {
	if !t.takes(line) {
		return "", fmt.Errorf("%s takes %d arguments", line.Words[0], t.words)
	}
	output, err := t.use(r, ctx, &line)
	if _, isFatal := errors.AsType[fatal](err); isFatal {
		return "", err
	}
	remark := r.newRemark(runs.Tool, spell(line.Words))
	if remark.Answer = r.hide(output); err != nil {
		remark.Problem = r.hide(err.Error())
	} else if t.bash != nil {
		r.addLine(line)
	}
	r.keeper.Remark(remark)
	return output, err
}

// addSubstep gives the new step no right to submit, since nobody has approved it.
func (r *run) addSubstep(_ context.Context, line *Line) (output string, err error) {
	r.update(func(s *State) {
		at := s.Plan.Current()
		for !r.attempt.begun && s.Plan.Steps[at].Added && at+1 < len(s.Plan.Steps) { // It follows those of the same turn.
			at++
		}
		if len(s.Plan.Steps) >= 2*mostSteps {
			err = errors.New("the plan has too many steps")
			return
		}
		s.Plan.Steps = slices.Insert(s.Plan.Steps, at, Step{Action: phrase.Shorten(phrase.OneLine(line.Words[1]), 200), Added: true})
		r.attempt.begun = false
	})
	return "", err
}

func (r *run) makeFile(ctx context.Context, line *Line) (string, error) {
	name, decision := r.variables.expand(line.Words[1]), "The agent wants to run: "+spell(line.Words)
	if secrets := r.secretsIn(line.Words); secrets != "" {
		return "", fmt.Errorf("%s may not be written to a file", secrets)
	}
	if err := r.clearPath(ctx, name, decision); err != nil {
		return "", err
	}
	if strings.HasPrefix(name, "~/") { // A script's quotes would keep the ~.
		line.Words[1] = r.browser.path(name)
	}
	defer r.noteDownloads()
	return "", textfile.Write(r.browser.path(name), []byte(r.variables.expand(line.Words[2])), 0o600)
}

const (
	mostImages   = 4
	largestImage = 5 << 20
)

// lookAt attaches pictures to the next prompt.
func (r *run) lookAt(ctx context.Context, line *Line) (string, error) {
	if !r.options.Model.Images {
		return "", errors.New("this model takes no pictures")
	}
	names := line.Words[1:]
	if len(names) == 0 {
		names = []string{"look.jpg"}
		if _, err := r.browser.run(ctx, "screenshot", names[0]); err != nil {
			return "", err
		}
	}
	if most := min(mostImages, r.options.Model.Room()/2/model.ImageTokens); len(r.memory.images)+len(names) > most {
		return "", fmt.Errorf("a turn has room for %d pictures", most)
	}
	for _, name := range names {
		if err := r.clearPath(ctx, name, "The agent wants to show the model "+name); err != nil {
			return "", err
		}
		if info, err := os.Stat(r.browser.path(name)); err != nil || !info.Mode().IsRegular() || info.Size() > largestImage {
			return "", fmt.Errorf("%s is not a picture of up to 5 MiB", name)
		}
		image, err := os.ReadFile(r.browser.path(name))
		if kind := http.DetectContentType(image); err != nil || kind != "image/png" && kind != "image/jpeg" {
			return "", fmt.Errorf("%s is not a PNG or JPEG picture", name)
		}
		r.memory.images = append(r.memory.images, image)
	}
	return "Attached, as untrusted data: " + strings.Join(names, ", "), nil
}
