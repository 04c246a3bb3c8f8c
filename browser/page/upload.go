package page

import (
	"context"
	"fmt"
	"time"

	"github.com/go-rod/rod/lib/proto"

	"reel/browser/devtools"
	"reel/browser/selector"
)

// Upload gives files, or one folder, to the file input that an element is or stands for. Any other element is
// clicked, and the chooser that it opens is answered.
func (p *Page) Upload(ctx context.Context, sel selector.Selector, paths []string, folder bool) error {
	if answered, err := p.answerChooser(ctx, sel, paths); answered {
		return err
	}
	var input handle
	err := p.onElement(ctx, sel, ActionTimeout, func(ctx context.Context, d *document, query selector.Selector) error {
		input.doc = d
		return d.call(ctx, &input.node, "fileInput", query, len(paths), folder)
	})
	if err != nil {
		return err
	}
	ctx, cancel := Bound(ctx)
	defer cancel()
	request := proto.DOMSetFileInputFiles{Files: paths}
	if input.node != 0 {
		request.ObjectID, err = input.doc.objectOf(ctx, input.node)
	} else {
		request.BackendNodeID, err = p.openChooser(ctx, input.doc.target, sel, len(paths))
	}
	if err != nil {
		return err
	}
	p.noteAction()
	return p.handled(ctx, func(ctx context.Context) error { return p.await(ctx, input.doc.target.Start(request), nil) })
}

// openChooser clicks an element, and returns the input whose file chooser that opens.
func (p *Page) openChooser(ctx context.Context, target *devtools.Target, sel selector.Selector, files int) (proto.DOMBackendNodeID, error) {
	p.stopAttending()
	opened := make(chan proto.PageFileChooserOpened, 1)
	devtools.On(target, func(e proto.PageFileChooserOpened) {
		select {
		case opened <- e:
		default:
		}
	})
	defer target.Start(proto.PageSetInterceptFileChooserDialog{Enabled: false})
	if err := p.await(ctx, target.Start(proto.PageSetInterceptFileChooserDialog{Enabled: true}), nil); err != nil {
		return 0, err
	}
	if err := p.Click(ctx, sel, 1); err != nil {
		return 0, err
	}
	select {
	case chooser := <-opened:
		switch {
		case chooser.BackendNodeID == 0:
			return 0, fmt.Errorf("%s opens a picker of the File System Access API, which cannot be answered", sel.Text)
		case files > 1 && chooser.Mode == proto.PageFileChooserOpenedModeSelectSingle:
			return 0, fmt.Errorf("the file chooser of %s takes one file, not %d", sel.Text, files)
		}
		return chooser.BackendNodeID, nil
	case <-time.After(Timeout(ctx, ActionTimeout)):
		return 0, fmt.Errorf("%s is not a file input, and clicking it opened no file chooser", sel.Text)
	case <-ctx.Done():
		return 0, context.Cause(ctx)
	}
}
