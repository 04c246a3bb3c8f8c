package commands

import (
	"bytes"
	"context"
	"encoding/base64"
	"encoding/json"
	"errors"
	"io"
	"strings"

	"reel/browser/command"
	"reel/browser/page"
	"reel/browser/textfile"
)

type evalArgs struct {
	Script string `arg:"js,optional,words"`
	Stdin  bool   `flag:"--stdin" help:"Read the script from standard input"`
	Base64 bool   `flag:"-b,--base64" help:"The script is in base64"`
}

func evalCommands() []*command.Command {
	return []*command.Command{command.Define(spec{
		Name: "eval", Summary: "Run JavaScript in the page, and print its value as JSON", Category: "eval", PageText: true, ForModels: true,
		Details: "As in a console, await works and const may be declared again.",
	}, eval)}
}

func readStdin(c *call) (string, error) {
	data, err := io.ReadAll(c.Streams.In)
	if err != nil {
		return "", err
	}
	return textfile.Decode("the input", data)
}

func eval(ctx context.Context, c *call, args evalArgs) (answer result, err error) {
	script := args.Script
	if args.Stdin {
		if script, err = readStdin(c); err != nil {
			return result{}, err
		}
	}
	if args.Base64 {
		decoded, err := base64.StdEncoding.DecodeString(script)
		if script = string(decoded); err != nil {
			return result{}, errors.New("the script is not valid base64")
		}
	}
	if strings.TrimSpace(script) == "" {
		return result{}, errors.New("there is no script to run; give it as an argument, or with --stdin")
	}
	value, err := c.Page.Eval(ctx, script)
	if _, ok := errors.AsType[*page.DialogError](err); ok {
		value, err = page.Value{Unserializable: "undefined"}, nil // The script goes on once the dialog is answered.
	}
	answer = valueResult(value)
	answer.Data.(fields)["origin"] = c.Page.URL()
	return answer, err
}

func valueResult(value page.Value) result {
	if value.JSON == nil {
		return result{Text: value.Unserializable, Data: fields{"result": nil, "unserializable": value.Unserializable}}
	}
	// Decoding first undoes the protocol's \u escapes; json.Number keeps the digits.
	var decoded any
	decoder := json.NewDecoder(bytes.NewReader(value.JSON))
	decoder.UseNumber()
	_ = decoder.Decode(&decoded)
	return result{Text: indented(decoded), Data: fields{"result": decoded}}
}

func indented(value any) string {
	var text strings.Builder
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", "  ")
	_ = encoder.Encode(value)
	return strings.TrimSuffix(text.String(), "\n")
}
