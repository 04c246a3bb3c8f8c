package agent

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"reel/browser/command"
)

// repertoire is the commands that the agent may use, or their groups. Those that reach logins, other sessions or
// the browser's settings are not among them. The model is taught the most useful, in words that suit a small context.
var repertoire = []struct{ names, lesson string }{
	{"open,back,forward,reload", "open URL; back; reload"},
	{"click,dblclick,hover,focus,check,uncheck", "click|dblclick|hover|check|uncheck EL"},
	{"fill,type,select,press,keyboard", "fill EL TEXT; select EL OPTION; press KEY"},
	{"scroll,scrollintoview,drag,mouse,find", "scroll down 800; drag EL EL"},
	{"expect text,expect value,expect count,expect url,expect title", "expect text|value EL TEXT; expect count EL N; expect url|title TEXT"},
	{"expect visible,expect hidden,expect checked,expect unchecked,expect enabled,expect disabled", "expect visible|hidden|checked|enabled EL"},
	{"expect attr,expect no-errors,expect no-failed-requests", "expect no-errors|no-failed-requests"},
	{"get text,get html,get value,get attr,get title,get url,get count,get box,get styles,is", "get text|html|styles|count EL; get attr EL NAME"},
	{"snapshot,read,wait", "snapshot -s EL (a part of the page in full); wait --text TEXT"},
	{"tab,frame,dialog", "tab t2; dialog accept|dismiss"},
	{"download,upload", "download EL NAME; upload EL NAME"},
	{"screenshot,pdf,responsive,set viewport,set device,set media", "screenshot NAME.png; set viewport WIDTH HEIGHT"},
	{"diff screenshot,diff snapshot,links,a11y,vitals", "diff screenshot -b NAME.png; links (finds broken ones); a11y"},
	{"console,errors,network requests,network request", "console; errors; network requests; network request ID"},
	{"eval", "eval JS (needs consent)"},
}

func reference(withImages bool) string {
	var lines []string
	for _, group := range repertoire {
		lines = append(lines, group.lesson)
	}
	lines = append(lines, "file NAME TEXT (makes a file)", "substep TEXT (adds a step before this one)",
		"shell COMMAND; serve URL COMMAND (starts a dev server; both need consent)")
	if withImages {
		lines = append(lines, "look (shows you the page as a picture); look NAME.png NAME.png (shows you those)")
	}
	return strings.Join(lines, "\n")
}

func isAmong(name, names string) bool {
	return slices.ContainsFunc(strings.Split(names, ","), func(group string) bool { return strings.HasPrefix(name+" ", group+" ") })
}

// parse reads a command, and refuses one that is not the agent's to give.
func (r *run) parse(words []string) (*command.Line, error) {
	line, err := r.options.Table.Parse(words)
	if err != nil {
		return nil, err
	}
	inRepertoire := slices.ContainsFunc(repertoire, func(group struct{ names, lesson string }) bool {
		return line.Command != nil && isAmong(line.Command.Name, group.names)
	})
	if !inRepertoire || line.Help || line.Version {
		return nil, fmt.Errorf("the agent has no command %q", line.Topic)
	}
	for _, flag := range line.SettingFlags() {
		if flag != "--timeout" && flag != "--annotate" {
			return nil, fmt.Errorf("the agent may not use %s", flag)
		}
	}
	// With an address, these would fetch past the browser, or load a page without counting as an action.
	if isAmong(line.Command.Name, "read,a11y,vitals") && len(line.Positionals()) > 0 || slices.ContainsFunc(words, hasFlag("--llms")) {
		return nil, errors.New("the agent reads only the page that is open")
	}
	for at, word := range words {
		ms, _ := strconv.Atoi(strings.TrimPrefix(word, "--timeout="))
		isTime := strings.HasPrefix(word, "--timeout=") || at > 0 && words[at-1] == "--timeout" ||
			line.Command.Name == "wait" && slices.Contains(line.Positionals(), word)
		if isTime && ms > longestWait {
			return nil, fmt.Errorf("the agent waits at most %d ms at a time", longestWait)
		}
	}
	return line, nil
}

// longestWait keeps a model from parking a run, or holding off an interjection, for good.
const longestWait = 120_000

func hasFlag(names ...string) func(word string) bool {
	return func(word string) bool {
		name, _, _ := strings.Cut(word, "=")
		return slices.Contains(names, name)
	}
}

func (r *run) isExpectation(text string) bool {
	words, _ := split(text)
	line, err := r.parse(words)
	return err == nil && isAmong(line.Command.Name, "expect")
}
