package commands

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"syscall"

	"reel/browser/command"
	"reel/browser/textfile"
)

type downloadArgs struct {
	onElement
	pathArgs
}

func downloadCommands() []*command.Command {
	return []*command.Command{action("download", "click", "Click an element, and save the file that it downloads",
		func(ctx context.Context, c *call, args downloadArgs) (result, error) {
			c.Session.TakeDownloads()
			if err := c.Page.Click(ctx, args.Target, 1); err != nil {
				return result{}, err
			}
			return saveDownload(ctx, c, args.Path)
		})}
}

// saveDownload waits for the last action's download, and moves it to path if there is one.
func saveDownload(ctx context.Context, c *call, path string) (result, error) {
	saved, err := c.Session.NextDownload(ctx)
	if err == nil && path != "" {
		to := c.Path(path)
		if info, _ := os.Stat(to); info != nil && info.IsDir() {
			to = filepath.Join(to, filepath.Base(saved))
		}
		if err = move(saved, to); err != nil {
			err = errors.Join(err, errors.New("the file is at "+saved))
		} else {
			c.Session.DownloadMoved(saved, to)
		}
		saved = to
	}
	return result{Text: "✓ Download saved to " + saved, Data: fields{"path": saved}}, err
}

func move(from, to string) error {
	if err := os.MkdirAll(filepath.Dir(to), 0o755); err != nil {
		return err
	}
	if err := os.Rename(from, to); !errors.Is(err, syscall.EXDEV) {
		return err
	}
	source, err := os.Open(from)
	if err != nil {
		return err
	}
	defer source.Close()
	if err := textfile.WriteProduct(to, source); err != nil {
		return err
	}
	return os.Remove(from)
}
