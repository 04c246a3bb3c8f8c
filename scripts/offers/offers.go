// Package offers writes the lines that a script could have for an element that a person has picked.
package offers

import (
	"strings"

	"reel/browser/page"
	"reel/scripts/quote"
)

// Offer is a line, and the word or two that stand for it.
type Offer struct {
	Label string `json:"label"`
	Line  string `json:"line"`
}

// offer is labelled by the last word of its command.
func offer(command string, arguments ...string) Offer {
	return Offer{command[strings.LastIndexByte(command, ' ')+1:], quote.Command(command, arguments...)}
}

// Actions lists what can be done to an element, the likeliest first.
func Actions(e page.Details) []Offer {
	hover := offer("hover", e.Selector)
	switch {
	case e.Secret:
		fill := offer("fill", e.Selector)
		fill.Line += ` "${PASSWORD:?}"`
		return []Offer{fill, offer("click", e.Selector)}
	case e.Kind == "field":
		return []Offer{offer("fill", e.Selector, e.Value), offer("click", e.Selector), offer("focus", e.Selector)}
	case e.Kind == "list":
		return []Offer{offer("select", e.Selector, e.Value), hover}
	case e.Kind == "box" && e.Role == "radio":
		return []Offer{offer("check", e.Selector), hover}
	case e.Kind == "box":
		return []Offer{offer("check", e.Selector), offer("uncheck", e.Selector), hover}
	case e.Kind == "file":
		upload := offer("upload", e.Selector)
		upload.Line += ` "${FILE:?}"`
		return []Offer{upload}
	}
	return []Offer{offer("click", e.Selector), offer("dblclick", e.Selector), hover}
}

// Expectations lists what holds for an element now.
func Expectations(e page.Details) []Offer {
	offers := []Offer{offer("expect visible", e.Selector)}
	add := func(when bool, command string, arguments ...string) {
		if when {
			offers = append(offers, offer(command, append([]string{e.Selector}, arguments...)...))
		}
	}
	add(e.Text != "", "expect text", e.Text)
	add((e.Kind == "field" || e.Kind == "list") && !e.Secret, "expect value", e.Value)
	add(e.Kind == "box" && e.Checked, "expect checked")
	add(e.Kind == "box" && !e.Checked, "expect unchecked")
	add(e.Disabled, "expect disabled")
	add(!e.Disabled && (e.Kind != "" || e.Role == "button"), "expect enabled")
	return offers
}
