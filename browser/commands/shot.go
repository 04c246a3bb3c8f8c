package commands

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"image"
	"math"
	"strconv"
	"strings"

	"reel/browser/live"
	"reel/browser/page"
	"reel/browser/picture"
	"reel/browser/session"
)

// shot is a screenshot on its way to a file.
type shot struct {
	options page.ScreenshotOptions
	path    string
	image   []byte
	legend  strings.Builder
	data    fields
}

func (s *shot) save(c *call) (result, error) {
	s.data["path"] = s.path
	return result{Text: "✓ Screenshot saved to " + s.path + s.legend.String(), Data: s.data}, savePicture(c, live.Screenshot, s.path, s.image)
}

func (s *shot) pixels() (*image.RGBA, error) {
	if s.options.Format == "webp" {
		return nil, errors.New("--annotate and --if-changed need PNG or JPEG, not WebP")
	}
	return picture.Decode(s.image)
}

// annotate draws on the picture, so the page sees nothing of it.
func (s *shot) annotate(ctx context.Context, c *call) error {
	pixels, err := s.pixels()
	if err != nil {
		return err
	}
	origin, scale, err := c.Page.Lens(ctx, s.options)
	if err != nil {
		return err
	}
	nodes, err := c.Page.Snapshot(ctx, page.SnapshotOptions{Interactive: true, Assign: true, Scope: s.options.Element})
	if err != nil {
		return err
	}
	annotations := []fields{}
	for _, node := range nodes {
		if node.Ref == 0 {
			continue
		}
		box, err := c.Page.BoxOf(ctx, node.Selector())
		if err != nil {
			return fmt.Errorf("the page changed while it was being labelled: %w", err)
		}
		if box.Width == 0 || box.Height == 0 {
			continue
		}
		x, y := box.X-origin.X, box.Y-origin.Y
		picture.Label(pixels, image.Rect(int(x*scale), int(y*scale), int((x+box.Width)*scale), int((y+box.Height)*scale)), node.Ref)
		annotation := fields{
			"number": node.Ref, "ref": "e" + strconv.Itoa(node.Ref), "role": node.Role,
			"box": fields{"x": math.Round(x), "y": math.Round(y), "width": math.Round(box.Width), "height": math.Round(box.Height)},
		}
		fmt.Fprintf(&s.legend, "\n   [%d] @e%[1]d %s", node.Ref, node.Role)
		if node.Name != "" {
			annotation["name"] = node.Name
			fmt.Fprintf(&s.legend, " %q", node.Name)
		}
		annotations = append(annotations, annotation)
	}
	s.data["annotations"] = annotations
	s.image, err = picture.Encode(pixels, s.options.Format, *cmp.Or(s.options.Quality, new(80)))
	return err
}

// lastShot is what --if-changed saved last. The session's turn guards it.
type lastShot struct {
	pixels   *image.RGBA
	revision int
}

func (s *shot) saveIfChanged(c *call, threshold float64) (result, error) {
	pixels, err := s.pixels()
	if err != nil {
		return result{}, err
	}
	last := session.Keep[lastShot](c.Session)
	ratio := picture.Difference(last.pixels, pixels)
	changed := last.pixels == nil || ratio > threshold
	last.revision++
	s.data["changed"], s.data["pixelChangeRatio"], s.data["threshold"], s.data["revision"] = changed, ratio, threshold, last.revision
	if !changed {
		text := fmt.Sprintf("✓ Screenshot unchanged (revision %d, %.4f%% pixels changed)", last.revision, ratio*100)
		return result{Text: text, Data: s.data}, nil
	}
	saved, err := s.save(c)
	if err == nil {
		last.pixels = pixels
	}
	return saved, err
}
