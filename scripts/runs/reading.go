package runs

import (
	"cmp"
	"slices"
	"sort"

	"reel/browser/live"
)

// reading gathers a log's entries into steps.
type reading struct {
	Run
	stepOf  map[uint64]int // indexes Steps by the command's id
	aside   []entry        // they may be written after later steps, so their time places them
	reviews map[int]*Review
	remarks []Remark
}

func (r *reading) take(e entry) {
	switch {
	case e.Start != nil:
		r.Start, r.Started, r.stepOf, r.reviews = *e.Start, e.Time, map[uint64]int{}, map[int]*Review{}
	case r.Version == 0:
	case e.End != nil:
		r.Outcome, r.Exit, r.Failure, r.Output, r.Millis = e.End.Outcome, e.End.Exit, e.End.Failure, e.End.Output, e.Time-r.Started
	case e.Review != nil:
		if r.reviews[e.Review.Step] = e.Review; e.Review.Verdict == "" && e.Review.Note == "" {
			delete(r.reviews, e.Review.Step)
		}
	case e.Remark != nil:
		r.remarks = append(slices.DeleteFunc(r.remarks, func(old Remark) bool { return old.ID == e.Remark.ID }), *e.Remark)
	case e.Picture != nil:
		r.Pictures = append(r.Pictures, *e.Picture)
	case e.Command != nil:
		r.takeCommand(*e.Command)
	case e.Kept != nil && e.Kept.Role != Downloaded:
		if at, known := r.stepOf[e.Kept.Step]; known {
			r.Steps[at].Kept = append(r.Steps[at].Kept, *e.Kept)
		}
	default:
		r.aside = append(r.aside, e)
	}
}

func (r *reading) takeCommand(event live.Event) {
	if at, begun := r.stepOf[event.ID]; begun && event.Done {
		r.Steps[at].Event = event
		return
	}
	r.stepOf[event.ID] = len(r.Steps)
	r.Steps = append(r.Steps, newStep(event))
}

func newStep(event live.Event) Step {
	return Step{Event: event, Changes: []live.Change{}, Console: []live.Line{}, Requests: []live.Request{}, Downloads: []Kept{}, Kept: []Kept{}}
}

func (r *reading) finish() Run {
	r.Annotated = len(r.reviews) > 0
	r.Steps, r.Pictures = append([]Step{}, r.Steps...), append([]Picture{}, r.Pictures...)
	slices.SortStableFunc(r.Pictures, func(a, b Picture) int { return cmp.Compare(a.Time, b.Time) })
	slices.SortStableFunc(r.aside, func(a, b entry) int { return cmp.Compare(a.Time, b.Time) })
	for _, e := range r.aside {
		if at := sort.Search(len(r.Steps), func(i int) bool { return r.Steps[i].Time > e.Time }); len(r.Steps) > 0 {
			r.Steps[max(at-1, 0)].add(e)
		}
	}
	r.Steps = withRemarks(r.Steps, r.remarks)
	for i := range r.Steps {
		r.Steps[i].Number, r.Steps[i].Review = i+1, r.reviews[i+1]
	}
	r.choosePictures()
	return r.Run
}

func (step *Step) add(e entry) {
	switch {
	case e.Change != nil:
		step.Changes = append(step.Changes, *e.Change)
	case e.Console != nil:
		step.Console = append(step.Console, *e.Console)
	case e.Request != nil:
		step.Requests = append(step.Requests, *e.Request)
	case e.Kept != nil:
		step.Downloads = append(slices.DeleteFunc(step.Downloads, func(moved Kept) bool { return moved.ID == e.Kept.ID }), *e.Kept)
	}
}
