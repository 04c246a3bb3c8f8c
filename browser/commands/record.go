package commands

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"reel/browser/command"
	"reel/browser/live"
	"reel/browser/page"
	"reel/browser/session"
	"reel/browser/video"
)

type recordArgs struct {
	Path string `arg:"path"`
	URL  string `arg:"url,optional"`
	FPS  int    `flag:"--fps" default:"30" value:"1-60" help:"Frames a second"`
}

// filming is the session's recording. Its turn guards it.
type filming struct{ recording *video.Recording }

func recordCommands() []*command.Command {
	return []*command.Command{
		command.Define(spec{
			Name: "record start", Summary: "Film the current tab into a .webm or .mp4 file", Category: "snapshot",
			Details: "It needs ffmpeg. The video follows the session from tab to tab, and closing the session finishes it.",
		}, func(ctx context.Context, c *call, args recordArgs) (result, error) {
			if running := session.Keep[filming](c.Session).recording; running != nil {
				return result{}, fmt.Errorf("already recording to %s; use `record stop` or `record restart`", running.Path)
			}
			return restartRecording(ctx, c, args)
		}),
		command.Define(spec{Name: "record stop", Summary: "Finish the video", Category: "snapshot", Needs: command.Turn}, stopRecording),
		command.Define(spec{Name: "record restart", Summary: "Finish the video, if any, and start another", Category: "snapshot"}, restartRecording),
	}
}

func restartRecording(ctx context.Context, c *call, args recordArgs) (result, error) {
	ffmpeg, err := video.FindFFmpeg(c.Getenv("PATH"))
	switch {
	case args.FPS < 1 || args.FPS > 60:
		return result{}, errors.New("--fps is between 1 and 60")
	case filepath.Ext(args.Path) == "":
		return result{}, fmt.Errorf("%s needs an extension, such as .webm or .mp4", args.Path)
	case err != nil:
		return result{}, err
	}
	s, path := c.Session, c.Path(args.Path)
	kept, data := session.Keep[filming](s), fields{"started": true, "path": args.Path, "fps": args.FPS}
	if kept.recording != nil {
		data["previousPath"] = kept.recording.Path
		if _, err := stopRecording(ctx, c, none{}); err != nil {
			return result{}, err
		}
	}
	if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o755), visit(ctx, c, args.URL)); err != nil {
		return result{}, err
	}
	ctx, cancel := page.Bound(ctx)
	defer cancel()
	recording, err := video.Start(ctx, ffmpeg, path, args.FPS, func(ctx context.Context, seen *live.Frame) (*live.Frame, error) {
		if _, tab := s.Tabs(); tab != nil {
			return tab.Page.NextFrame(ctx, seen, page.FullWidth)
		}
		return nil, errors.New("the session has no tab")
	})
	if err != nil {
		return result{}, err
	}
	kept.recording = recording
	s.OnClose(func() { _, _ = recording.Stop() })
	return result{Text: fmt.Sprintf("✓ Recording started: %s (%d fps)", args.Path, args.FPS), Data: data}, nil
}

func stopRecording(_ context.Context, c *call, _ none) (result, error) {
	kept := session.Keep[filming](c.Session)
	recording := kept.recording
	if kept.recording = nil; recording == nil {
		return result{}, errors.New("no recording is running")
	}
	frames, err := recording.Stop()
	return result{Text: "✓ Recording saved to " + recording.Path, Data: fields{"path": recording.Path, "frames": frames, "fps": recording.FPS}}, err
}
