package command

import (
	"encoding/json"
	"errors"
	"io"
	"strings"
	"unicode"

	"reel/browser/guard"
	"reel/browser/wire"
)

// Outcome is how a call ended.
type Outcome struct {
	Result
	Err      error
	Warnings []string
}

// Finish gathers a handler's answer and the call's warnings.
func (c *Call) Finish(result Result, err error) Outcome { return Outcome{result, err, c.warnings} }

// Exit is the exit status.
func (o Outcome) Exit() int {
	if o.Err != nil || o.Failed {
		return 1
	}
	return o.Status
}

// Print writes an outcome for the caller, as text or as JSON. It fails if the output cannot be written.
func (c *Call) Print(o Outcome) (err error) {
	if c.Settings.JSON {
		encoder := json.NewEncoder(c.Streams.Out)
		encoder.SetEscapeHTML(false)
		return encoder.Encode(o.envelope())
	}
	if o.Err == nil && !o.Silent {
		text := o.Boundary.Wrap(o.Text)
		if c.Getenv(wire.TerminalVariable) != "" {
			text = Printable(text)
		}
		_, err = io.WriteString(c.Streams.Out, text+"\n")
	}
	var remarks string
	for _, warning := range o.Warnings {
		remarks += "⚠ " + warning + "\n"
	}
	if usage, ok := errors.AsType[*UsageError](o.Err); ok {
		remarks += usage.Message + "\n"
	} else if o.Err != nil {
		remarks += o.Boundary.Wrap("✗ "+o.Err.Error()) + "\n"
	}
	if remarks != "" {
		_, _ = io.WriteString(c.Streams.Err, Printable(remarks))
	}
	return err
}

func (o Outcome) envelope() any {
	if o.Bare && o.Err == nil {
		return o.Data
	}
	envelope := struct {
		Success bool    `json:"success"`
		Data    any     `json:"data"`
		Error   *string `json:"error"`
		Type    string  `json:"type,omitempty"`
		Warning string  `json:"warning,omitempty"`

		Boundary *guard.Boundary `json:"_boundary,omitempty"`
	}{Boundary: o.Boundary, Success: o.Exit() == 0, Data: o.Data, Warning: strings.Join(o.Warnings, "\n")}
	if o.Err != nil {
		envelope.Data, envelope.Error = nil, new(o.Err.Error())
	}
	if usage, ok := errors.AsType[*UsageError](o.Err); ok {
		envelope.Type = usage.Type
	}
	return envelope
}

// Printable keeps page text from acting on a terminal.
func Printable(text string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsControl(r) && r != '\n' && r != '\t' {
			return unicode.ReplacementChar
		}
		return r
	}, strings.ReplaceAll(text, "\r\n", "\n"))
}
