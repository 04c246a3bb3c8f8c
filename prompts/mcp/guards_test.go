package mcp_test

import (
	"regexp"
	"testing"
)

func TestAnAssistantCannotConfirmOrLoosen(t *testing.T) {
	a := newAssistant(t, "reel", "--confirm-actions", "click", "--allowed-domains", "127.0.0.1", "--content-boundaries", "--tools", "all")
	a.gives("open", `{"url": "`+a.site.URL+`/orders.html"}`, "Orders")
	a.gives("batch", `{"commands": ["open `+a.site.Other+` --allowed-domains localhost,127.0.0.1"], "session": "new"}`, "✗ Domain 'localhost")
	asked := textOf(a.gives("click", `{"selector": "tr button"}`, "(?s)Only the user can allow it.*✗"))
	id := regexp.MustCompile(`confirm (c_\w+)`).FindStringSubmatch(asked)[1]
	if a.home.Command("mcp", "call", "confirm", `{"id": "`+id+`"}`).Run() == nil {
		t.Error("confirm is a tool")
	}
	a.gives("batch", `{"commands": ["confirm `+id+`"]}`, "✗.*only in a terminal")
	a.gives("get_text", `{"selector": "#out"}`, "PAGE_CONTENT.*---\n\n--- END")
	a.home.Run(t, "confirm", id)
	a.gives("get_text", `{"selector": "#out"}`, "PAGE_CONTENT.*---\nKettle shipped\n--- END")
}
