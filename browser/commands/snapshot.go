package commands

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"reel/browser/command"
	"reel/browser/page"
	"reel/browser/selector"
	"reel/browser/session"
)

type snapshotArgs struct {
	Interactive bool              `flag:"-i,--interactive" help:"Only what has a ref: controls, headings, cells and named regions"`
	Cursor      bool              `flag:"-C,--cursor" help:"Also elements that only a click listener makes interactive"`
	Compact     bool              `flag:"-c,--compact" help:"Leave out structure that holds no text and no ref"`
	Depth       *int              `flag:"-d,--depth" value:"n" help:"Go at most this many levels down"`
	Scope       selector.Selector `flag:"-s,--selector" value:"selector" help:"Only this element and what is inside it"`
	URLs        bool              `flag:"-u,--urls" help:"Show where links lead"`
	Delta       bool              `flag:"--delta" help:"Only what changed since this tab's last --delta or --full"`
	Full        bool              `flag:"--full" help:"Everything, as the new start for --delta"`
	Peek        bool              `flag:"--peek" help:"Show the numbers without making them refs"`
}

func snapshotCommands() []*command.Command {
	return []*command.Command{command.Define(spec{
		Name: "snapshot", Summary: "List the page's elements, and give them refs", Category: "snapshot", PageText: true,
		Details: "Refs count from e1 on each new page. A control that repeats is followed by the text of its row.",
	}, snapshot)}
}

func takeSnapshot(ctx context.Context, c *call, args snapshotArgs) ([]page.Node, string, error) {
	nodes, err := c.Page.Snapshot(ctx, page.SnapshotOptions{
		Interactive: args.Interactive, URLs: args.URLs, Assign: !args.Peek, Listeners: args.Cursor, Scope: args.Scope,
	})
	if err != nil {
		return nil, "", err
	}
	if args.Depth != nil {
		nodes = slices.DeleteFunc(nodes, func(node page.Node) bool { return node.Depth > *args.Depth })
	}
	if args.Compact {
		nodes = withoutEmptyBranches(nodes)
	}
	text := outline(nodes)
	if text == "" && args.Interactive {
		text = "(no interactive elements)"
	} else if text == "" {
		text = "(empty page)"
	}
	return nodes, text, nil
}

func snapshot(ctx context.Context, c *call, args snapshotArgs) (result, error) {
	nodes, text, err := takeSnapshot(ctx, c, args)
	if err != nil {
		return result{}, err
	}
	*session.Keep[lastSnapshot](c.Session) = lastSnapshot{args, text}
	if args.Delta || args.Full {
		view := fmt.Sprint(c.Page.URL(), args.Interactive, args.Cursor, args.Compact, args.URLs, args.Scope, *cmp.Or(args.Depth, new(-1)))
		text, report := revise(c.Page, page.Baseline{View: view, Text: text, Refs: refsOf(nodes)}, args.Full)
		return result{Text: text, Data: fields{"origin": c.Page.URL(), "snapshot": report}}, nil
	}
	if !c.Settings.JSON {
		return result{Text: text}, nil
	}
	return result{Text: text, Data: fields{"origin": c.Page.URL(), "snapshot": text, "refs": spelled(refsOf(nodes))}}, nil
}

func refsOf(nodes []page.Node) map[int]page.RefInfo {
	refs := make(map[int]page.RefInfo, len(nodes))
	for _, node := range nodes {
		if node.Ref != 0 {
			refs[node.Ref] = page.RefInfo{Name: node.Name, Role: node.Role}
		}
	}
	return refs
}

func spelled(refs map[int]page.RefInfo) map[string]page.RefInfo {
	byName := make(map[string]page.RefInfo, len(refs))
	for number, info := range refs {
		byName["e"+strconv.Itoa(number)] = info
	}
	return byName
}

func withoutEmptyBranches(nodes []page.Node) (kept []page.Node) {
	below := 0 // the depth of the nearest kept node that follows
	for _, node := range slices.Backward(nodes) {
		if node.Ref != 0 || node.Name != "" || node.Depth < below {
			kept, below = append(kept, node), node.Depth
		}
	}
	slices.Reverse(kept)
	return kept
}

func outline(nodes []page.Node) string {
	quoting := strings.NewReplacer(`\`, `\\`, `"`, `\"`)
	var text strings.Builder
	text.Grow(48 * len(nodes))
	add := func(before, part, after string) {
		if part != "" {
			text.WriteString(before)
			text.WriteString(part)
			text.WriteString(after)
		}
	}
	for _, node := range nodes {
		text.WriteString(strings.Repeat("  ", node.Depth))
		add("- ", node.Role, "")
		add(` "`, quoting.Replace(node.Name), `"`)
		attributes := node.States
		if node.Ref != 0 {
			attributes += ", ref=e" + strconv.Itoa(node.Ref)
		}
		if node.URL != "" {
			attributes += ", url=" + node.URL
		}
		add(" [", strings.TrimPrefix(attributes, ", "), "]")
		add(" ", node.Hint, "")
		add(" (", node.Context, ")")
		add(": ", node.Value, "")
		text.WriteByte('\n')
	}
	return strings.TrimSuffix(text.String(), "\n")
}
