package runs

import (
	"slices"
	"sort"
)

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
	previous := step
	if step.Number > 1 && run.Steps[step.Number-2].Session == step.Session {
		previous = run.Steps[step.Number-2]
	}
	acted := step.actedBy(previous.URL != step.URL)
	var chosen *Picture
	for _, picture := range run.picturesAround(step) {
		// The page that the previous step led to may be drawn only now.
		if chosen == nil || picture.Time <= acted || previous.Number != step.Number && picture.File == previous.After {
			chosen = &picture
		}
	}
	if chosen == nil || chosen.Width*chosen.Height == 0 {
		return nil
	}
	return &Action{*chosen, step.Target.Box}
}

// actedBy is a time by which a step had waited for its target and scrolled to it, but before the next page was drawn.
func (step *Step) actedBy(navigated bool) int64 {
	if !navigated {
		return step.Time + int64(step.Millis)
	}
	for _, request := range step.Requests {
		if request.Type == "Document" {
			return request.Time + request.Millis
		}
	}
	return step.Time
}

// picturesAround lists the session's pictures from the one that a step began with, to those being drawn as it ended.
func (run *Run) picturesAround(step Step) []Picture {
	until := func(time int64) int {
		return sort.Search(len(run.Pictures), func(i int) bool { return run.Pictures[i].Time > time })
	}
	isOther := func(picture Picture) bool { return picture.Session != step.Session }
	from := max(until(step.Time)-1, 0)
	for from > 0 && isOther(run.Pictures[from]) {
		from--
	}
	return slices.DeleteFunc(slices.Clone(run.Pictures[from:until(step.Time+int64(step.Millis)+drawing)]), isOther)
}
