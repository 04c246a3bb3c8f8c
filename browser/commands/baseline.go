package commands

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"image"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"

	"reel/browser/command"
	"reel/browser/live"
	"reel/browser/page"
	"reel/browser/picture"
	"reel/browser/selector"
	"reel/browser/textfile"
)

type expectScreenshotArgs struct {
	Name string `arg:"name"`
	framingArgs
	Masks     []string `flag:"--mask" value:"selector" help:"Paint over all that this matches; may be repeated"`
	Threshold share    `flag:"--threshold" value:"0-1" help:"The share of pixels that may differ; none by default"`
	Tolerance share    `flag:"--tolerance" value:"0-1" default:"0.05" help:"How far apart a pixel's two colours may be"`
	Update    bool     `flag:"--update" help:"Make the page the baseline, as REEL_UPDATE_BASELINES=1 does"`
}

func expectScreenshotCommand() *command.Command {
	return command.Define(spec{
		Name: "expect screenshot", Summary: "Expect the page to look like baselines/NAME.png beside the script", Category: "snapshot", ForModels: true,
		Details: "A missing baseline is written, unless CI is set: then it is a failure.",
	}, expectScreenshot)
}

// visualCheck is one expect screenshot, with what its latest look found.
type visualCheck struct {
	expectScreenshotArgs
	c        *call
	path     string
	masks    []selector.Selector
	baseline *image.RGBA // nil if there is none

	still  page.Still
	actual *image.RGBA // masked, and so fit to be the baseline
	found  picture.Comparison
}

func baselinePath(c *call, name string) (string, error) {
	if formatOf(name) == "png" {
		name = strings.TrimSuffix(name, filepath.Ext(name))
	}
	if !filepath.IsLocal(name) || strings.HasSuffix(name, "/") || name == "." || formatOf(name) != "" {
		return "", fmt.Errorf("%q cannot name a baseline, which is a PNG inside the baselines folder; try a name such as home or cart/empty", name)
	}
	return filepath.Join(c.Path(filepath.Dir(c.Getenv("REEL_SCRIPT"))), "baselines", name+".png"), nil
}

func expectScreenshot(ctx context.Context, c *call, args expectScreenshotArgs) (_ result, err error) {
	v := &visualCheck{expectScreenshotArgs: args, c: c, masks: make([]selector.Selector, len(args.Masks))}
	if v.path, err = baselinePath(c, args.Name); err != nil {
		return result{}, err
	}
	for i, text := range args.Masks {
		if err := v.masks[i].UnmarshalText([]byte(text)); err != nil {
			return result{}, fmt.Errorf("--mask: %w", err)
		}
	}
	c.Files = append(c.Files, live.File{Role: live.Baseline, Path: v.path})
	update := args.Update || command.IsOn(c.Getenv("REEL_UPDATE_BASELINES"))
	v.baseline, err = readBaseline(v.path)
	switch {
	case update:
		return v.renew(ctx)
	case err == nil:
		return v.verify(ctx)
	case !errors.Is(err, fs.ErrNotExist):
		return result{}, err
	case !command.IsOn(c.Getenv("CI")):
		return v.renew(ctx)
	}
	err = fmt.Errorf("there is no baseline %s, and CI is set; write it with --update and commit it", v.path)
	_ = v.settle(ctx) // What the page looks like is worth having, steady or not.
	return result{}, v.withPictures(err)
}

func (v *visualCheck) result(text, status string) result {
	return result{Text: "✓ " + text, Data: fields{
		"expected": v.expected(), "baseline": v.path, "status": status, "differentPixels": v.found.Different,
	}}
}

func (v *visualCheck) expected() string {
	if !v.Element.IsZero() {
		return v.Element.Text + " looks like " + v.Name
	}
	return "the page looks like " + v.Name
}

