package commands

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"

	"reel/browser/command"
	"reel/browser/home"
	"reel/browser/page"
	"reel/browser/session"
	"reel/browser/textfile"
)

type auditArgs struct {
	URL  string `arg:"url,optional"`
	Tags string `flag:"--tags" value:"list" help:"Only rules with one of these axe tags, such as wcag2a,wcag2aa"`
	CSS  string `flag:"-s,--selector" value:"css" help:"Only this part of the page"`
}

type traceArgs struct {
	Categories string `flag:"--categories" value:"list" help:"Chromium's trace categories, in place of those that DevTools uses"`
}

const (
	timelineCategories = "devtools.timeline,disabled-by-default-devtools.timeline,disabled-by-default-devtools.timeline.frame," +
		"v8.execute,blink.console,blink.user_timing,loading,latencyInfo"
	profileCategories = timelineCategories + ",disabled-by-default-v8.cpu_profiler,disabled-by-default-devtools.timeline.stack,v8,blink"
)

func diagnosticCommands() []*command.Command {
	return slices.Concat([]*command.Command{
		command.Define(spec{Name: "vitals", Aliases: []string{"web-vitals"}, Summary: "Report the page's Core Web Vitals so far", Category: "get"}, vitals),
		command.Define(spec{Name: "a11y", Summary: "Audit the page and its frames with axe-core", Category: "get", PageText: true}, audit),
		command.Define(spec{Name: "trace start", Summary: "Start a DevTools trace of this tab", Category: "get", Needs: command.Turn},
			startTrace(timelineCategories, "✓ Recording started")),
		command.Define(spec{Name: "trace stop", Summary: "Save the trace", Category: "get", Needs: command.Turn}, stopTrace("trace")),
		command.Define(spec{Name: "profiler start", Summary: "Start a trace that also samples JavaScript", Category: "get", Needs: command.Turn},
			startTrace(profileCategories, "✓ Profiling started")),
		command.Define(spec{Name: "profiler stop", Summary: "Save the profile", Category: "get", Needs: command.Turn}, stopTrace("profile")),
	}, recordCommands())
}

func vitals(ctx context.Context, c *call, args openArgs) (result, error) {
	if err := visit(ctx, c, args.URL); err != nil {
		return result{}, err
	}
	measured, err := c.Page.Vitals(ctx)
	ms := func(time *float64) string {
		if time == nil {
			return "-"
		}
		return fmt.Sprint(*time, "ms")
	}
	lcp, element := "-", ""
	if measured.LCP != nil {
		lcp, element = ms(&measured.LCP.StartTime), "\nlcp: element: "+measured.LCP.Element
	}
	return result{Data: measured, Text: fmt.Sprintf("url: %s\nttfb: %s  fcp: %s  lcp: %s  cls: %v  inp: %s%s",
		measured.URL, ms(measured.TTFB), ms(measured.FCP), lcp, measured.CLS.Score, ms(measured.INP), element)}, err
}

func audit(ctx context.Context, c *call, args auditArgs) (result, error) {
	if err := visit(ctx, c, args.URL); err != nil {
		return result{}, err
	}
	report, err := c.Page.Audit(ctx, args.CSS, listed(args.Tags))
	text := fmt.Sprintf("url: %s\naxe-core: %s  violations: %d  incomplete: %d  passes: %d",
		report.URL, report.AxeVersion, len(report.Violations), len(report.Incomplete), report.Counts["passes"])
	if len(report.Violations) > 0 {
		text += "\n" + findingLines(report.Violations)
	}
	if len(report.Incomplete) > 0 {
		text += "\n\nincomplete (needs manual review):" + findingLines(report.Incomplete)
	}
	return result{Text: text, Data: report}, err
}

func findingLines(findings []page.Finding) string {
	var text strings.Builder
	for _, f := range findings {
		noun := "nodes"
		if f.NodeCount == 1 {
			noun = "node"
		}
		fmt.Fprintf(&text, "\n[%s] %s: %s (%d %s)\n  %s", f.Impact, f.ID, f.Help, f.NodeCount, noun, f.HelpURL)
		for _, node := range f.Nodes {
			text.WriteString("\n  - " + targetPath(node.Target))
		}
	}
	return text.String()
}

// targetPath spells axe's path through frames and shadow roots as a selector.
func targetPath(target any) string {
	steps, nested := target.([]any)
	if !nested {
		return fmt.Sprint(target)
	}
	var parts []string
	for _, step := range steps {
		parts = append(parts, targetPath(step))
	}
	return strings.Join(parts, " >> ")
}

// tracing is the session's trace. Its turn guards it, and Chromium ends it when its tab goes.
type tracing struct {
	trace   *page.Trace
	unsaved []json.RawMessage // its events, once it has ended; a bad path must not cost them
}

func (t *tracing) finish(ctx context.Context) (_ []json.RawMessage, err error) {
	if t.unsaved == nil {
		if t.unsaved, err = t.trace.Stop(ctx); err != nil {
			t.trace = nil
		}
	}
	return t.unsaved, err
}

func startTrace(categories, message string) func(context.Context, *call, traceArgs) (result, error) {
	return func(ctx context.Context, c *call, args traceArgs) (started result, err error) {
		kept, wanted := session.Keep[tracing](c.Session), listed(args.Categories)
		if kept.trace != nil {
			return result{}, errors.New("a trace or profile is already running; stop it first")
		}
		if len(wanted) == 0 {
			wanted = listed(categories)
		}
		kept.trace, err = c.Page.StartTrace(ctx, wanted)
		return result{Text: message, Data: fields{"started": true}}, err
	}
}

func stopTrace(kind string) func(context.Context, *call, outputArgs) (result, error) {
	return func(ctx context.Context, c *call, args outputArgs) (result, error) {
		kept, path := session.Keep[tracing](c.Session), args.Path
		if kept.trace == nil {
			return result{}, fmt.Errorf("no %s is running", kind)
		}
		if path == "" {
			path = freshPath(home.Path("traces"), kind, "json")
		}
		events, err := kept.finish(ctx)
		if err != nil {
			return result{}, err
		}
		encoded, err := json.Marshal(fields{"traceEvents": events})
		if err == nil { // A trace holds addresses and headers.
			err = textfile.Write(c.Path(path), c.Session.Withheld().MaskJSON(encoded), 0o600)
		}
		if err != nil {
			return result{}, fmt.Errorf("%w; the %s is kept, so try another path", err, kind)
		}
		*kept = tracing{}
		text := "✓ Trace saved to " + path
		if kind == "profile" {
			text = fmt.Sprintf("✓ Profile saved to %s (%d events)", path, len(events))
		}
		return result{Text: text, Data: fields{"path": path, "eventCount": len(events)}}, nil
	}
}
