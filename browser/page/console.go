package page

import (
	"strings"
	"time"

	"github.com/go-rod/rod/lib/proto"

	"reel/browser/devtools"
)

// Message is one call of the page's console.
type Message struct {
	Type string                       `json:"type"`
	Text string                       `json:"text"`
	Args []*proto.RuntimeRemoteObject `json:"args"`
	At   time.Time                    `json:"-"`
}

// ScriptError is an error that the page did not catch.
type ScriptError struct {
	Text   string    `json:"text"`
	URL    string    `json:"url"`
	Line   int       `json:"line"`
	Column int       `json:"column"`
	At     time.Time `json:"-"`
}

func (p *Page) watchConsole(target *devtools.Target) {
	log := p.host.Log
	devtools.On(target, func(e proto.RuntimeConsoleAPICalled) {
		parts := make([]string, len(e.Args))
		for i, arg := range e.Args {
			parts[i] = objectText(arg)
		}
		log.mu.Lock()
		defer log.mu.Unlock()
		log.messages = keep(log.messages, Message{Type: string(e.Type), Text: strings.Join(parts, " "), Args: e.Args, At: time.Now()})
		log.journal.addLine(e.Type, formatted(parts), callerOf(e.StackTrace))
	})
	devtools.On(target, func(e proto.RuntimeExceptionThrown) {
		details := e.ExceptionDetails
		log.mu.Lock()
		defer log.mu.Unlock()
		log.errors = keep(log.errors, ScriptError{exceptionText(details), details.URL, details.LineNumber, details.ColumnNumber, time.Now()})
		log.journal.addLine("error", "Uncaught "+exceptionText(details), placeOf(details.URL, details.LineNumber))
	})
}

func exceptionText(details *proto.RuntimeExceptionDetails) string {
	if details.Exception != nil {
		return objectText(details.Exception)
	}
	return details.Text
}

func objectText(object *proto.RuntimeRemoteObject) string {
	switch {
	case object.Type == proto.RuntimeRemoteObjectTypeString:
		return object.Value.Str()
	case object.Type == proto.RuntimeRemoteObjectTypeUndefined:
		return "undefined"
	case object.Preview != nil && (object.Subtype == "" || object.Subtype == proto.RuntimeRemoteObjectSubtypeArray):
		return previewText(object.Preview)
	case object.Description != "":
		return object.Description
	default:
		return object.Value.JSON("", "")
	}
}

func previewText(preview *proto.RuntimeObjectPreview) string {
	isArray := preview.Subtype == proto.RuntimeObjectPreviewSubtypeArray
	var parts []string
	for _, property := range preview.Properties {
		text := property.Value
		if property.Type == proto.RuntimePropertyPreviewTypeString {
			text = `"` + text + `"`
		}
		if !isArray {
			text = property.Name + ": " + text
		}
		parts = append(parts, text)
	}
	if preview.Overflow {
		parts = append(parts, "...")
	}
	if isArray {
		return "[" + strings.Join(parts, ", ") + "]"
	}
	return "{" + strings.Join(parts, ", ") + "}"
}
