package fit

import (
	"slices"
	"strings"
)

// Page is a block like Untrusted's for a snapshot of any size. When it does not fit, it keeps alerts, dialogs and the
// lines that have most to do with the words of about, each with its ancestors and its row, in page order.
func Page(title, snapshot, about string, tokens int) string {
	lines := splitLines(snapshot)
	if block, done := whole(title, lines, tokens); done {
		return block
	}
	c := choice{nodes: outline(lines), shown: make([]string, len(lines)), gapCost: Tokens(gap(len(lines)))}
	c.left = tokens - Tokens(heading(title)) - c.gapCost
	// The content's beginning has a share, since it tells what page this is.
	share := c.left / 5
	c.left -= share
	for _, i := range rank(c.nodes, about) {
		if c.keep(i) {
			c.keepRow(i)
		}
	}
	c.left += share
	c.keepFrom(max(0, slices.IndexFunc(c.nodes, node.startsContent)))
	c.keepFrom(0)
	return heading(title) + c.String()
}

// node is a line of a snapshot.
type node struct {
	text, role  string
	parent, end int // the parent is -1 at the top; end is the line after its last descendant
}

func (n node) startsContent() bool {
	return n.role == "main" || n.role == "heading" && strings.Contains(n.text, "level=1")
}

func outline(lines []string) []node {
	nodes := make([]node, len(lines))
	depths := make([]int, len(lines))
	for i, line := range lines {
		text := strings.TrimLeft(line, " ")
		depths[i] = len(line) - len(text)
		parent := i - 1
		for parent >= 0 && depths[parent] >= depths[i] {
			nodes[parent].end = i
			parent = nodes[parent].parent
		}
		role, _, _ := strings.Cut(strings.TrimPrefix(text, "- "), " ")
		nodes[i] = node{text: line, role: strings.TrimSuffix(role, ":"), parent: parent, end: len(lines)}
	}
	return nodes
}

// choice is the lines kept so far.
type choice struct {
	nodes         []node
	shown         []string // empty for a line that is left out
	left, gapCost int
	misses        int
}

// keep adds a line after its ancestors, if there is room.
func (c *choice) keep(i int) bool {
	const patience = 200 // Once the room is used up, the rest of a huge page is not worth measuring.
	if c.shown[i] != "" {
		return true
	}
	if parent := c.nodes[i].parent; c.misses > patience && c.left < longestLine+c.gapCost || parent >= 0 && !c.keep(parent) {
		return false
	}
	shown := marked(c.nodes[i].text, longestLine)
	cost := Tokens(shown) + c.gapCost // It splits a gap, unless it is at an end of one.
	for _, beside := range []int{i - 1, i + 1} {
		if beside < 0 || beside == len(c.shown) || c.shown[beside] != "" {
			cost -= c.gapCost
		}
	}
	if shown == "" || cost > c.left {
		c.misses++
		return false
	}
	c.shown[i], c.left, c.misses = shown, c.left-cost, 0
	return true
}

// keepRow adds what gives a line its meaning: its row, or the lines around it where the snapshot shows no rows.
func (c *choice) keepRow(i int) {
	const longestRow, before, after = 24, 2, 4
	from, to := max(0, i-before), min(len(c.nodes), i+1+after)
	for at := i; at >= 0 && c.nodes[at].end-at <= longestRow; at = c.nodes[at].parent {
		if n := c.nodes[at]; n.role == "row" || n.role == "listitem" || n.role == "article" || n.role == "term" {
			from, to = at, n.end
			if n.role == "term" { // Its definition follows.
				to = min(len(c.nodes), to+after)
			}
			break
		}
	}
	for next := i + 1; next < to && c.keep(next); {
		next++
	}
	for next := i - 1; next >= from && c.keep(next); {
		next--
	}
}

func (c *choice) keepFrom(i int) {
	for c.misses = 0; i < len(c.nodes) && c.keep(i); {
		i++
	}
}

func (c *choice) String() string {
	var text strings.Builder
	hidden := 0
	for i, line := range c.shown {
		if line == "" {
			hidden++
		}
		if hidden > 0 && (line != "" || i == len(c.shown)-1) {
			text.WriteString(gap(hidden))
			hidden = 0
		}
		text.WriteString(line)
	}
	return text.String()
}
