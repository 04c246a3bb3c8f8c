package commands

import (
	"cmp"
	"context"
	"encoding/base64"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"reel/browser/command"
	"reel/browser/har"
	"reel/browser/home"
	"reel/browser/page"
	"reel/browser/session"
	"reel/browser/textfile"
)

type interceptArgs struct {
	Pattern     string  `arg:"url"`
	Abort       bool    `flag:"--abort" help:"Fail the requests"`
	Body        *string `flag:"--body" value:"text" help:"Answer them with this"`
	AllowOrigin string  `flag:"--allow-origin" value:"origin" help:"Let pages of another origin read that answer"`
	Types       string  `flag:"--resource-type,--resource-types" value:"list" help:"Only these kinds, such as script,image"`
}

type unrouteArgs struct {
	Pattern string `arg:"url,optional"`
}

type requestsArgs struct {
	clearArgs
	Filter string `flag:"--filter" value:"pattern" help:"Only addresses that match"`
	Types  string `flag:"--type" value:"list" help:"Only these kinds, such as xhr,fetch,document"`
	Method string `flag:"--method" value:"method" help:"Only this method"`
	Status string `flag:"--status" value:"code" help:"Only a status such as 200, 4xx or 400-499"`
}

type idArgs struct {
	ID string `arg:"id"`
}

type harStartArgs struct {
	Content string `flag:"--content" oneof:"text|all|none" default:"text" help:"Which response bodies to keep"`
}

func networkCommands() []*command.Command {
	about := func(name, summary string) spec {
		return spec{Name: "network " + name, Summary: summary, Category: "network", Needs: command.Turn}
	}
	one := about("request", "Print a request with its headers and bodies")
	one.PrivateOutput, one.PageText = true, true
	return []*command.Command{
		command.Define(about("route", "Block or answer the requests whose address matches"), addRoute),
		command.Define(about("unroute", "Remove a route, or all"), removeRoute),
		quoting(command.Define(about("requests", "List the session's requests"), listRequests)),
		command.Define(one, showRequest),
		command.Define(about("har start", "Start recording requests"), startArchive),
		command.Define(about("har stop", "Save them as a HAR file"), stopArchive),
	}
}

func addRoute(ctx context.Context, c *call, args interceptArgs) (result, error) {
	if args.Abort && args.Body != nil {
		return result{}, errors.New("a route either aborts or has a body")
	}
	// Where requests are intercepted, the browser calls a fetch an XHR.
	types := strings.ReplaceAll(strings.ToLower(args.Types), "fetch", "fetch,xhr")
	return command.Done(fields{"routed": args.Pattern}), c.Session.AddRoute(ctx, session.Route{
		Pattern: args.Pattern, Matches: addressMatcher(args.Pattern), Types: listed(types),
		Abort: args.Abort, Body: args.Body, AllowOrigin: args.AllowOrigin,
	})
}

func removeRoute(ctx context.Context, c *call, args unrouteArgs) (result, error) {
	found, err := c.Session.RemoveRoutes(ctx, args.Pattern)
	if !found && args.Pattern != "" {
		c.Warn("no route had the pattern %s", args.Pattern)
	}
	return command.Done(fields{"unrouted": cmp.Or(args.Pattern, "all")}), err
}

type requestData struct {
	page.Request
	Status          int          `json:"status,omitempty"`
	MIMEType        string       `json:"mimeType,omitempty"`
	ResponseHeaders page.Headers `json:"responseHeaders,omitempty"`
	ResponseBody    *string      `json:"responseBody,omitempty"`
	Base64          bool         `json:"base64Encoded,omitempty"`
}

func dataOf(request page.Request) requestData {
	return requestData{Request: request, Status: request.Response.Status, MIMEType: request.Response.MIMEType, ResponseHeaders: request.Response.Headers}
}

func (r requestData) line() string {
	outcome := r.Failure
	if r.Status != 0 {
		outcome = strconv.Itoa(r.Status)
	}
	return strings.TrimSpace(fmt.Sprintf("[%s] %s %s (%s) %s", r.ID, r.Method, r.URL, r.ResourceType, outcome))
}

