package page

import (
	"context"
	"encoding/json"
	"fmt"
	"net/url"
	"time"

	"github.com/go-rod/rod/lib/proto"

	"reel/browser/devtools"
	"reel/browser/secret"
)

// Area is one of an origin's two web stores.
type Area string

// The areas of web storage.
const (
	Local  Area = "localStorage"
	PerTab Area = "sessionStorage"
)

// Item is an entry of web storage.
type Item struct {
	Name  string `json:"name"`
	Value string `json:"value"`
}

// OriginOf is the origin of a web address, or empty for other addresses.
func OriginOf(address string) string {
	parsed, err := url.Parse(address)
	if err != nil || parsed.Scheme != "http" && parsed.Scheme != "https" {
		return ""
	}
	return parsed.Scheme + "://" + parsed.Host
}

// SecretsIn lists the values of the items whose names speak of credentials.
func SecretsIn(items []Item) (values []string) {
	for _, item := range items {
		if len(item.Value) >= secret.ShortestToken && secret.IsCredential(item.Name) {
			values = append(values, item.Value)
		}
	}
	return values
}

// AwaitCookies returns once the browser has the cookies that the page's scripts have set. A stuck page is passed over.
func (p *Page) AwaitCookies(ctx context.Context) {
	if p.Dialog() != nil {
		return
	}
	ctx, cancel := context.WithTimeout(ctx, 3*time.Second)
	defer cancel()
	for _, d := range p.documents(ctx) {
		_ = d.call(ctx, new(int), "awaitCookies") // A sandboxed frame has none to read.
	}
}

// ReadStorage lists an area of the current frame's origin.
func (p *Page) ReadStorage(ctx context.Context, area Area) ([]Item, error) {
	return ask[[]Item](ctx, p, noElement, "readStorage", area)
}

// WriteStorage sets items in an area of the current frame's origin.
func (p *Page) WriteStorage(ctx context.Context, area Area, items []Item) error {
	_, err := ask[any](ctx, p, noElement, "writeStorage", area, items)
	return err
}

// ClearStorage empties an area of the current frame's origin.
func (p *Page) ClearStorage(ctx context.Context, area Area) error {
	_, err := ask[any](ctx, p, noElement, "clearStorage", area)
	return err
}

// Stored is all that an origin keeps besides cookies, as a state file spells it.
type Stored struct {
	Origin    string            `json:"origin"`
	Local     []Item            `json:"localStorage"`
	PerTab    []Item            `json:"sessionStorage,omitempty"`
	Databases []json.RawMessage `json:"indexedDB,omitempty"`
	// LeftOut tells of the records that Export could not keep.
	LeftOut []string `json:"-"`
}

// IsEmpty reports an origin that keeps nothing.
func (s Stored) IsEmpty() bool { return len(s.Local)+len(s.PerTab)+len(s.Databases) == 0 }

// Export reads what the origin of the tab's document keeps.
func (p *Page) Export(ctx context.Context) (Stored, error) {
	var answer struct {
		Stored
		LeftOut []string
	}
	err := p.onTop(ctx, &answer, "exportOrigin")
	answer.Stored.LeftOut = answer.LeftOut
	return answer.Stored, err
}

// Import writes into the origin of the tab's document.
func (p *Page) Import(ctx context.Context, stored Stored) error {
	return p.onTop(ctx, nil, "importOrigin", stored)
}

// VisitBlank shows an empty document of an origin without asking its server, to reach the origin's storage.
func (p *Page) VisitBlank(ctx context.Context, origin string) error {
	devtools.On(p.target, func(e proto.FetchRequestPaused) {
		p.target.Start(proto.FetchFulfillRequest{
			RequestID: e.RequestID, ResponseCode: 200, Body: []byte("<link rel=icon href=data:,>"),
			ResponseHeaders: []*proto.FetchHeaderEntry{{Name: "Content-Type", Value: "text/html"}, {Name: "Cache-Control", Value: "no-store"}},
		})
	})
	p.target.Start(proto.NetworkSetBypassServiceWorker{Bypass: true})
	if err := p.Call(ctx, proto.FetchEnable{}, nil); err != nil {
		return err
	}
	return p.Navigate(ctx, origin+"/")
}

// OpenBlankWindow has the page open a window that no command takes for a popup, and reports whether it did.
func (p *Page) OpenBlankWindow(ctx context.Context) bool {
	d, err := p.documentOf(ctx, p.main)
	if err != nil {
		return false
	}
	before := p.Popups()
	defer p.update(func() { p.popups = before })
	var answer proto.RuntimeEvaluateResult
	err = p.Call(ctx, proto.RuntimeEvaluate{Expression: "open() !== null", UniqueContextID: d.unique, UserGesture: true}, &answer)
	return err == nil && answer.Result.Value.Val() == true
}

// Seed fills the tab's own storage for an origin just before the tab next shows that origin.
func (p *Page) Seed(ctx context.Context, origin string, items []Item) error {
	data, _ := json.Marshal(map[string]any{"origin": origin, "items": items})
	source := fmt.Sprintf("{const s=%s;if(origin===s.origin)for(const i of s.items)sessionStorage.setItem(i.name,i.value)}", data)
	var added proto.PageAddScriptToEvaluateOnNewDocumentResult
	if err := p.Call(ctx, proto.PageAddScriptToEvaluateOnNewDocument{Source: source, WorldName: "reel-seed"}, &added); err != nil {
		return err
	}
	since := time.Now()
	go func() {
		for p.target.Err() == nil {
			changed := p.changed.Next()
			if locked(p, func() bool { return p.main.committed.After(since) && OriginOf(p.main.url) == origin }) {
				p.target.Start(proto.PageRemoveScriptToEvaluateOnNewDocument(added))
				return
			}
			select {
			case <-changed:
			case <-p.target.Done():
			}
		}
	}()
	return nil
}
