// Package reader turns pages into Markdown, and finds the Markdown that sites publish of themselves.
package reader

import (
	"context"
	"errors"
	"fmt"
	"io"
	"maps"
	"mime"
	"net/http"
	"net/url"
	"path"
	"strings"

	"golang.org/x/net/html/charset"
)

const sizeLimit = 8 << 20

// Document is some text and where it came from.
type Document struct {
	URL         string `json:"url"`
	FinalURL    string `json:"finalUrl"`
	Content     string `json:"content"`
	ContentType string `json:"contentType"`
	Source      string `json:"source"`
	Status      int    `json:"status,omitempty"`
	Truncated   bool   `json:"truncated"`
}

// IsMarkdown reports whether the server calls it that.
func (d Document) IsMarkdown() bool { return d.ContentType == "text/markdown" }

func (d Document) isHTML() bool { return strings.Contains(d.ContentType, "html") }

// Client fetches documents.
type Client struct {
	Transport http.RoundTripper
	Headers   map[string]string // sent only to the origin that was asked for
	// Blame, if set, says whether an answer that is no success may be a proxy's.
	Blame func(address string, status int, header http.Header) (certain bool, refusal error)
}

// Get fetches an address as it is, asking for Markdown.
func (c Client) Get(ctx context.Context, address string) (Document, error) {
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, address, nil)
	if err != nil {
		return Document{}, err
	}
	request.Header.Set("Accept", "text/markdown, text/plain;q=0.9, text/html;q=0.8, */*;q=0.1")
	public := maps.Clone(request.Header)
	for name, value := range c.Headers {
		request.Header.Set(name, value)
	}
	client := http.Client{Transport: c.Transport, CheckRedirect: func(next *http.Request, via []*http.Request) error {
		if next.URL.Host != request.URL.Host || next.URL.Scheme != request.URL.Scheme {
			next.Header = public
		}
		if len(via) >= 10 {
			return http.ErrUseLastResponse
		}
		return nil
	}}
	response, err := client.Do(request)
	if err != nil {
		return Document{}, err
	}
	defer response.Body.Close()
	if response.StatusCode/100 != 2 {
		if c.Blame != nil {
			if _, refusal := c.Blame(response.Request.URL.String(), response.StatusCode, response.Header); refusal != nil {
				return Document{}, refusal
			}
		}
		return Document{}, fmt.Errorf("%s answers HTTP %s", address, response.Status)
	}
	body, err := io.ReadAll(io.LimitReader(response.Body, sizeLimit+1))
	if err != nil {
		return Document{}, err
	}
	doc := Document{URL: address, FinalURL: response.Request.URL.String(), Status: response.StatusCode, Source: "raw", Truncated: len(body) > sizeLimit}
	doc.ContentType, _, _ = mime.ParseMediaType(response.Header.Get("Content-Type"))
	doc.Content = string(body)
	// Without a declaration, the guess looks at the first kilobyte only.
	encoding, _, certain := charset.DetermineEncoding(body, response.Header.Get("Content-Type"))
	if certain || !doc.Truncated && strings.ToValidUTF8(doc.Content, "") != doc.Content {
		doc.Content, err = encoding.NewDecoder().String(doc.Content)
	}
	if doc.Content = strings.TrimPrefix(doc.Content, "\ufeff"); strings.Contains(doc.Content, "\x00") {
		return doc, fmt.Errorf("%s is %s, not text", address, doc.ContentType)
	}
	return doc, err
}

// Read prefers the site's own Markdown, at the address or with .md added, and else converts the HTML.
func (c Client) Read(ctx context.Context, address string) (Document, error) {
	doc, err := c.Get(ctx, address)
	if err != nil || !doc.isHTML() {
		if doc.Source = "text"; doc.IsMarkdown() {
			doc.Source = "accept-markdown"
		}
		return doc, err
	}
	if twin, err := url.Parse(address); err == nil {
		if twin.Path = strings.TrimSuffix(twin.Path, "/") + ".md"; twin.Path == ".md" {
			twin.Path = "/index.md"
		}
		if found, err := c.Get(ctx, twin.String()); err == nil && (found.IsMarkdown() || found.ContentType == "text/plain") {
			found.URL, found.Source = address, "path-markdown"
			return found, nil
		}
	}
	doc.Source = "html-fallback"
	doc.Content, err = Markdown(doc.Content, doc.FinalURL)
	return doc, err
}

// Nearest fetches the file of that name, such as llms.txt, from the closest folder above an address that has one.
func (c Client) Nearest(ctx context.Context, address, name string) (Document, error) {
	at, err := url.Parse(address)
	if err != nil {
		return Document{}, err
	}
	for dir := path.Clean("/" + at.Path); ; dir = path.Dir(dir) {
		doc, err := c.Get(ctx, at.ResolveReference(&url.URL{Path: path.Join(dir, name)}).String())
		if err == nil && !doc.isHTML() {
			doc.URL, doc.Source = address, name
			return doc, nil
		}
		if errors.As(err, new(*url.Error)) { // The site did not answer, so it may well have one.
			return Document{}, err
		}
		if dir == "/" {
			return Document{}, fmt.Errorf("found no %s at or above %s", name, address)
		}
	}
}
