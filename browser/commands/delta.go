package commands

import (
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"reel/browser/page"
)

// revise records a snapshot as the tab's baseline, and reports it as a change from the last one where that is shorter.
func revise(tab *page.Page, now page.Baseline, full bool) (text string, report fields) {
	before := tab.SwapBaseline(now)
	revision := before.Revision + 1
	if !full && before.View == now.View {
		report = fields{"kind": "unchanged", "baseRevision": before.Revision, "revision": revision}
		if before.Text == now.Text {
			return fmt.Sprintf("unchanged (revision %d)", revision), report
		}
		report["kind"], report["changes"] = "delta", refChanges(before.Refs, now.Refs)
		report["treeChange"] = splice(strings.Split(before.Text, "\n"), strings.Split(now.Text, "\n"))
		if printed := indented(report); len(printed)+len("\n") < len(now.Text) {
			return printed, report
		}
	}
	return now.Text, fields{"kind": "full", "revision": revision, "tree": now.Text, "refs": spelled(now.Refs)}
}

func refChanges(before, now map[int]page.RefInfo) []fields {
	changes := []fields{}
	for _, number := range slices.Sorted(maps.Keys(before)) {
		ref, old := "@e"+strconv.Itoa(number), before[number]
		current, kept := now[number]
		if !kept {
			changes = append(changes, fields{"op": "remove", "ref": ref})
		}
		if kept && current.Role != old.Role {
			changes = append(changes, fields{"op": "replace", "ref": ref, "field": "role", "value": current.Role})
		}
		if kept && current.Name != old.Name {
			changes = append(changes, fields{"op": "replace", "ref": ref, "field": "name", "value": current.Name})
		}
	}
	for _, number := range slices.Sorted(maps.Keys(now)) {
		if _, known := before[number]; !known {
			changes = append(changes, fields{"op": "add", "ref": "@e" + strconv.Itoa(number), "node": now[number]})
		}
	}
	return changes
}

// splice is the one replacement of lines that turns before into now.
func splice(before, now []string) fields {
	start := 0
	for len(before) > 0 && len(now) > 0 && before[0] == now[0] {
		before, now, start = before[1:], now[1:], start+1
	}
	for len(before) > 0 && len(now) > 0 && before[len(before)-1] == now[len(now)-1] {
		before, now = before[:len(before)-1], now[:len(now)-1]
	}
	return fields{"startLine": start, "deleteCount": len(before), "lines": now}
}
