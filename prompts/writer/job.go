package writer

import (
	"net/url"
	"strings"

	"reel/browser/secret"
	"reel/scripts/passwords"
)

// job is a request as the model may see it.
type job struct {
	Request
	vault                 *vault
	before, target, after string // the script, masked; the reply replaces target
}

func newJob(request Request, apiKey string) job {
	script := request.original()
	literals := passwords.Literals(script, request.Page.Snapshot)
	told := passwords.InProse(request.Instruction)
	var secrets secret.Set
	secrets.Add(apiKey)
	secrets.Add(told...)
	secrets.Add(passwords.Credentials(script + "\n" + request.Instruction)...)
	secrets.Add(request.Secrets...)
	secrets.Add(request.Page.Secrets...)
	secrets.Add(secret.InEnvironment(request.Env)...)
	secrets.Add(append(inAddress(request.Page.URL), inAddress(request.Failure.URL)...)...)
	for _, literal := range literals {
		secrets.Add(literal.Value)
	}

	j := job{Request: request, vault: newVault(secrets.Values(), script+request.Instruction)}
	from, to := 0, len(script)
	if strings.TrimSpace(request.Selected) != "" {
		from, to = wholeLines(script, len(request.Before), len(request.Before)+len(request.Selected), literals)
	}
	j.before = j.vault.hideScript(script, 0, from, literals)
	j.target = j.vault.hideScript(script, from, to, literals)
	j.after = j.vault.hideScript(script, to, len(script), literals)
	if failed := j.line(j.Failure.Line); failed != "" { // Models are poor at counting lines.
		j.Failure.Text += "\nThe line that failed: " + failed
	}
	j.Instruction = j.vault.hideProse(strings.TrimSpace(request.Instruction), told)
	return j
}

// inAddress lists the password of an address, and the values of parameters such as token.
func inAddress(address string) []string {
	parsed, err := url.Parse(address)
	if err != nil {
		return nil
	}
	password, _ := parsed.User.Password()
	values := []string{password}
	parameters, _ := url.ParseQuery(parsed.RawQuery + "&" + parsed.EscapedFragment())
	for name, given := range parameters {
		if secret.IsVariable(name) {
			values = append(values, given...)
		}
	}
	return values
}

// wholeLines widens a range to whole lines, and further where it would split a literal.
func wholeLines(script string, from, to int, literals []passwords.Literal) (int, int) {
	from = strings.LastIndexByte(script[:from], '\n') + 1
	to += strings.IndexByte(script[to-1:]+"\n", '\n')
	to = min(to, len(script))
	for _, l := range literals {
		if l.From < from && from < l.To || l.From < to && to < l.To {
			return wholeLines(script, min(from, l.From), max(to, l.To), literals)
		}
	}
	return from, to
}

// rewritten is the job with a reply's code in place of the target.
func (j job) rewritten(code string) job {
	// Small models tend to repeat the whole script around the lines that they were asked for.
	// One line in common may be meant.
	after := strings.TrimRight(j.after, "\n")
	middle, starts := strings.CutPrefix(code, j.before)
	ends := true
	if after != "" {
		after += "\n"
		middle, ends = strings.CutSuffix(middle, after)
	}
	if starts && ends && (strings.Count(j.before+after, "\n") > 1 || strings.HasPrefix(j.before, "#!")) {
		code = middle
	}
	j.target = code
	return j
}

// script is the whole script, with its secrets back in it.
func (j job) script() string { return j.vault.restore(j.before + j.target + j.after) }

// line is a masked line of the script, counted from 1, or empty.
func (j job) line(number int) string {
	if lines := strings.Split(j.before+j.target+j.after, "\n"); number > 0 && number <= len(lines) {
		return strings.TrimSpace(lines[number-1])
	}
	return ""
}

// isInTarget reports a line that the model may change.
func (j job) isInTarget(line int) bool {
	above := strings.Count(j.before, "\n")
	return above < line && (j.after == "" || line <= above+strings.Count(j.target, "\n"))
}
