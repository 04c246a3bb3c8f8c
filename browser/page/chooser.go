package page

import (
	"context"
	"sync"
	"time"

	"github.com/go-rod/rod/lib/proto"

	"reel/browser/devtools"
	"reel/browser/live"
	"reel/browser/selector"
	"reel/browser/signal"
)

// A page may open a file chooser for this long after input.
const activationSpan = 5 * time.Second

// attendance catches file choosers for a person in the preview. It ends soon after their last input, so
// that scripts and a visible window keep the browser's own behaviour.
type attendance struct {
	taking sync.Mutex // two viewers must not both close one popup

	mu      sync.Mutex
	targets map[*devtools.Target]*devtools.Reply
	timer   *time.Timer
	chooser *chooser // the last one caught
	caught  signal.Change
}

// chooser is a file chooser that waits for a person's files.
type chooser struct {
	picker live.Picker
	target *devtools.Target
	// detached is an input that is not in the page. The picker's selector then names the element that opened it.
	detached proto.DOMBackendNodeID
}

// Attend says whether a person acts next. If so, it returns once a file chooser that they open would be caught.
func (p *Page) Attend(ctx context.Context, person bool) {
	if !person {
		p.stopAttending()
		return
	}
	for _, reply := range p.startAttending() {
		ctx, cancel := context.WithTimeout(ctx, 100*time.Millisecond)
		_ = p.await(ctx, reply, nil)
		cancel()
	}
}

// startAttending returns the calls that it has just begun.
func (p *Page) startAttending() (begun []*devtools.Reply) {
	a, targets := &p.attendance, p.Targets()
	a.mu.Lock()
	defer a.mu.Unlock()
	if a.timer == nil {
		a.timer, a.targets = time.AfterFunc(activationSpan, p.stopAttending), map[*devtools.Target]*devtools.Reply{}
	}
	a.timer.Reset(activationSpan)
	for _, target := range targets {
		if a.targets[target] == nil {
			devtools.On(target, func(e proto.PageFileChooserOpened) { go p.catchChooser(e) })
			a.targets[target] = target.Start(proto.PageSetInterceptFileChooserDialog{Enabled: true})
			begun = append(begun, a.targets[target])
		}
	}
	return begun
}

func (p *Page) stopAttending() {
	a := &p.attendance
	a.mu.Lock()
	defer a.mu.Unlock()
	for target := range a.targets {
		target.Start(proto.PageSetInterceptFileChooserDialog{Enabled: false})
	}
	clear(a.targets)
}

func (p *Page) catchChooser(e proto.PageFileChooserOpened) {
	ctx, cancel := Bound(context.Background())
	defer cancel()
	f := p.frameWith(e.FrameID)
	if f == nil {
		return
	}
	d, err := p.documentOf(ctx, f)
	if err != nil {
		return
	}
	caught := &chooser{target: d.target, picker: live.Picker{Type: "filesystem"}}
	if e.BackendNodeID != 0 {
		var found struct {
			foundPicker
			Detached bool
		}
		if d.handOver(ctx, map[proto.DOMBackendNodeID]string{e.BackendNodeID: "reel.adoptChooser(this)"}) != nil ||
			d.call(ctx, &found, "chooser") != nil {
			return
		}
		if caught.picker = found.in(d); found.Detached {
			caught.detached = e.BackendNodeID
		}
	}
	p.attendance.mu.Lock()
	defer p.attendance.mu.Unlock()
	p.attendance.chooser = caught
	p.attendance.caught.Notify()
}

// NextChooser waits for a person to open a file chooser.
func (p *Page) NextChooser(ctx context.Context) (live.Picker, error) {
	select {
	case <-p.attendance.caught.Next():
	case <-ctx.Done():
		return live.Picker{}, context.Cause(ctx)
	}
	p.attendance.mu.Lock()
	defer p.attendance.mu.Unlock()
	return p.attendance.chooser.picker, nil
}

// answerChooser gives files to the detached input that sel has opened for a person, if any, with no second click.
func (p *Page) answerChooser(ctx context.Context, sel selector.Selector, paths []string) (answered bool, err error) {
	p.attendance.mu.Lock()
	waiting := p.attendance.chooser
	p.attendance.mu.Unlock()
	if waiting == nil || waiting.detached == 0 || waiting.picker.Selector != sel.Text {
		return false, nil
	}
	ctx, cancel := Bound(ctx)
	defer cancel()
	p.noteAction()
	request := proto.DOMSetFileInputFiles{Files: paths, BackendNodeID: waiting.detached}
	return true, p.handled(ctx, func(ctx context.Context) error { return p.await(ctx, waiting.target.Start(request), nil) })
}
