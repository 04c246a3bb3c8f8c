package commands

import (
	"encoding/json"
	"strings"
)

// This file holds the arguments that change what an action policy calls their command.

// going is what it takes to go to an address.
func going(address string) []string {
	switch scheme, _, _ := strings.Cut(strings.ToLower(strings.Join(strings.Fields(address), "")), ":"); {
	case address == "":
		return nil
	case strings.HasSuffix(scheme, "javascript"): // Browsers skip control characters before it.
		return []string{"navigate", "eval"}
	}
	return []string{"navigate"}
}

func visiting(declared, address string) []string {
	return append([]string{declared}, going(address)...)
}

func (args openArgs) Categories(declared string) []string {
	if declared == "navigate" { // With no address, open only starts the browser, as any command does.
		return going(args.URL)
	}
	return visiting(declared, args.URL)
}

func (args pushArgs) Categories(declared string) []string   { return visiting(declared, args.URL) }
func (args newTabArgs) Categories(declared string) []string { return visiting(declared, args.URL) }
func (args auditArgs) Categories(declared string) []string  { return visiting(declared, args.URL) }
func (args recordArgs) Categories(declared string) []string { return visiting(declared, args.URL) }

func (args diffURLArgs) Categories(string) []string {
	return append(visiting("snapshot", args.First), going(args.Second)...)
}

func (args markdownArgs) Categories(string) []string { return visiting("read", args.URL) }

func (frameArgs) Categories(string) []string { return []string{"get"} }

func (headersArgs) Categories(declared string) []string     { return []string{declared, "network"} }
func (credentialsArgs) Categories(declared string) []string { return []string{declared, "network"} }
func (offlineArgs) Categories(declared string) []string     { return []string{declared, "network"} }
func (wheelArgs) Categories(declared string) []string       { return []string{declared, "scroll"} }

func (downloadArgs) Categories(declared string) []string { return []string{"download", declared} }

func (buttonArgs) Categories(declared string) []string { return []string{declared, "click"} }

func (then thenAct) Categories(declared string) []string {
	switch then.Action {
	case "hover", "focus":
		return []string{declared}
	case "text":
		return []string{"get"}
	case "click":
		return []string{"click"}
	}
	return []string{"fill"}
}

func (args waitArgs) Categories(declared string) []string {
	switch {
	case args.Function != "":
		return []string{declared, "eval"}
	case args.Download != nil:
		return []string{declared, "download"}
	}
	return []string{declared}
}

// Categories counts a body as code unless it is JSON, since it may stand in for a site's script or page.
func (args interceptArgs) Categories(declared string) []string {
	if args.Body != nil && !json.Valid([]byte(*args.Body)) {
		return []string{declared, "eval"}
	}
	return []string{declared}
}

func (args logInArgs) Categories(declared string) []string {
	if args.Stay {
		return []string{declared, "click"}
	}
	return append([]string{declared, "click", "navigate"}, going(args.URL)...)
}
