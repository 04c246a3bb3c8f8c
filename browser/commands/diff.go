package commands

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"image"
	"os"
	"regexp"
	"strings"
	"sync"

	udiff "github.com/aymanbagabas/go-udiff"

	"reel/browser/command"
	"reel/browser/live"
	"reel/browser/page"
	"reel/browser/picture"
	"reel/browser/selector"
	"reel/browser/session"
	"reel/browser/textfile"
)

type diffViewArgs struct {
	Interactive bool              `flag:"-i,--interactive" help:"Only what has a ref"`
	Compact     bool              `flag:"-c,--compact" help:"Leave out structure that holds no text and no ref"`
	Depth       *int              `flag:"-d,--depth" value:"n" help:"Go at most this many levels down"`
	Scope       selector.Selector `flag:"-s,--selector" value:"selector" help:"Only this element and what is inside it"`
}

type diffSnapshotArgs struct {
	Baseline string `flag:"-b,--baseline" value:"file" help:"A saved snapshot, in place of the session's last one"`
	diffViewArgs
}

type framingArgs struct {
	Element selector.Selector `flag:"-s,--selector" value:"selector" help:"Only this element"`
	Full    bool              `flag:"--full,-f" help:"The whole page, not only the viewport"`
}

type diffScreenshotArgs struct {
	Baseline  string `flag:"-b,--baseline" value:"file" help:"The PNG or JPEG to compare with; required"`
	Output    string `flag:"-o,--output" value:"file" help:"Where to save a picture of the differences"`
	Threshold share  `flag:"-t,--threshold" value:"0-1" default:"0.1" help:"How far apart a pixel's two colours may be"`
	framingArgs
}

type diffURLArgs struct {
	First      string `arg:"url1"`
	Second     string `arg:"url2"`
	Screenshot bool   `flag:"--screenshot" help:"Compare their pictures too"`
	Full       bool   `flag:"--full,-f" help:"Pictures of the whole pages"`
	WaitUntil  string `flag:"--wait-until" oneof:"load|domcontentloaded|networkidle" help:"What to wait for on each page"`
	diffViewArgs
}

func diffCommands() []*command.Command {
	return []*command.Command{
		command.Define(spec{
			Name: "diff snapshot", Summary: "Show how the page differs from its last snapshot, or from a saved one", Category: "snapshot", PageText: true,
			Details: "With no options, it looks at the page as that last snapshot did. Refs are left out, and stay as they are.",
		}, diffSnapshot),
		command.Define(spec{Name: "diff screenshot", Summary: "Count the pixels in which the page differs from a picture", Category: "snapshot"}, diffScreenshot),
		command.Define(spec{Name: "diff url", Summary: "Open two addresses in turn, and show how they differ", Category: "navigate", PageText: true, Needs: command.Turn}, diffURL),
	}
}

// lastSnapshot is what the snapshot command saw last. The session's turn guards it.
type lastSnapshot struct {
	view snapshotArgs
	text string
}

func (args diffViewArgs) view() snapshotArgs {
	return snapshotArgs{Interactive: args.Interactive, Compact: args.Compact, Depth: args.Depth, Scope: args.Scope}
}

func peek(ctx context.Context, c *call, view snapshotArgs) (string, error) {
	view.Peek = true
	_, text, err := takeSnapshot(ctx, c, view)
	return text, err
}

func diffSnapshot(ctx context.Context, c *call, args diffSnapshotArgs) (result, error) {
	last, view := session.Keep[lastSnapshot](c.Session), args.view()
	before := last.text
	switch {
	case strings.HasPrefix(args.Baseline, "- "): // The snapshot itself, as from "$(reel snapshot)".
		before = args.Baseline
	case args.Baseline != "":
		var err error
		if before, err = textfile.Read(c.Path(args.Baseline)); err != nil {
			return result{}, fmt.Errorf("cannot read the baseline: %w", err)
		}
	case before == "":
		c.Warn("the session has taken no snapshot, so everything is new")
	case !args.Interactive && !args.Compact && args.Depth == nil && args.Scope.IsZero():
		view = last.view
	}
	after, err := peek(ctx, c, view)
	if err != nil {
		return result{}, err
	}
	text, data, err := compareSnapshots(before, after)
	return result{Text: text, Data: data}, err
}

var refMarks = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(` \[ref=e\d+\]|, ref=e\d+|ref=e\d+, `) })

// comparableLines drops the refs, since one new element would renumber all that follow.
func comparableLines(snapshot string) string {
	snapshot = strings.TrimRight(strings.ReplaceAll(snapshot, "\r\n", "\n"), "\n")
	if snapshot == "" {
		return ""
	}
	return refMarks().ReplaceAllString(snapshot, "") + "\n"
}

