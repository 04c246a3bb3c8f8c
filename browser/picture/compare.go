package picture

import (
	"image"
	"image/color"
	"image/draw"
	"slices"

	"github.com/orisano/pixelmatch"
)

// Leniency says which differences between two pictures do not count.
type Leniency struct {
	Colour    float64 // how far apart a pixel's two colours may be, from 0 to 1
	Smoothing bool    // whether anti-aliased edges may differ
	Masks     []image.Rectangle
}

// Comparison is how one picture differs from another.
type Comparison struct {
	Before, After    image.Point // their sizes
	Different, Total int         // pixels; all of them differ if the sizes do
	Picture          image.Image // the differences in red; nil if there are none
}

// Share is the part of the pixels that differ.
func (c Comparison) Share() float64 { return float64(c.Different) / float64(max(c.Total, 1)) }

// Compare finds the pixels that differ.
func Compare(before, after *image.RGBA, lenient Leniency) Comparison {
	area := before.Rect.Union(after.Rect)
	found := Comparison{Before: before.Rect.Size(), After: after.Rect.Size(), Total: area.Dx() * area.Dy()}
	masks := slices.Clone(lenient.Masks)
	for _, box := range lenient.Masks {
		masks = append(masks, maskAround(before, box))
	}
	options := []pixelmatch.MatchOption{pixelmatch.Threshold(lenient.Colour), pixelmatch.WriteTo(&found.Picture)}
	if !lenient.Smoothing {
		options = append(options, pixelmatch.IncludeAntiAlias)
	}
	// Its one error is for two sizes.
	found.Different, _ = pixelmatch.MatchPixel(onCanvas(before, area, masks), onCanvas(after, area, masks), options...)
	if found.Before != found.After {
		found.Different = found.Total
	} else if found.Different == 0 {
		found.Picture = nil
	}
	return found
}

var maskColour = color.RGBA{R: 255, B: 255, A: 255}

// Mask paints boxes over.
func Mask(pixels *image.RGBA, boxes ...image.Rectangle) {
	for _, box := range boxes {
		draw.Draw(pixels, box, image.NewUniform(maskColour), image.Point{}, draw.Src)
	}
}

// onCanvas is a masked copy that fills area. What it adds has the masks' colour, and so shows as a difference.
func onCanvas(pixels *image.RGBA, area image.Rectangle, masks []image.Rectangle) *image.RGBA {
	if pixels.Rect == area && len(masks) == 0 {
		return pixels
	}
	canvas := image.NewRGBA(area)
	Mask(canvas, area)
	draw.Draw(canvas, pixels.Rect, pixels, image.Point{}, draw.Src)
	Mask(canvas, masks...)
	return canvas
}

// maskAround is the mask that an earlier picture has in the middle of box. A clock's changes size with its digits.
func maskAround(pixels *image.RGBA, box image.Rectangle) image.Rectangle {
	box = box.Intersect(pixels.Rect)
	middle := box.Min.Add(box.Max).Div(2)
	if box.Empty() || pixels.RGBAAt(middle.X, middle.Y) != maskColour {
		return image.Rectangle{}
	}
	beyond := func(dx, dy int) image.Point {
		at := middle
		for pixels.RGBAAt(at.X, at.Y) == maskColour {
			at = at.Add(image.Pt(dx, dy))
		}
		return at
	}
	return image.Rect(beyond(-1, 0).X+1, beyond(0, -1).Y+1, beyond(1, 0).X, beyond(0, 1).Y)
}
