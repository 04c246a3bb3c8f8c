package guard

import (
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"os"
	"slices"
	"strings"

	"reel/browser/textfile"
)

// Categories are the kinds of action that a policy tells apart.
var Categories = strings.Fields("navigate click fill interact scroll eval download upload snapshot get read wait network state emulate")

// Action is a command line as a policy sees it.
type Action struct {
	Categories []string // all that it does, the main thing first
	Names      []string // of its command and that command's group, as Plain spells them
}

// Policy says which actions may run, and which need a person's word first.
type Policy struct {
	Source string // its file, or its flag

	IsFile, DenyOthers   bool
	Allow, Deny, Confirm []string
}

// swappedNames are agent-browser's inner names of actions, which policies written for it hold.
var swappedNames = map[string]string{
	"evaluate": "eval", "evalhandle": "eval", "addscript": "eval", "addstyle": "eval", "setcontent": "eval", "expose": "eval",
	"waitforfunction": "eval", "waitfordownload": "download", "waitforurl": "wait", "waitforloadstate": "wait", "launch": "",
	"title": "gettitle", "url": "geturl", "cdpurl": "getcdpurl", "innerhtml": "gethtml", "inputvalue": "getvalue",
	"getattribute": "getattr", "count": "getcount", "boundingbox": "getbox", "styles": "getstyles", "tabswitch": "tab",
	"route": "networkroute", "unroute": "networkunroute", "requests": "networkrequests", "harstart": "networkharstart",
	"harstop": "networkharstop", "storageget": "storage", "storageset": "storage", "storageclear": "storage",
	"getbyrole": "findrole", "getbytext": "findtext", "getbylabel": "findlabel", "getbyplaceholder": "findplaceholder",
	"getbyalttext": "findalt", "getbytitle": "findtitle", "getbytestid": "findtestid", "nth": "findnth",
}

var separators = strings.NewReplacer(" ", "", "_", "", "-", "")

// Plain spells a name in one way, whatever its letter case and separators.
func Plain(name string) string { return separators.Replace(strings.ToLower(strings.TrimSpace(name))) }

func namesIn(list string) (names []string) {
	for _, word := range strings.FieldsFunc(list, func(r rune) bool { return r == ',' || r == '\n' }) {
		name := Plain(word)
		if own, swapped := swappedNames[name]; swapped {
			name = own
		}
		if name != "" {
			names = append(names, name)
		}
	}
	return names
}

// Confirming is the policy of --confirm-actions.
func Confirming(list string) Policy {
	return Policy{Source: "--confirm-actions", Confirm: namesIn(list)}
}

// entry is a value in a policy file: a text or a list of texts. A key that is there twice has both values.
type entry []string

func (e *entry) UnmarshalJSON(data []byte) error {
	list := []string{""}
	if json.Unmarshal(data, &list[0]) != nil && json.Unmarshal(data, &list) != nil {
		return errors.New(`its values must be texts or lists of texts, such as "deny": ["eval"]`)
	}
	*e = append(*e, list...)
	return nil
}

func (e entry) names() []string { return namesIn(strings.Join(e, ",")) }

const largestPolicy = 1 << 20

// ReadPolicy reads a policy file. What it does not understand is an error, since that may be a rule.
func ReadPolicy(path string) (Policy, error) {
	policy, err := readPolicy(path)
	if err != nil {
		err = fmt.Errorf("the action policy cannot be read, so every action is refused: %w", err)
	}
	return policy, err
}

func readPolicy(path string) (Policy, error) {
	if info, err := os.Stat(path); err == nil && (!info.Mode().IsRegular() || info.Size() > largestPolicy) {
		return Policy{}, fmt.Errorf("%s is not a file of at most 1 MiB", path)
	}
	var keys map[string]json.RawMessage
	if err := textfile.ReadJSON(path, &keys); err != nil {
		return Policy{}, err
	}
	if keys == nil {
		return Policy{}, fmt.Errorf("%s holds no JSON object", path)
	}
	for _, key := range slices.Sorted(maps.Keys(keys)) {
		if !slices.Contains([]string{"default", "allow", "deny", "confirm", "$schema"}, strings.ToLower(key)) {
			return Policy{}, fmt.Errorf("%s has the key %q; a policy has default, allow, deny and confirm", path, key)
		}
	}
	var file struct{ Default, Allow, Deny, Confirm entry }
	if err := textfile.ReadJSON(path, &file); err != nil {
		return Policy{}, err
	}
	p := Policy{Source: path, IsFile: true, Allow: file.Allow.names(), Deny: file.Deny.names(), Confirm: file.Confirm.names()}
	switch fallback := strings.Join(file.Default.names(), ", "); fallback {
	case "allow", "deny", "":
		p.DenyOthers = fallback == "deny" || fallback == "" && strings.Join(file.Allow, "") != ""
		return p, nil
	default:
		return Policy{}, fmt.Errorf("%s: default must be allow or deny, not %q", path, fallback)
	}
}

// Restricted lists the names that the policy denies or has confirmed. One that is misspelled would guard nothing.
func (p Policy) Restricted() []string { return slices.Concat(p.Deny, p.Confirm) }

// among finds the name by which a list holds an action. A word that is both a category and a command means the category.
func (a Action) among(list []string) (string, bool) {
	for _, name := range list {
		if slices.Contains(a.Categories, name) || slices.Contains(a.Names, name) && !slices.Contains(Categories, name) {
			return name, true
		}
	}
	return "", false
}

// refusal names what the policy does not allow in an action.
func (p Policy) refusal(a Action) (string, bool) {
	if name, denied := a.among(p.Deny); denied || !p.DenyOthers {
		return name, denied
	}
	for i, category := range a.Categories {
		part := Action{Categories: []string{category}}
		if i == 0 { // A command's name allows the main thing that it does, and no more.
			part.Names = a.Names
		}
		if _, allowed := part.among(slices.Concat(p.Allow, p.Confirm)); !allowed {
			return category, true
		}
	}
	return "", false
}
