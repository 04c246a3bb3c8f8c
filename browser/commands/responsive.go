package commands

import (
	"cmp"
	"context"
	"fmt"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"reel/browser/command"
	"reel/browser/home"
	"reel/browser/live"
	"reel/browser/page"
)

type responsiveArgs struct {
	Path   string    `arg:"path,optional"`
	Widths widthList `flag:"--widths" value:"list" default:"1440,1024,768,375" help:"In CSS pixels, separated by commas"`
	Full   bool      `flag:"--full,-f" help:"The whole page, not only the viewport"`
}

type widthList []int

func (w *widthList) UnmarshalText(text []byte) error {
	const widest = 4096
	*w = nil
	for word := range strings.SplitSeq(string(text), ",") {
		width, err := strconv.Atoi(strings.TrimSpace(word))
		if err != nil || width < 1 || width > widest {
			return fmt.Errorf("must be numbers from 1 to %d with commas between them, not %q", widest, text)
		}
		if !slices.Contains(*w, width) {
			*w = append(*w, width)
		}
	}
	return nil
}

func responsiveCommand() *command.Command {
	return command.Define(spec{
		Name: "responsive", Summary: "Save a picture of the page at each of several widths", Category: "snapshot", ForModels: true,
		Details: "The path home.png gives home-1440.png and so on. With no path, the files go in REEL_HOME/screenshots.",
	}, responsive)
}

func responsive(ctx context.Context, c *call, args responsiveArgs) (result, error) {
	stem := cmp.Or(args.Path, freshPath(cmp.Or(c.Settings.ScreenshotDir, home.Path("screenshots")), "page", "png"))
	if format := formatOf(stem); format == "png" {
		stem = strings.TrimSuffix(stem, filepath.Ext(stem))
	} else if format != "" {
		return result{}, fmt.Errorf("the pictures are PNG, so %s cannot name them", stem)
	} else {
		stem = filepath.Join(stem, "page")
	}
	var lines []string
	var shots []fields
	err := c.Session.AtWidths(ctx, c.Page, args.Widths, func(width int) error {
		still, err := calmStill(ctx, c, page.ScreenshotOptions{Full: args.Full})
		if err != nil {
			return err
		}
		taken, err := c.Page.ContentWidth(ctx)
		if err != nil {
			return err
		}
		path, overflow := fmt.Sprintf("%s-%d.png", stem, width), max(0, taken-width)
		line := fmt.Sprintf("✓ %4d px  %s", width, path)
		if overflow > 0 {
			line += fmt.Sprintf("  (%d px too wide)", overflow)
		}
		lines, shots = append(lines, line), append(shots, fields{"width": width, "path": path, "overflow": overflow})
		return savePicture(c, live.Screenshot, path, still.Image)
	})
	return command.Lines(lines, fields{"screenshots": shots}), err
}

// calmStill gives a page a moment to load and to stop changing, and then takes it as it is.
func calmStill(ctx context.Context, c *call, options page.ScreenshotOptions) (page.Still, error) {
	const moment = 2 * time.Second
	var last page.Still
	for start := time.Now(); ; {
		still, err := c.Page.Still(ctx, options, nil)
		if err != nil || still.Lacking == "" && slices.Equal(still.Image, last.Image) || time.Since(start) > moment {
			return still, err
		}
		last = still
	}
}
