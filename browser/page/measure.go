package page

import (
	"context"
	"encoding/json"
	"fmt"

	"github.com/go-rod/rod/lib/proto"

	"reel/browser/inpage"
	"reel/browser/selector"
)

// Vitals are the Core Web Vitals of a document so far. Times are in milliseconds, and nil until they happen.
type Vitals struct {
	URL  string   `json:"url"`
	TTFB *float64 `json:"ttfb"`
	FCP  *float64 `json:"fcp"`
	INP  *float64 `json:"inp"`
	LCP  *struct {
		StartTime float64 `json:"startTime"`
		Size      float64 `json:"size"`
		Element   string  `json:"element"`
		URL       *string `json:"url"`
	} `json:"lcp"`
	CLS struct {
		Score   float64         `json:"score"`
		Entries json.RawMessage `json:"entries"`
	} `json:"cls"`
}

// Vitals reads what the browser has measured of the top document.
func (p *Page) Vitals(ctx context.Context) (vitals Vitals, err error) {
	err = p.onTop(ctx, &vitals, "vitals")
	vitals.URL = p.URL()
	return vitals, err
}

// ShownMarkup is the HTML of what the current frame draws.
func (p *Page) ShownMarkup(ctx context.Context) (markup string, err error) {
	err = p.onElement(ctx, noElement, LongTimeout, func(ctx context.Context, d *document, _ selector.Selector) error {
		if _, err := d.adoptClosedRoots(ctx, d.startRootSearch()); err != nil {
			return err
		}
		return d.call(ctx, &markup, "shownMarkup")
	})
	return markup, err
}

// Audit is axe-core's report.
type Audit struct {
	URL        string         `json:"url"`
	AxeVersion string         `json:"axeVersion"`
	Counts     map[string]int `json:"counts"`
	Violations []Finding      `json:"violations"`
	Incomplete []Finding      `json:"incomplete"`
}

// Finding is a rule and the elements that it objects to.
type Finding struct {
	ID        string   `json:"id"`
	Impact    string   `json:"impact"`
	Help      string   `json:"help"`
	HelpURL   string   `json:"helpUrl"`
	Tags      []string `json:"tags"`
	NodeCount int      `json:"nodeCount"`
	Nodes     []struct {
		Target         []any  `json:"target"` // one for each frame; a list crosses shadow roots
		HTML           string `json:"html"`
		FailureSummary string `json:"failureSummary"`
	} `json:"nodes"`
}

// Audit runs axe-core on the page and its frames, or on what css matches.
func (p *Page) Audit(ctx context.Context, css string, tags []string) (audit Audit, err error) {
	var scope any
	if css != "" {
		scope = css
	}
	err = p.retry(ctx, LongTimeout, func(ctx context.Context) error {
		parts, err := p.auditFrame(ctx, p.main, scope, tags)
		if err != nil {
			return err
		}
		d, err := p.documentOf(ctx, p.main)
		if err != nil {
			return err
		}
		return d.call(ctx, &audit, "auditReport", parts, tags)
	})
	audit.URL = p.URL()
	return audit, err
}

// auditFrame returns partial results depth first, as axe merges them.
func (p *Page) auditFrame(ctx context.Context, f *frame, scope any, tags []string) ([]string, error) {
	d, err := p.linkedDocument(ctx, f)
	if err != nil {
		return nil, err
	}
	var loaded bool
	if err := d.call(ctx, &loaded, "hasAxe"); err != nil {
		return nil, err
	}
	if !loaded {
		d.target.Start(proto.RuntimeEvaluate{Expression: inpage.Axe, UniqueContextID: d.unique})
	}
	var own struct {
		Part   string
		Frames []struct {
			ID    proto.PageFrameID
			Scope any
		}
	}
	if err := d.call(ctx, &own, "auditPart", scope, tags); err != nil {
		return nil, fmt.Errorf("cannot audit: %w", err)
	}
	parts := []string{own.Part}
	for _, inner := range own.Frames {
		innerParts := []string{"null"} // axe reports such a frame as untested.
		if child := p.frameWith(inner.ID); child != nil {
			if innerParts, err = p.auditFrame(ctx, child, inner.Scope, tags); err != nil {
				return nil, err
			}
		}
		parts = append(parts, innerParts...)
	}
	return parts, nil
}
