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
		text := strings.Join(parts, " ")
		log.mu.Lock()
		defer log.mu.Unlock()
		log.messages.add(Message{Type: string(e.Type), Text: text, Args: e.Args, At: time.Now()}, len(text), log.overflow.addMessage)
		log.journal.addLine(e.Type, formatted(parts), callerOf(e.StackTrace))
	})
	devtools.On(target, func(e proto.RuntimeExceptionThrown) {
		details, text := e.ExceptionDetails, exceptionText(e.ExceptionDetails)
		log.mu.Lock()
		defer log.mu.Unlock()
		log.errors.add(ScriptError{text, details.URL, details.LineNumber, details.ColumnNumber, time.Now()}, len(text)+len(details.URL), nil)
		log.journal.addLine("error", "Uncaught "+text, placeOf(details.URL, details.LineNumber))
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
