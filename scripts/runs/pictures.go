package runs

import "sort"

// drawing is how long after a change its frame may arrive, in milliseconds.
const drawing = 100

// choosePictures gives each step its Before and After. Where no picture shows the step's page, it gets none.
func (run *Run) choosePictures() {
	bySession := map[string][]Picture{}
	for _, picture := range run.Pictures {
		bySession[picture.Session] = append(bySession[picture.Session], picture)
	}
	arrived := map[string]int64{} // of each session's document so far
	for i := range run.Steps {
		step, later := &run.Steps[i], run.Steps[i+1:]
		pictures := bySession[step.Session]
		// A quick pass gets no last picture, and an earlier one must not pose as what its last commands saw.
		if len(pictures) == 0 || run.Outcome == Passed && step.Remark == nil && step.Time > pictures[len(pictures)-1].Time {
			continue
		}
		if before := countUntil(pictures, step.Time); before > 0 && !pictures[before-1].isOfPageBefore(arrived[step.Session]) {
			step.Before = pictures[before-1].File
		}
		after := step.pictureAfter(pictures, later)
		isOfLaterStep := step.Arrived != 0 && len(later) > 0 && after.Arrived > max(step.Arrived, later[0].Time)
		if !after.isOfPageBefore(step.Arrived) && !isOfLaterStep {
			step.After = after.File
		}
		if step.Arrived != 0 {
			arrived[step.Session] = step.Arrived
		}
	}
}

// isOfPageBefore is false where the arrival is not known, as for a page that was open before Reel attached to it.
func (p Picture) isOfPageBefore(arrived int64) bool { return arrived > 0 && p.Arrived < arrived }

// pictureAfter is the last frame before the next step, or else one that was being drawn by then.
func (step *Step) pictureAfter(pictures []Picture, later []Step) Picture {
	ended, after := step.Time+int64(step.Millis), len(pictures)
	if len(later) > 0 {
		after = countUntil(pictures, later[0].Time)
	}
	if after < len(pictures) && (after == 0 || after == countUntil(pictures, ended) && pictures[after].Time < ended+drawing) {
		after++
	}
	// A page that had arrived by the step's end may be drawn much later.
	for i := after; i < countUntil(pictures, ended+firstDrawing) && pictures[i].Arrived <= ended+1; i++ {
		if pictures[i].Arrived > pictures[after-1].Arrived || pictures[i].corrects(pictures[after-1]) {
			after = i + 1
		}
	}
	return pictures[after-1]
}

func countUntil(pictures []Picture, time int64) int {
	return sort.Search(len(pictures), func(i int) bool { return pictures[i].Time > time })
}
