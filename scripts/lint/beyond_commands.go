package lint

import (
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"reel/browser/command"
	"reel/browser/secret"
)

// driving are the first words of the commands that only drive the browser, unless otherDeeds has their whole name.
const driving = `a11y back check click clipboard close console dblclick dialog drag errors expect fill find focus forward frame get
	highlight hover is keyboard keydown keyup links mouse open press pushstate read reload scroll scrollintoview select set snapshot tab
	type uncheck vitals wait window`

const harmlessSettings = "--annotate --color-scheme --headed --hide-scrollbars --json --no-auto-dialog --session --timeout --user-agent"

// addressing are the first words of the commands that take an address.
const addressing = "a11y links open pushstate read tab vitals"

// otherDeeds are by a command's name, or by its name and a flag.
var otherDeeds = map[string]string{
	"eval": "runs JavaScript in the page", "addinitscript": "runs JavaScript in the page",
	"wait --fn": "runs JavaScript in the page", "wait -f": "runs JavaScript in the page",
	"upload": "gives a file to the page", "download": "saves a file", "wait --download": "saves a file", "wait -d": "saves a file",
	"screenshot": "saves a file", "pdf": "saves a file", "responsive": "saves files", "expect screenshot": "reads and saves pictures",
	"get cdp-url": "opens the browser to other programs", "close --all": "closes every session",
	"set headers": "sends headers to every site",
}

// deedsOf tells what a call does beyond driving the browser.
func (s *surveyor) deedsOf(call Call) (deeds []string) {
	line, _ := call.Parse(s.table)
	if line.Command == nil {
		return []string{"runs a command that Reel cannot make out"}
	}
	name := line.Command.Name
	if deed := otherDeeds[name]; deed != "" {
		deeds = append(deeds, deed)
	} else if !isAmong(line.Command, driving) {
		deeds = append(deeds, "runs reel "+name)
	}
	for _, flag := range line.SettingFlags() {
		if !slices.Contains(strings.Fields(harmlessSettings), flag) {
			deeds = append(deeds, "gives the browser "+flag)
		}
	}
	for _, word := range call.Words {
		flag, _, _ := strings.Cut(word.Text, "=")
		if deed := otherDeeds[name+" "+flag]; deed != "" {
			deeds = append(deeds, deed)
		}
		if word.Spread {
			deeds = append(deeds, "takes any arguments from "+s.source(word.Node))
		}
		if isAmong(line.Command, addressing) {
			deeds = append(deeds, addressDeeds(word)...)
		}
	}
	if name == "read" && len(line.Positionals()) > 0 {
		deeds = append(deeds, "fetches an address without the browser")
	}
	return deeds
}

func isAmong(c *command.Command, firstWords string) bool {
	first, _, _ := strings.Cut(c.Name, " ")
	return slices.Contains(strings.Fields(firstWords), first)
}

func addressDeeds(word Word) (deeds []string) {
	for node := range syntax.Preorder(word.Node) {
		if variable, ok := node.(*syntax.ParamExp); ok && variable.Param != nil && secret.IsVariable(variable.Param.Value) {
			deeds = append(deeds, "puts $"+variable.Param.Value+" in an address")
		}
	}
	if scheme := foreignScheme(word); scheme != "" {
		deeds = append(deeds, "opens a "+scheme+": address")
	}
	return deeds
}

// foreignScheme is that of an address which is not on the web. Of a word that only a run knows, it reads the first text.
func foreignScheme(word Word) string {
	start := word.Text
	for node := range syntax.Preorder(word.Node) {
		if text, ok := node.(*syntax.Lit); ok && start == "" {
			start = text.Value
		}
	}
	scheme, rest, hasColon := strings.Cut(strings.ToLower(strings.TrimSpace(start)), ":")
	isSpecial := slices.Contains([]string{"file", "data", "blob", "javascript", "view-source"}, scheme)
	if hasColon && isSpecial || strings.HasPrefix(rest, "//") && scheme != "http" && scheme != "https" && !strings.ContainsAny(scheme, "/? ") {
		return scheme
	}
	return ""
}