func compareSnapshots(before, after string) (text string, data fields, err error) {
	before, after = comparableLines(before), comparableLines(after)
	diff, err := udiff.ToUnified("before", "after", before, udiff.Lines(before, after), udiff.DefaultContextLines)
	_, hunks, _ := strings.Cut(diff, "\n@@")
	additions, removals := strings.Count(hunks, "\n+"), strings.Count(hunks, "\n-")
	unchanged := strings.Count(before, "\n") - removals
	text = "✓ No changes detected"
	if diff != "" {
		text = fmt.Sprintf("%s\n%d additions, %d removals, %d unchanged", diff, additions, removals, unchanged)
	}
	return text, fields{"diff": diff, "changed": diff != "", "additions": additions, "removals": removals, "unchanged": unchanged}, err
}

func readBaseline(path string) (*image.RGBA, error) {
	data, err := os.ReadFile(path)
	if err != nil {
		return nil, fmt.Errorf("cannot read the baseline: %w", err)
	}
	pixels, err := picture.Decode(data)
	if err != nil {
		return nil, fmt.Errorf("the baseline %s is not a PNG or JPEG picture: %w", path, err)
	}
	return pixels, nil
}

func diffScreenshot(ctx context.Context, c *call, args diffScreenshotArgs) (result, error) {
	if args.Baseline == "" {
		return result{}, &command.UsageError{Type: "missing_arguments", Message: "Missing arguments for: diff screenshot\nUsage: reel diff screenshot --baseline <file>"}
	}
	if formatOf(args.Output) == "webp" {
		return result{}, errors.New("--output needs PNG or JPEG, not WebP")
	}
	if c.Path(args.Output) == c.Path(args.Baseline) {
		return result{}, errors.New("--output would replace the baseline")
	}
	before, err := readBaseline(c.Path(args.Baseline))
	if err != nil {
		return result{}, err
	}
	// Not a Still: the baseline comes from `screenshot`, which takes the page as it is.
	after, err := c.Page.Screenshot(ctx, page.ScreenshotOptions{Full: args.Full, Element: args.Element, Format: "png"})
	if err != nil {
		return result{}, err
	}
	text, data, err := comparePictures(c, before, after, float64(args.Threshold), args.Output)
	return result{Text: text, Data: data}, err
}

func comparePictures(c *call, before *image.RGBA, taken []byte, colour float64, output string) (text string, data fields, err error) {
	after, err := picture.Decode(taken)
	if err != nil {
		return "", nil, err
	}
	found := picture.Compare(before, after, picture.Leniency{Colour: colour})
	data = fields{
		"match": found.Different == 0, "differentPixels": found.Different, "totalPixels": found.Total,
		"mismatchPercentage": 100 * found.Share(), "diffPath": nil, "dimensionMismatch": nil,
	}
	text = "✓ Images match (0% difference)"
	if found.Different > 0 {
		text = fmt.Sprintf("✗ %.2f%% pixels differ", 100*found.Share())
		if output, err = saveDifference(c, found.Picture, output); err != nil {
			return "", nil, err
		}
		text, data["diffPath"] = text+"\n  Diff image: "+output, output
	}
	if found.Before != found.After {
		size := func(of image.Point) fields { return fields{"width": of.X, "height": of.Y} }
		data["dimensionMismatch"] = fields{"expected": size(found.Before), "actual": size(found.After)}
		text += "\n  " + sizesOf(found)
	}
	return fmt.Sprintf("%s\n  %d different / %d total pixels", text, found.Different, found.Total), data, nil
}

func saveDifference(c *call, pixels image.Image, path string) (string, error) {
	if path == "" {
		return keepPicture(c, live.Screenshot, "diff", pixels)
	}
	encoded, err := picture.Encode(pixels, cmp.Or(formatOf(path), "png"), 90)
	if err != nil {
		return "", err
	}
	return path, savePicture(c, live.Screenshot, path, encoded)
}

func (args diffURLArgs) visit(ctx context.Context, c *call, address string) (snapshot string, still page.Still, err error) {
	if err = visit(ctx, c, address); err == nil && args.WaitUntil != "" {
		err = c.Page.WaitLoad(ctx, args.WaitUntil)
	}
	if err == nil {
		snapshot, err = peek(ctx, c, args.view())
	}
	if err == nil && args.Screenshot {
		still, err = calmStill(ctx, c, page.ScreenshotOptions{Full: args.Full, Element: args.Scope})
	}
	return snapshot, still, err
}

func diffURL(ctx context.Context, c *call, args diffURLArgs) (result, error) {
	first, firstStill, err := args.visit(ctx, c, args.First)
	if err != nil {
		return result{}, err
	}
	second, secondStill, err := args.visit(ctx, c, args.Second)
	if err != nil {
		return result{}, err
	}
	text, diff, err := compareSnapshots(first, second)
	diff["identical"], diff["deletions"] = diff["changed"] == false, diff["removals"]
	data := fields{"url1": args.First, "url2": args.Second, "snapshot1": first, "snapshot2": second, "diff": diff}
	if err != nil || !args.Screenshot {
		return result{Text: text, Data: data}, err
	}
	before, err := picture.Decode(firstStill.Image)
	if err != nil {
		return result{}, err
	}
	pictured, report, err := comparePictures(c, before, secondStill.Image, 0.1, "")
	data["screenshot"] = report
	return result{Text: text + "\n" + pictured, Data: data}, err
}
