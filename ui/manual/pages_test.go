// Package manual_test holds the README and docs/ against the product.
//
// Words after a code block's language say what it claims: `sh tested` is run, and JSON names its kind.
package manual_test

import (
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/yuin/goldmark/v2/ast"
	"github.com/yuin/goldmark/v2/extension"
	"github.com/yuin/goldmark/v2/parser"
	"github.com/yuin/goldmark/v2/text"

	"reel/browser/testkit"
)

func TestMain(m *testing.M) { testkit.Main(m) }

const root = "../.."

type page struct {
	name    string // from the root
	anchors []string
	links   []string
	spans   []string
	blocks  []block
}

type block struct{ language, claim, code string }

func (b block) isShell() bool { return b.language == "sh" || b.language == "bash" }

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func pages() (all []page) {
	for _, path := range append(must(filepath.Glob(root+"/docs/*.md")), root+"/README.md") {
		source, p := must(os.ReadFile(path)), page{name: must(filepath.Rel(root, path))}
		document := parser.New(parser.WithExtensions(extension.NewTableParser())).Parse(source)
		_ = ast.Walk(document, func(node ast.Node, entering bool) (ast.WalkStatus, error) {
			if entering {
				p.take(node, source)
			}
			return ast.WalkContinue, nil
		})
		all = append(all, p)
	}
	return all
}

var notInAnchors = regexp.MustCompile(`[^\pL\pN_ -]`)

func (p *page) take(node ast.Node, source []byte) {
	switch node := node.(type) {
	case *ast.Heading:
		words := notInAnchors.ReplaceAllString(text.NewLines(node.Source()).Str(source), "")
		p.anchors = append(p.anchors, strings.ReplaceAll(strings.ToLower(words), " ", "-"))
	case *ast.Link:
		p.links = append(p.links, node.Destination.Value(source))
	case *ast.Image:
		p.links = append(p.links, node.Destination.Value(source))
	case *ast.CodeSpan:
		p.spans = append(p.spans, node.Value.Value(source))
	case *ast.CodeBlock:
		language, claim, _ := strings.Cut(node.Info.Value(source), " ")
		p.blocks = append(p.blocks, block{language, claim, node.Value.Str(source)})
	}
}

func TestLinksResolveAndTheReadmeListsEveryPage(t *testing.T) {
	all := pages()
	for _, p := range all {
		if p.name != "README.md" && !slices.Contains(all[len(all)-1].links, p.name) {
			t.Errorf("the README does not list %s", p.name)
		}
		for _, link := range p.links {
			file, anchor, _ := strings.Cut(link, "#")
			target := p.name
			if file != "" {
				target = filepath.Join(filepath.Dir(p.name), file)
			}
			_, missing := os.Stat(filepath.Join(root, target))
			hasAnchor := func(other page) bool { return other.name == target && slices.Contains(other.anchors, anchor) }
			if !strings.Contains(link, "://") && (missing != nil || anchor != "" && !slices.ContainsFunc(all, hasAnchor)) {
				t.Errorf("%s: %s leads nowhere", p.name, link)
			}
		}
	}
}