// look takes a picture, and compares it if it is a new one.
func (v *visualCheck) look(ctx context.Context) error {
	still, err := v.c.Page.Still(ctx, page.ScreenshotOptions{Full: v.Full, Element: v.Element}, v.masks)
	if err != nil {
		return err
	}
	same := bytes.Equal(still.Image, v.still.Image) && slices.Equal(still.Masks, v.still.Masks)
	if v.still = still; same {
		return nil
	}
	if v.actual, err = picture.Decode(still.Image); err != nil {
		return err
	}
	if picture.Mask(v.actual, still.Masks...); v.baseline != nil {
		v.found = v.compareWith(v.baseline)
	}
	return nil
}

func (v *visualCheck) compareWith(before *image.RGBA) picture.Comparison {
	return picture.Compare(before, v.actual, picture.Leniency{Colour: float64(v.Tolerance), Smoothing: true, Masks: v.still.Masks})
}

func (v *visualCheck) judge(found picture.Comparison) (string, bool) {
	if found.Before != found.After {
		return sizesOf(found), false
	}
	return fmt.Sprintf("%d of %d pixels differ (%.3g%%)", found.Different, found.Total, 100*found.Share()), found.Share() <= float64(v.Threshold)
}

// The looks keep the command's own context: a picture of a long page takes more than the moment that Expect allows one.
func (v *visualCheck) verify(ctx context.Context) (result, error) {
	err := v.c.Page.Expect(ctx, v.expected(), func(context.Context) (string, bool, error) {
		if err := v.look(ctx); err != nil {
			return "", false, err
		}
		found, holds := v.judge(v.found)
		if v.still.Lacking != "" {
			found += ", and " + v.still.Lacking + " is still loading"
		}
		if len(v.masks) > 0 && len(v.still.Masks) == 0 {
			found += ", and --mask matches nothing in the picture"
		}
		return found, holds, nil
	})
	if err != nil {
		return result{}, v.withPictures(err)
	}
	return v.result(v.expected(), "matched"), nil
}

// settle looks until the page has loaded and two pictures in a row agree.
func (v *visualCheck) settle(ctx context.Context) error {
	if err := letLoad(ctx, v.c); err != nil {
		return err
	}
	return v.c.Page.Expect(ctx, "a page that holds still for "+v.Name, func(context.Context) (string, bool, error) {
		if err := v.look(ctx); err != nil || v.still.Lacking != "" {
			return v.still.Lacking + " is still loading", false, err
		}
		first := v.actual
		if err := v.look(ctx); err != nil {
			return "", false, err
		}
		found, holds := v.judge(v.compareWith(first))
		return "from one picture to the next, " + found + "; --mask hides what moves", holds, nil
	})
}

// renew leaves a baseline that still passes as it is, so that an update changes only the files that it must.
func (v *visualCheck) renew(ctx context.Context) (result, error) {
	if err := v.settle(ctx); err != nil {
		return result{}, v.withPictures(err)
	}
	if _, holds := v.judge(v.found); holds && v.baseline != nil {
		return v.result(v.expected(), "matched"), nil
	}
	encoded, err := picture.Encode(v.actual, "png", 0)
	if err == nil {
		err = textfile.Write(v.path, encoded, 0o644)
	}
	if v.baseline != nil || err != nil {
		return v.result("Baseline updated: "+v.path, "updated"), err
	}
	v.c.Warn("%s had no baseline, so nothing was compared; look at the new one and commit it", v.Name)
	return v.result("Baseline written: "+v.path, "written"), nil
}

// withPictures saves what the last look found, and adds the paths to its failure.
func (v *visualCheck) withPictures(failure error) error {
	if v.actual == nil {
		return failure
	}
	if v.baseline != nil {
		failure = fmt.Errorf("%w\n  baseline:   %s", failure, v.path)
	}
	keep := func(role live.FileRole, pixels image.Image) {
		path, err := keepPicture(v.c, role, strings.TrimSuffix(filepath.Base(v.path), ".png")+"-"+string(role), pixels)
		if err != nil {
			path = "not saved: " + err.Error()
		}
		failure = fmt.Errorf("%w\n  %-11s %s", failure, role+":", path)
	}
	if keep(live.Actual, v.actual); v.found.Picture != nil {
		keep(live.Difference, v.found.Picture)
	}
	return failure
}
