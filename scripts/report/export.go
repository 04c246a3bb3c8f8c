package report

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"io"
	"path/filepath"
	"strings"

	"reel/browser/command"
	"reel/browser/textfile"
	"reel/scripts/runs"
)

type exportArgs struct {
	runArgs
	Format string `flag:"--format" oneof:"html|markdown|zip" help:"A page, a bug report in a folder, or that folder as a zip"`
	Output string `flag:"--output,-o" value:"path" help:"Where it goes; its ending chooses the format, and none means a folder"`
}

func export(_ context.Context, c *command.Call, args exportArgs) (command.Result, error) {
	e, err := args.load(c)
	if err != nil {
		return command.Result{}, err
	}
	ending := strings.ToLower(filepath.Ext(args.Output))
	format := cmp.Or(args.Format, map[string]string{".html": "html", ".htm": "html", ".zip": "zip", ".md": "markdown", "": "markdown"}[ending])
	path := c.Path(args.Output)
	if args.Output == "" {
		format = cmp.Or(args.Format, "html")
		path = c.Path(e.ID + strings.TrimSuffix("."+format, ".markdown"))
	}
	switch format {
	case "html":
		err = e.write(path, HTML)
	case "zip":
		err = e.write(path, Bundle)
	case "markdown":
		if ending != ".md" {
			path = filepath.Join(path, reportName)
		}
		err = e.writeBugReport(path)
	default:
		err = errors.New("--output ends in .html, .md or .zip, or is a folder; --format chooses for any other name")
	}
	return shown("✓ Exported to "+path, command.Fields{"id": e.ID, "format": format, "path": path}), err
}

func (e evidence) write(path string, render func(io.Writer, runs.Store, string) error) error {
	var file bytes.Buffer
	if err := render(&file, e.store, e.ID); err != nil {
		return err
	}
	return save(path, file.Bytes())
}

func save(path string, data []byte) error { return textfile.WriteProduct(path, bytes.NewReader(data)) }