func statusRange(text string) (low, high int, err error) {
	from, to, isRange := strings.Cut(strings.ToLower(cmp.Or(text, "xxx")), "-")
	if !isRange {
		from, to = strings.ReplaceAll(from, "x", "0"), strings.ReplaceAll(from, "x", "9")
	}
	low, lowErr := strconv.Atoi(from)
	high, highErr := strconv.Atoi(to)
	if lowErr != nil || highErr != nil {
		return 0, 0, fmt.Errorf("--status looks like 200, 4xx or 400-499, not %q", text)
	}
	return low, high, nil
}

func listRequests(_ context.Context, c *call, args requestsArgs) (result, error) {
	low, high, err := statusRange(args.Status)
	if err != nil {
		return result{}, err
	}
	requests := c.Session.Log.Requests(args.Clear)
	if args.Clear {
		return cleared("Request log"), nil
	}
	matches, types := addressMatcher(args.Filter), listed(strings.ToLower(args.Types))
	list, lines := []requestData{}, []string{}
	for _, request := range requests {
		r := dataOf(request)
		if matches(r.URL) && r.Status >= low && r.Status <= high && strings.EqualFold(cmp.Or(args.Method, r.Method), r.Method) &&
			(len(types) == 0 || slices.Contains(types, strings.ToLower(r.ResourceType))) {
			list, lines = append(list, r), append(lines, r.line())
		}
	}
	return result{Text: cmp.Or(strings.Join(lines, "\n"), "No requests captured"), Data: fields{"requests": list}}, nil
}

func showRequest(ctx context.Context, c *call, args idArgs) (result, error) {
	requests := c.Session.Log.Requests(false)
	slices.Reverse(requests) // A redirect shares its id with where it leads.
	i := slices.IndexFunc(requests, func(request page.Request) bool { return string(request.ID) == args.ID })
	if i < 0 {
		return result{}, fmt.Errorf("there is no request %s; `network requests` lists them", args.ID)
	}
	r := dataOf(requests[i])
	ctx, cancel := page.Bound(ctx)
	defer cancel()
	body, err := r.Body(ctx)
	if r.Base64 = !utf8.Valid(body); err != nil {
		c.Warn("%v", err)
	} else if r.ResponseBody = new(string(body)); r.Base64 {
		r.ResponseBody = new(base64.StdEncoding.EncodeToString(body))
	}
	return result{Text: r.URL + "\n" + indented(r), Data: r}, nil
}

// archiving is a session's HAR recording. Commands that use it take turns.
type archiving struct{ recording *har.Recording }

func startArchive(_ context.Context, c *call, args harStartArgs) (result, error) {
	kept := session.Keep[archiving](c.Session)
	if kept.recording != nil {
		return result{}, errors.New("requests are being recorded already; `network har stop` saves them")
	}
	kept.recording = har.Start(&c.Session.Log, args.Content)
	return result{Text: "✓ HAR recording started", Data: fields{"started": true}}, nil
}

func stopArchive(_ context.Context, c *call, args outputArgs) (result, error) {
	kept := session.Keep[archiving](c.Session)
	if kept.recording == nil {
		return result{}, errors.New("nothing is being recorded; `network har start` begins")
	}
	path := cmp.Or(args.Path, freshPath(home.Path("har"), "requests", "har"))
	data, count, err := kept.recording.Archive()
	if err == nil {
		err = textfile.Write(c.Path(path), c.Session.Withheld().MaskJSON(data), 0o600)
	}
	if err != nil {
		return result{}, fmt.Errorf("%w; the recording goes on, so try another path", err)
	}
	c.Session.Log.OnRequestEnd(nil)
	kept.recording = nil
	return result{Text: fmt.Sprintf("✓ HAR saved to %s (%d requests)", path, count), Data: fields{"path": path, "requestCount": count}}, nil
}
