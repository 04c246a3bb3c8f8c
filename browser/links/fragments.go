package links

import (
	"net/url"
	"slices"
	"strings"

	"golang.org/x/net/html"
)

func withoutFragment(address string) string {
	address, _, _ = strings.Cut(address, "#")
	return address
}

// fragmentOf is the name of the element that an address asks for. Routes, parameters and text fragments name none.
func (o Options) fragmentOf(address string) string {
	_, name, _ := strings.Cut(address, "#")
	name, _, _ = strings.Cut(name, ":~:")
	if o.NoFragments || strings.EqualFold(name, "top") || strings.IndexAny(name, "/!?") == 0 || strings.Contains(name, "=") {
		return ""
	}
	return name
}

func hasAnchor(anchors []string, name string) bool {
	decoded, err := url.PathUnescape(name)
	return slices.Contains(anchors, name) || err == nil && slices.Contains(anchors, decoded)
}

// servedPage is what a page holds before its scripts run.
type servedPage struct {
	anchors    []string
	hasScripts bool
	textLength int
}

// isShell reports a page that leaves its content to its scripts.
func (p servedPage) isShell() bool { return p.textLength < 200 }

func readPage(markup string) (found servedPage) {
	root, err := html.Parse(strings.NewReader(markup))
	if err != nil { // It nests deeper than the parser goes.
		return servedPage{hasScripts: true}
	}
	for node := range root.Descendants() {
		if node.Type == html.TextNode && !slices.Contains([]string{"script", "style", "noscript"}, node.Parent.Data) {
			found.textLength += len(strings.TrimSpace(node.Data))
		}
		found.hasScripts = found.hasScripts || node.Type == html.ElementNode && node.Data == "script"
		for _, attribute := range node.Attr {
			if attribute.Key == "id" || attribute.Key == "name" && node.Data == "a" {
				found.anchors = append(found.anchors, attribute.Val)
			}
		}
	}
	return found
}
