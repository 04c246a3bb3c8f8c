package commands

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"strings"
	"time"

	"reel/browser/command"
	"reel/browser/home"
	"reel/browser/page"
	"reel/browser/textfile"
)

type screenshotArgs struct {
	First  string `arg:"selector,optional"`
	Second string `arg:"path,optional"`
	Full   bool   `flag:"--full,-f" help:"The whole page, not only the viewport"`

	IfChanged bool   `flag:"--if-changed" help:"Save nothing if the picture is as the last one that this option saved"`
	Threshold *share `flag:"--threshold" value:"0-1" help:"The share of pixels that may differ; implies --if-changed"`
}

var imageFormats = map[string]string{".png": "png", ".jpg": "jpeg", ".jpeg": "jpeg", ".webp": "webp"}

func captureCommands() []*command.Command {
	return []*command.Command{command.Define(spec{
		Name: "screenshot", Summary: "Save a picture of the page or of an element", Category: "snapshot", ForModels: true,
		Details: "One argument is the path if it looks like one. With no path, the file goes in REEL_HOME/screenshots.",
	}, screenshot),
		command.Define(spec{Name: "pdf", Summary: "Print the page to a PDF file", Category: "snapshot"},
			func(ctx context.Context, c *call, args pathArgs) (result, error) {
				document, err := c.Page.PDF(ctx)
				if err != nil {
					return result{}, err
				}
				return result{Text: "✓ PDF saved to " + args.Path, Data: fields{"path": args.Path}}, saveFile(c, args.Path, document)
			}),
		command.Define(spec{Name: "highlight", Summary: "Mark an element for whoever watches the browser", Category: "get"},
			func(ctx context.Context, c *call, args onElement) (result, error) {
				if err := c.Page.ScrollIntoView(ctx, args.Target); err != nil {
					return result{}, err
				}
				return command.Done(fields{"highlighted": args.Target.Text}), c.Page.Mark(ctx, args.Target)
			}),
		markdownCommand(),
	}
}

func looksLikePath(word string) bool {
	if formatOf(word) != "" {
		return true
	}
	return strings.Contains(word, "/") && !strings.ContainsAny(word, "=[") && !strings.HasPrefix(word, "//")
}

func screenshot(ctx context.Context, c *call, args screenshotArgs) (result, error) {
	element, path := args.First, args.Second
	if path == "" && looksLikePath(element) {
		element, path = "", element
	}
	settings := c.Settings
	options := page.ScreenshotOptions{
		Full: args.Full, Quality: settings.ScreenshotQuality,
		Format: cmp.Or(formatOf(path), settings.ScreenshotFormat, "png"),
	}
	if options.Quality != nil && *options.Quality > 100 {
		return result{}, errors.New("--screenshot-quality is at most 100")
	}
	if element != "" {
		if err := options.Element.UnmarshalText([]byte(element)); err != nil {
			return result{}, err
		}
	}
	image, err := c.Page.Screenshot(ctx, options)
	if err != nil {
		return result{}, err
	}
	if path == "" {
		path = freshPath(cmp.Or(settings.ScreenshotDir, home.Path("screenshots")), "screenshot", strings.Replace(options.Format, "jpeg", "jpg", 1))
	}
	taken := &shot{options: options, path: path, image: image, data: fields{}}
	if settings.Annotate {
		if err := taken.annotate(ctx, c); err != nil {
			return result{}, err
		}
	}
	if args.IfChanged || args.Threshold != nil {
		return taken.saveIfChanged(c, float64(*cmp.Or(args.Threshold, new(share))))
	}
	return taken.save(c)
}

func freshPath(dir, kind, extension string) string {
	return filepath.Join(dir, fmt.Sprintf("%s-%d.%s", kind, time.Now().UnixMicro(), extension))
}

// saveFile writes a command's product where its caller asked.
func saveFile(c *call, path string, data []byte) error {
	return textfile.WriteProduct(c.Path(path), bytes.NewReader(data))
}
