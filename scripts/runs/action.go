package runs

import (
	"slices"

	"reel/browser/live"
)

// firstDrawing is how long a new page may take to be drawn, in milliseconds.
const firstDrawing = 2000

// Action is the picture in which a step found its target.
type Action struct {
	Picture
	Box []float64 `json:"box"` // the target's x, y, width and height in it
}

// Action is nil for a step whose target no picture shows.
func (run *Run) Action(step Step) *Action {
	if step.Target == nil || len(step.Target.Box) != 4 {
		return nil
	}
	acted, target := run.actedBy(step), step.Target
	var chosen *Action
	for _, picture := range run.picturesAround(step) {
		// The scroll may be drawn only as the next page arrives.
		lingers := picture.Time < picture.Arrived+live.Handover && picture.Arrived > target.Arrived &&
			picture.Scroll == target.Scroll && target.Scroll != [2]float64{}
		if picture.Session != step.Session || picture.Arrived != target.Arrived && !lingers {
			continue
		}
		// A step that scrolls is often quicker than the browser draws.
		box := slices.Clone(target.Box)
		box[0], box[1] = box[0]+target.Scroll[0]-picture.Scroll[0], box[1]+target.Scroll[1]-picture.Scroll[1]
		inView := box[0] < picture.Width && box[1] < picture.Height && box[0]+box[2] > 0 && box[1]+box[3] > 0
		switch isExact := picture.Scroll == target.Scroll; {
		case !inView:
		case chosen == nil, picture.corrects(chosen.Picture),
			picture.Time <= acted && (isExact || chosen.Scroll != target.Scroll),
			picture.Time <= acted+drawing && isExact && chosen.Scroll != target.Scroll:
			chosen = &Action{picture, box}
		}
	}
	return chosen
}

// corrects reports that an earlier picture of the same document came so soon that it may show the one before.
func (p Picture) corrects(earlier Picture) bool {
	return p.Arrived == earlier.Arrived && earlier.Time < p.Arrived+live.Handover && p.Time < p.Arrived+live.Handover+drawing
}

// actedBy is a time by which a step had waited for its target, but before a script had drawn the page of another address.
func (run *Run) actedBy(step Step) int64 {
	if step.Number > 1 {
		previous := run.Steps[step.Number-2]
		loaded := slices.ContainsFunc(step.Requests, func(request live.Request) bool { return request.Type == "Document" })
		if previous.Session == step.Session && previous.URL != step.URL && !loaded {
			return step.Time
		}
	}
	return step.Time + int64(step.Millis)
}

// picturesAround starts at the picture that a step began with.
func (run *Run) picturesAround(step Step) []Picture {
	from := max(countUntil(run.Pictures, step.Time)-1, 0)
	for from > 0 && run.Pictures[from].Session != step.Session {
		from--
	}
	return run.Pictures[from:countUntil(run.Pictures, step.Time+int64(step.Millis)+firstDrawing)]
}
