// Package har records a session's requests as an HTTP Archive, version 1.2.
package har

import (
	"context"
	"encoding/base64"
	"encoding/json"
	"maps"
	"net/url"
	"slices"
	"strings"
	"sync"
	"time"
	"unicode/utf8"

	"reel/browser/page"
)

// LargestBody is the size above which a response's body is left out.
const LargestBody = 10 << 20

// Recording gathers requests as they finish, with their bodies while the browser still has them.
type Recording struct {
	since   int64  // Unix milliseconds
	content string // which bodies to keep: text, all or none

	mu      sync.Mutex
	entries []*entry
}

type entry struct {
	page.Request
	body     []byte
	fetching sync.WaitGroup
}

// Start begins a recording of log.
func Start(log *page.Log, content string) *Recording {
	r := &Recording{since: time.Now().UnixMilli(), content: content}
	log.OnRequestEnd(r.add)
	return r
}

func isText(mimeType string) bool {
	return slices.ContainsFunc([]string{"text/", "json", "xml", "javascript"}, func(part string) bool { return strings.Contains(mimeType, part) })
}

func (r *Recording) add(request page.Request) {
	if request.Timestamp < r.since {
		return
	}
	e := &entry{Request: request}
	r.mu.Lock()
	defer r.mu.Unlock()
	r.entries = append(r.entries, e)
	wanted := r.content == "all" || r.content == "text" && isText(request.Response.MIMEType)
	if wanted && request.Failure == "" && request.Response.Status/100 != 3 && request.Size <= LargestBody {
		e.fetching.Go(func() {
			ctx, cancel := context.WithTimeout(context.Background(), 10*time.Second)
			defer cancel()
			e.body, _ = request.Body(ctx) // A page that has gone takes its bodies along.
		})
	}
}

type object = map[string]any

// Archive is the file so far, and how many requests it holds.
func (r *Recording) Archive() (data []byte, count int, err error) {
	r.mu.Lock()
	entries := slices.Clone(r.entries)
	r.mu.Unlock()
	slices.SortStableFunc(entries, func(a, b *entry) int { return int(a.Timestamp - b.Timestamp) })
	list := make([]object, len(entries))
	for i, e := range entries {
		e.fetching.Wait()
		ms := e.Took.Milliseconds()
		list[i] = object{
			"startedDateTime": time.UnixMilli(e.Timestamp).UTC(), "time": ms, "request": e.request(), "response": e.response(),
			"cache": object{}, "timings": object{"send": 0, "wait": ms, "receive": 0}, "_resourceType": strings.ToLower(e.ResourceType),
		}
	}
	data, err = json.MarshalIndent(object{"log": object{"version": "1.2", "creator": object{"name": "Reel", "version": "1"}, "entries": list}}, "", "  ")
	return data, len(list), err
}

func pairs(values map[string]string) []object {
	list := []object{}
	for _, name := range slices.Sorted(maps.Keys(values)) {
		for value := range strings.SplitSeq(values[name], "\n") { // The protocol joins repeated headers this way.
			list = append(list, object{"name": name, "value": value})
		}
	}
	return list
}

func header(headers map[string]string, wanted string) string {
	for name, value := range headers {
		if strings.EqualFold(name, wanted) {
			return value
		}
	}
	return ""
}

func (e *entry) request() object {
	query := map[string]string{}
	if address, err := url.Parse(e.URL); err == nil {
		for name, values := range address.Query() {
			query[name] = strings.Join(values, "\n")
		}
	}
	request := object{
		"method": e.Method, "url": e.URL, "httpVersion": e.Response.Protocol, "headers": pairs(e.Headers.Map()), "queryString": pairs(query),
		"cookies": []object{}, "headersSize": -1, "bodySize": len(e.PostData),
	}
	if e.PostData != "" {
		request["postData"] = object{"mimeType": header(e.Headers.Map(), "Content-Type"), "text": e.PostData}
	}
	return request
}

func (e *entry) response() object {
	content := object{"size": len(e.body), "mimeType": e.Response.MIMEType}
	if utf8.Valid(e.body) && e.body != nil {
		content["text"] = string(e.body)
	} else if e.body != nil {
		content["text"], content["encoding"] = base64.StdEncoding.EncodeToString(e.body), "base64"
	}
	return object{
		"status": e.Response.Status, "statusText": e.Response.StatusText, "httpVersion": e.Response.Protocol,
		"headers": pairs(e.Response.Headers.Map()), "cookies": []object{}, "content": content, "redirectURL": header(e.Response.Headers.Map(), "Location"),
		"headersSize": -1, "bodySize": -1, "_transferSize": e.Size, "_error": e.Failure,
	}
}
