package commands

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"time"

	"reel/browser/command"
	"reel/browser/page"
	"reel/browser/reader"
)

type markdownArgs struct {
	URL       string `arg:"url,optional"`
	Raw       bool   `flag:"--raw" help:"The body as it is, not converted"`
	RequireMD bool   `flag:"--require-md" help:"Fail unless the server sends text/markdown"`
	LLMs      string `flag:"--llms" oneof:"index|full" help:"The links of the nearest llms.txt, or the nearest llms-full.txt"`
	Outline   bool   `flag:"--outline" help:"Only the headings"`
	Filter    string `flag:"--filter" value:"text" help:"Only the sections, headings or links that mention this"`
}

func markdownCommand() *command.Command {
	return command.Define(spec{
		Name: "read", Summary: "Print the page, or an address, as Markdown", Category: "get",
		Details: "An address is fetched without the browser and its cookies. A site's own Markdown is preferred.",
	}, readMarkdown)
}

func readMarkdown(ctx context.Context, c *call, args markdownArgs) (result, error) {
	if args.Outline && (args.Raw || args.LLMs != "") {
		return result{}, errors.New("--outline goes with neither --raw nor --llms")
	}
	read := fetchDocument
	if args.URL == "" && args.LLMs == "" && !args.RequireMD {
		read = shownDocument
	}
	doc, err := read(ctx, c, args)
	switch {
	case err != nil:
		return result{}, err
	case args.RequireMD && !doc.IsMarkdown():
		return result{}, fmt.Errorf("%s is %s, not text/markdown", doc.FinalURL, doc.ContentType)
	case args.Outline:
		doc.Content = "# Outline\n\nSource: " + doc.FinalURL + "\n\n" + reader.Outline(doc.Content, args.Filter)
	case args.LLMs == "index":
		doc.Content = reader.Links(doc.Content, args.Filter)
	case !args.Raw || args.Filter != "":
		doc.Content = reader.Sections(doc.Content, args.Filter)
	}
	if doc.Truncated {
		c.Warn("the document is too long, and its end is left out")
	}
	return result{Text: doc.Content, Data: doc, Origin: doc.FinalURL}, nil
}

func shownDocument(ctx context.Context, c *call, args markdownArgs) (doc reader.Document, err error) {
	doc = reader.Document{URL: c.Page.URL(), FinalURL: c.Page.URL(), ContentType: "text/html", Source: "active-tab-html"}
	if doc.Content, err = c.Page.ShownMarkup(ctx); err == nil && !args.Raw {
		doc.Content, err = reader.Markdown(doc.Content, doc.URL)
	}
	return doc, err
}

func fetchDocument(ctx context.Context, c *call, args markdownArgs) (reader.Document, error) {
	ctx, cancel := context.WithTimeout(ctx, page.Timeout(ctx, 10*time.Second))
	defer cancel()
	route := c.Session.Options.Route()
	transport := route.RoundTripper(c.Session.Options.Fence.CheckFetch)
	transport.DisableKeepAlives, transport.DisableCompression = true, false
	client, address := reader.Client{Transport: transport, Blame: route.Blame, Headers: c.Settings.Headers}, fullAddress(cmp.Or(args.URL, c.Page.URL()))
	switch {
	case args.LLMs == "index":
		return client.Nearest(ctx, address, "llms.txt")
	case args.LLMs == "full":
		return client.Nearest(ctx, address, "llms-full.txt")
	case args.Raw:
		return client.Get(ctx, address)
	}
	return client.Read(ctx, address)
}
