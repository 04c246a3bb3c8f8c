// Package picture labels and compares screenshots.
package picture

import (
	"bytes"
	"image"
	"image/color"
	"image/draw"
	"image/jpeg"
	"image/png"
	"strconv"

	"golang.org/x/image/font"
	"golang.org/x/image/font/basicfont"
	"golang.org/x/image/math/fixed"
)

// Decode reads a PNG or a JPEG.
func Decode(data []byte) (*image.RGBA, error) {
	source, _, err := image.Decode(bytes.NewReader(data))
	if err != nil {
		return nil, err
	}
	pixels := image.NewRGBA(source.Bounds())
	draw.Draw(pixels, pixels.Rect, source, image.Point{}, draw.Src)
	return pixels, nil
}

// Encode writes a "png" or a "jpeg".
func Encode(pixels image.Image, format string, quality int) ([]byte, error) {
	var out bytes.Buffer
	var err error
	if format == "jpeg" {
		err = jpeg.Encode(&out, pixels, &jpeg.Options{Quality: quality})
	} else {
		err = png.Encode(&out, pixels)
	}
	return out.Bytes(), err
}

// Label outlines a box, and writes a number above its corner.
func Label(pixels *image.RGBA, box image.Rectangle, number int) {
	if !box.Overlaps(pixels.Rect) {
		return
	}
	red := image.NewUniform(color.RGBA{R: 220, A: 255})
	fill := func(x0, y0, x1, y1 int) { draw.Draw(pixels, image.Rect(x0, y0, x1, y1), red, image.Point{}, draw.Src) }
	fill(box.Min.X, box.Min.Y, box.Max.X, box.Min.Y+2)
	fill(box.Min.X, box.Max.Y-2, box.Max.X, box.Max.Y)
	fill(box.Min.X, box.Min.Y, box.Min.X+2, box.Max.Y)
	fill(box.Max.X-2, box.Min.Y, box.Max.X, box.Max.Y)

	face, text := basicfont.Face7x13, strconv.Itoa(number)
	x, y := max(box.Min.X, 0), max(box.Min.Y-face.Height, 0)
	fill(x, y, x+face.Advance*len(text)+4, y+face.Height)
	(&font.Drawer{Dst: pixels, Src: image.White, Face: face, Dot: fixed.P(x+2, y+face.Ascent)}).DrawString(text)
}

// Difference is the share of pixels that differ. It is 1 if there is no earlier picture of the same size.
func Difference(before, after *image.RGBA) float64 {
	if before == nil || before.Rect != after.Rect {
		return 1
	}
	changed := 0
	for i := 0; i < len(after.Pix); i += 4 {
		if [4]byte(before.Pix[i:]) != [4]byte(after.Pix[i:]) {
			changed++
		}
	}
	return float64(changed) / float64(len(after.Pix)/4)
}
