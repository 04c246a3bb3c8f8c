package commands_test

import (
	"slices"
	"strings"
	"testing"

	"reel/browser/command"
	"reel/browser/commands"
	"reel/browser/guard"
)

// Every command is here by its name or its first word, so a new one needs a decision.
var categoryOf = map[string]string{
	"navigate": "open,back,forward,reload,pushstate,links,diff url,tab,window,frame,connect",
	"click":    "click,dblclick,download",
	"fill":     "fill,type,select,check,uncheck,keyboard,auth login",
	"interact": "hover,focus,drag,find,mouse,press,keydown,keyup,clipboard,dialog",
	"scroll":   "scroll,scrollintoview",
	"eval":     "eval,addinitscript,removeinitscript,get cdp-url,inspect",
	"upload":   "upload",
	"snapshot": "snapshot,screenshot,pdf,diff,responsive,record,expect screenshot",
	"get":      "get,is,expect,highlight,read,console,errors,vitals,a11y,trace,profiler,dialog status,tab list",
	"wait":     "wait",
	"network":  "network",
	"state":    "cookies,storage,state,auth",
	"emulate":  "set",
	"":         "close,session,hold,footprint,batch,confirm,deny",
}

func TestEveryCommandHasItsCategory(t *testing.T) {
	listed := map[string]string{}
	for category, names := range categoryOf {
		for name := range strings.SplitSeq(names, ",") {
			listed[name] = category
		}
	}
	for _, c := range commands.Table().All() {
		want, known := listed[c.Name]
		if !known {
			want, known = listed[strings.Fields(c.Name)[0]]
		}
		if !known || c.Category != want || want == "" && c.Needs < command.Daemon || want != "" && !slices.Contains(guard.Categories, want) {
			t.Errorf("%s has the category %q, want %q", c.Name, c.Category, want)
		}
	}
}

func TestArgumentsChangeWhatALineDoes(t *testing.T) {
	for text, want := range map[string]string{
		"open": "", "open a.test": "navigate", "open JavaScript://%0aalert(1)": "eval navigate", "pushstate javascript:x": "eval navigate",
		"tab new javascript://x": "eval navigate", "open a.test --init-script x.js": "eval navigate", "open --state x.json": "state",
		"open a.test --headers {}": "navigate network", "read": "read", "read a.test": "navigate read", "vitals": "get",
		"vitals a.test": "get navigate", "a11y a.test": "get navigate", "record start x.webm a.test": "navigate snapshot",
		"diff url a.test b.test": "navigate snapshot", "download a x": "click download", "wait 5": "wait", "wait --fn x": "eval wait",
		"wait --download": "download wait", "find text x": "click", "find role button fill x": "fill", "find nth 1 a check": "fill",
		"find first a text": "get", "find label x hover": "interact", "mouse down": "click interact", "mouse wheel 5": "interact scroll",
		"clipboard paste": "fill interact", "network route x --body {}": "network", "network route x --body alert(1)": "eval network",
		"set headers {}": "emulate network", "frame main": "get", "auth login x": "click fill navigate",
		"get cdp-url": strings.Join(slices.Sorted(slices.Values(guard.Categories)), " "),
	} {
		line, err := commands.Table().Parse(strings.Fields(text))
		if err != nil {
			t.Fatal(err)
		}
		if got := strings.Join(slices.Compact(slices.Sorted(slices.Values(line.Action().Categories))), " "); got != want {
			t.Errorf("%s is %q, want %q", text, got, want)
		}
	}
}
