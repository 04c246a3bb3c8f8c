package mcp

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"image"
	_ "image/jpeg" // for the size of a screenshot
	_ "image/png"
	"maps"
	"net/http"
	"os"
	"slices"
	"strings"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"reel/browser/client"
	"reel/browser/home"
	"reel/browser/wire"
)

// Providers refuse a whole request for one image over their limits, and assistants drop a result over about 25,000 tokens.
const (
	longestText  = 80_000
	mostImages   = 8
	largestImage = 3_750_000 // 5 MB in base64
	longestSide  = 8000
)

// call runs a tool. Whatever goes wrong is in the result, where the model can read it and try again.
func (s *server) call(ctx context.Context, name string, encoded json.RawMessage) *sdk.CallToolResult {
	var r reply
	err := s.dispatch(ctx, name, encoded, &r)
	return r.result(err)
}

func (s *server) dispatch(ctx context.Context, name string, encoded json.RawMessage, r *reply) error {
	t, renamed := s.find(name)
	if t == nil {
		return fmt.Errorf("there is no tool %q; help lists the commands, and batch runs any of them", name)
	}
	var sent arguments
	if len(bytes.TrimSpace(encoded)) > 0 && json.Unmarshal(encoded, &sent) != nil {
		return errors.New(`the arguments must be a JSON object, such as {"selector": "@e1"}`)
	}
	given := arguments{}
	for _, name := range slices.Sorted(maps.Keys(sent)) {
		own := t.ownName(name, renamed)
		switch value := string(sent[name]); {
		case value == "null", value == "[]" && own == "":
		case own == "":
			return fmt.Errorf("%s has no argument %q; it takes %s", t.Name, name, strings.Join(t.takes, ", "))
		default:
			given[own] = sent[name]
		}
	}
	return t.run(ctx, given, r)
}

// run gives a command line to the daemon. Ending ctx hangs up, which cancels the command.
func (s *server) run(ctx context.Context, words []string, r *reply) error {
	line, err := s.permit(words)
	if err != nil {
		return err
	}
	if line.Help {
		r.say(s.table.Help(line.Topic))
		return nil
	}
	if line.Command.Name == "close" {
		s.holdDaemon()
	}
	var stdout, stderr strings.Builder
	exit, err := s.daemon.Stream(ctx, words, wire.Streams{In: strings.NewReader(""), Out: &stdout, Err: &stderr, Picture: r.show})
	r.say(stdout.String())
	if err == nil && exit != 0 {
		return client.Result{Stderr: cmp.Or(stderr.String(), line.Command.Name+" failed"), Exit: exit}.Err()
	}
	r.say(stderr.String())
	return err
}

// holdDaemon keeps it from ending with its last session, since the user may yet ask for that session's script.
func (s *server) holdDaemon() {
	conn, _ := wire.Dial(home.Socket(s.daemon.Namespace))
	if older := s.held.Swap(conn); older != nil {
		_ = older.Close()
	}
}

// reply gathers what the commands of one call print and draw.
type reply struct {
	lines, notes []string
	images       []sdk.Content
}

func (r *reply) say(text string) {
	if text = strings.TrimSuffix(text, "\n"); text != "" {
		r.lines = append(r.lines, text)
	}
}

func (r *reply) show(path string) {
	data, err := os.ReadFile(path)
	size, _, _ := image.DecodeConfig(bytes.NewReader(data))
	switch {
	case err != nil:
		r.notes = append(r.notes, "The picture cannot be shown: "+err.Error())
	case len(r.images) == mostImages:
		r.notes = append(r.notes, fmt.Sprintf("%s is not shown: a result holds %d pictures.", path, mostImages))
	case len(data) > largestImage || max(size.Width, size.Height) > longestSide:
		r.notes = append(r.notes, path+" is too large to show. Take a screenshot of the viewport or of an element.")
	default:
		r.images = append(r.images, &sdk.ImageContent{Data: data, MIMEType: http.DetectContentType(data)})
	}
}

func (r *reply) result(err error) *sdk.CallToolResult {
	text := strings.Join(r.lines, "\n")
	if len(text) > longestText {
		text = fmt.Sprintf("%s\n[Cut here, after %d of %d bytes. Ask for a part, as with the selector of snapshot or the filter of read.]",
			strings.ToValidUTF8(text[:longestText], ""), longestText, len(text))
	}
	if err != nil {
		r.notes = append(r.notes, "✗ "+err.Error())
	}
	if text != "" {
		r.notes = slices.Insert(r.notes, 0, text)
	}
	content := &sdk.TextContent{Text: cmp.Or(strings.Join(r.notes, "\n"), "(no output)")}
	return &sdk.CallToolResult{Content: append([]sdk.Content{content}, r.images...), IsError: err != nil}
}
