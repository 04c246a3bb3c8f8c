package reader

import (
	"strings"

	"github.com/JohannesKaufmann/html-to-markdown/v2/converter"
	"github.com/JohannesKaufmann/html-to-markdown/v2/plugin/base"
	"github.com/JohannesKaufmann/html-to-markdown/v2/plugin/commonmark"
	"github.com/JohannesKaufmann/html-to-markdown/v2/plugin/table"
)

// Markdown converts the HTML of the page at address.
func Markdown(html, address string) (string, error) {
	plugins := converter.WithPlugins(base.NewBasePlugin(), commonmark.NewCommonmarkPlugin(), table.NewTablePlugin())
	return converter.NewConverter(plugins).ConvertString(html, converter.WithDomain(address))
}

// sections cuts Markdown before each heading that is not in a code block.
func sections(markdown string) []string {
	var all []string
	start, end, fenced := 0, 0, false
	for line := range strings.Lines(markdown) {
		if strings.HasPrefix(line, "```") || strings.HasPrefix(line, "~~~") {
			fenced = !fenced
		}
		if !fenced && isHeading(line) && end > start {
			all, start = append(all, markdown[start:end]), end
		}
		end += len(line)
	}
	return append(all, markdown[start:])
}

func isHeading(line string) bool {
	return strings.HasPrefix(line, "#") && strings.HasPrefix(strings.TrimLeft(line, "#"), " ")
}

func mentioning(parts []string, text string) string {
	var kept strings.Builder
	for _, part := range parts {
		if strings.Contains(strings.ToLower(part), strings.ToLower(text)) {
			kept.WriteString(part)
		}
	}
	return strings.Trim(kept.String(), "\r\n")
}

// Sections are those that mention filter, in any letter case.
func Sections(markdown, filter string) string { return mentioning(sections(markdown), filter) }

// Outline lists the headings that mention filter.
func Outline(markdown, filter string) string {
	var headings []string
	for _, section := range sections(markdown) {
		if line, _, _ := strings.Cut(section, "\n"); isHeading(line) {
			marks, title, _ := strings.Cut(strings.TrimSpace(line), " ")
			headings = append(headings, strings.Repeat("  ", len(marks)-1)+"- "+title+"\n")
		}
	}
	return mentioning(headings, filter)
}

// Links is the lines with a link that mention filter.
func Links(markdown, filter string) string {
	var links []string
	for line := range strings.Lines(markdown) {
		if strings.Contains(line, "](") {
			links = append(links, line)
		}
	}
	return mentioning(links, filter)
}
