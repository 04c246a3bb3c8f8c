package main

import (
	"context"
	"encoding/json"
	"fmt"
	"strings"
	"time"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"
)

// assistant is one client of a tool's MCP server.
type assistant struct {
	*tool
	*sdk.ClientSession
}

func connect(t *tool) assistant {
	client := sdk.NewClient(&sdk.Implementation{Name: "bench", Version: "1"}, nil)
	return assistant{t, must(client.Connect(context.Background(), &sdk.CommandTransport{Command: t.command("mcp")}, nil))}
}

// use is a call that counts, by agent-browser's names, which both servers take. It returns the text, and a word for each image.
func (a assistant) use(name, arguments string) string {
	start := time.Now()
	result := must(a.CallTool(context.Background(), &sdk.CallToolParams{Name: "agent_browser_" + name, Arguments: json.RawMessage(arguments)}))
	a.spent += time.Since(start)
	var text strings.Builder
	for _, part := range result.Content {
		switch part := part.(type) {
		case *sdk.TextContent:
			text.WriteString(part.Text)
		case *sdk.ImageContent:
			text.WriteString(" " + part.MIMEType)
		}
	}
	if result.IsError {
		check(fmt.Errorf("%s: %s failed: %s", a.binary, name, &text))
	}
	return text.String()
}

// listSize is the bytes of JSON in the default list of tools.
func (a assistant) listSize() (size int) {
	for tool, err := range a.Tools(context.Background(), nil) {
		size += len(must(json.Marshal(must(tool, err))))
	}
	return size
}

func (b *bench) compareMCP() {
	connected := map[*tool]assistant{}
	defer func() {
		for _, a := range connected {
			_ = a.Close()
		}
	}()
	on := func(t *tool) assistant {
		if _, ok := connected[t]; !ok {
			connected[t] = connect(t)
		}
		return connected[t]
	}
	// withRef takes a snapshot that does not count, since assistants act by refs.
	withRef := func(t *tool, element string) string {
		_, rest, _ := strings.Cut(on(t).use("snapshot", `{}`), element)
		_, rest, _ = strings.Cut(rest, "ref=")
		t.spent = 0
		return `{"selector": "@` + rest[:max(0, strings.IndexAny(rest, ",]"))] + `"`
	}
	b.compare([]row{
		{"MCP start and list tools", "", 9, func(t *tool, _ string) {
			start := time.Now()
			a := connect(t)
			defer a.Close()
			a.listSize()
			t.spent = time.Since(start)
		}},
		{"MCP open", "form.html", 21, func(t *tool, n string) {
			t.expect(on(t).use("open", `{"url": "`+b.site+`/form.html?`+n+`"}`), "Order")
			time.Sleep(5 * pause)
		}},
		{"MCP snapshot", "form.html", 41, func(t *tool, _ string) { t.expect(on(t).use("snapshot", `{}`), `button "Place order"`) }},
		{"MCP click a ref", "form.html", 41, func(t *tool, n string) {
			on(t).use("click", withRef(t, `button "Add one"`)+`}`)
			t.expect(t.do("get", "text", "#count"), n)
		}},
		{"MCP fill a ref", "form.html", 41, func(t *tool, n string) {
			on(t).use("fill", withRef(t, "textbox")+`, "text": "Customer `+n+`"}`)
			t.expect(t.do("get", "value", "#name"), "Customer "+n)
		}},
		{"MCP get text", "form.html", 41, func(t *tool, _ string) { t.expect(on(t).use("get_text", `{"selector": "h1"}`), "Your order") }},
		{"MCP screenshot", "form.html", 21, func(t *tool, n string) {
			t.do("eval", "count.textContent = "+n)
			t.expect(on(t).use("screenshot", `{}`), "image/png")
		}},
	})
	if name := "MCP default list of tools"; b.only.MatchString(name) {
		ours, theirs := float64(on(b.reel).listSize()), float64(on(b.rival).listSize())
		fmt.Printf("| %s | %.1f kB | %.1f kB | %.1fx |\n", name, ours/1000, theirs/1000, theirs/ours)
	}
}
