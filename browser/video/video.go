// Package video turns a tab's frames into a file, through ffmpeg.
package video

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"reel/browser/live"
)

// Source waits for a frame other than seen.
type Source func(ctx context.Context, seen *live.Frame) (*live.Frame, error)

// Recording is a video under way.
type Recording struct {
	Path string
	FPS  int

	stop     context.CancelFunc
	finished chan struct{}
	frames   int
	err      error
}

// FindFFmpeg looks along the caller's PATH, which need not be the daemon's.
func FindFFmpeg(path string) (string, error) {
	for _, dir := range filepath.SplitList(path) {
		if found, err := exec.LookPath(filepath.Join(dir, "ffmpeg")); err == nil && filepath.IsAbs(found) {
			return found, nil
		}
	}
	return "", errors.New("recording needs ffmpeg, which is not on PATH; `apt install ffmpeg` or `brew install ffmpeg` adds it")
}

func arguments(path string, fps int) []string {
	codec := []string{"-c:v", "libx264", "-preset", "ultrafast"}
	if strings.EqualFold(filepath.Ext(path), ".webm") {
		codec = []string{"-c:v", "libvpx", "-deadline", "realtime", "-cpu-used", "8", "-crf", "10", "-b:v", "2M"}
	}
	return slices.Concat(
		[]string{"-v", "error", "-y", "-probesize", "32", "-f", "image2pipe", "-c:v", "mjpeg", "-framerate", strconv.Itoa(fps), "-i", "-"},
		[]string{"-vf", "pad=ceil(iw/2)*2:ceil(ih/2)*2", "-pix_fmt", "yuv420p"}, codec, []string{"file:" + path})
}

// Start records until Stop. ctx bounds only the start.
func Start(ctx context.Context, ffmpeg, path string, fps int, source Source) (*Recording, error) {
	first, err := source(ctx, nil)
	if err != nil {
		return nil, err
	}
	// One frame as a trial, so that a missing encoder is told now and not after the take.
	trial := exec.CommandContext(ctx, ffmpeg, arguments(path, fps)...)
	trial.Stdin = bytes.NewReader(first.JPEG)
	if output, err := trial.CombinedOutput(); err != nil {
		return nil, failure(err, output)
	}
	var output bytes.Buffer
	encoder := exec.Command(ffmpeg, arguments(path, fps)...)
	encoder.Stderr = &output
	input, err := encoder.StdinPipe()
	if err == nil {
		err = encoder.Start()
	}
	if err != nil {
		return nil, err
	}
	running, stop := context.WithCancel(context.WithoutCancel(ctx))
	r := &Recording{Path: path, FPS: fps, stop: stop, finished: make(chan struct{})}
	go func() {
		defer close(r.finished)
		fed := r.feed(running, input, first, source)
		_ = input.Close()
		if err := errors.Join(encoder.Wait(), fed); err != nil {
			r.err = failure(err, output.Bytes())
		}
	}()
	return r, nil
}

func failure(err error, output []byte) error {
	return fmt.Errorf("ffmpeg cannot write the video (%w): %s", err, bytes.TrimSpace(output))
}

// feed repeats the newest frame, since a still page sends none and the video must keep the clock's pace.
func (r *Recording) feed(ctx context.Context, input io.Writer, frame *live.Frame, source Source) error {
	began, interval := time.Now(), time.Second/time.Duration(r.FPS)
	for {
		stopped := ctx.Err() != nil
		for due := int(time.Since(began)/interval) + 1; r.frames < due || stopped && r.frames == due; r.frames++ {
			if _, err := input.Write(frame.JPEG); err != nil {
				return err
			}
		}
		if stopped {
			return nil
		}
		tick, cancel := context.WithTimeout(ctx, interval)
		for tick.Err() == nil {
			if next, err := source(tick, frame); err == nil {
				frame = next
			} else {
				<-tick.Done()
			}
		}
		cancel()
	}
}

// Stop finishes the file, and tells how many frames it has. It may be called again.
func (r *Recording) Stop() (frames int, err error) {
	r.stop()
	<-r.finished
	return r.frames, r.err
}
