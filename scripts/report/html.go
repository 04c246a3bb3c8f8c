package report

import (
	"context"
	"crypto/sha256"
	_ "embed"
	"encoding/base64"
	"fmt"
	"image"
	"io"
	"strconv"

	"reel/scripts/runs"
)

//go:embed report.css
var style string

// HTML writes a run as one page that holds its pictures, runs no script and loads nothing.
func HTML(w io.Writer, store runs.Store, id string) error {
	e, err := load(store, id)
	if err != nil {
		return err
	}
	return page(e, e.gallery()).Render(context.Background(), w)
}

func policy() string {
	sum := sha256.Sum256([]byte(style))
	return "default-src 'none'; img-src data:; base-uri 'none'; form-action 'none'; style-src 'sha256-" + base64.StdEncoding.EncodeToString(sum[:]) + "'"
}

// gallery holds each picture once, however many steps show it and under whatever name.
type gallery struct {
	all    []*embedded
	byFile map[string]*embedded // lacks those that cannot be read
}

type embedded struct {
	id string
	bitmap
}

func (e evidence) gallery() gallery {
	g, byContent := gallery{byFile: map[string]*embedded{}}, map[[sha256.Size]byte]*embedded{}
	for _, step := range e.Steps {
		for _, shot := range e.shots(step) {
			picture, err := e.bitmap(shot.file)
			if err != nil {
				continue
			}
			sum := sha256.Sum256(picture.data)
			if byContent[sum] == nil {
				byContent[sum] = &embedded{"picture-" + strconv.Itoa(len(g.all)), picture}
				g.all = append(g.all, byContent[sum])
			}
			g.byFile[shot.file] = byContent[sum]
		}
	}
	return g
}

func (b bitmap) address() string {
	return "data:image/" + b.format + ";base64," + base64.StdEncoding.EncodeToString(b.data)
}

func (b bitmap) viewBox() string { return fmt.Sprintf("0 0 %d %d", b.Width, b.Height) }

// box turns a shot's target into the picture's own pixels.
func (b bitmap) box(target []float64) image.Rectangle {
	x, y := float64(b.Width), float64(b.Height)
	return image.Rect(int(target[0]*x), int(target[1]*y), int((target[0]+target[2])*x), int((target[1]+target[3])*y))
}

func anchor(step int) string { return "step-" + strconv.Itoa(step) }
