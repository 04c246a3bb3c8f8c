package grid

import (
	"archive/zip"
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/go-rod/rod/lib/proto"

	"reel/browser/devtools"
)

const transferLimit = 10 * time.Minute

func (l *Lease) transfer(ctx context.Context, path string, parameters, result any) error {
	ctx, cancel := context.WithTimeout(ctx, transferLimit)
	defer cancel()
	return l.address.call(ctx, http.MethodPost, l.granted.Path+path, parameters, result)
}

// Send copies a file or a folder to the browser's machine, and returns its path there.
func (l *Lease) Send(ctx context.Context, path string) (remote string, err error) {
	var packed bytes.Buffer
	archive := zip.NewWriter(&packed)
	if err = errors.Join(pack(archive, path, filepath.Base(path)), archive.Close()); err == nil {
		err = l.transfer(ctx, "/se/file", map[string][]byte{"file": packed.Bytes()}, &remote)
	}
	// A node whose locale is not UTF-8 may respell the name, and the browser would then give the page an empty file.
	if err == nil && baseName(remote) != filepath.Base(path) {
		err = fmt.Errorf("its node stored it as %q", baseName(remote))
	}
	if err != nil {
		return "", fmt.Errorf("cannot send %s to the Grid: %w", filepath.Base(path), err)
	}
	return remote, nil
}

func pack(archive *zip.Writer, path, name string) error {
	info, err := os.Stat(path)
	if err != nil {
		return err
	}
	if !info.IsDir() {
		entry, err := archive.Create(name)
		if err != nil {
			return err
		}
		data, err := os.ReadFile(path)
		if err == nil {
			_, err = entry.Write(data)
		}
		return err
	}
	if _, err := archive.Create(name + "/"); err != nil {
		return err
	}
	entries, err := os.ReadDir(path)
	for _, entry := range entries {
		err = errors.Join(err, pack(archive, filepath.Join(path, entry.Name()), name+"/"+entry.Name()))
	}
	return err
}

// baseName suits a node on Windows too.
func baseName(remote string) string { return remote[strings.LastIndexAny(remote, `/\`)+1:] }

// downloadProgress has a field that rod's type lacks.
type downloadProgress struct {
	proto.BrowserDownloadProgress
	FilePath string
}

// findDownloads learns which folder the node hands over by downloading a byte, since the Grid does not say.
func (l *Lease) findDownloads(ctx context.Context) error {
	if !l.granted.Downloads {
		return errors.New("this Grid does not hand over downloads; its nodes need --enable-managed-downloads true")
	}
	ended := make(chan string, 1)
	devtools.On(l.Conn.Browser, func(e downloadProgress) {
		if e.State != proto.BrowserDownloadProgressStateInProgress && len(ended) == 0 {
			ended <- e.FilePath
		}
	})
	l.Conn.Browser.Start(proto.BrowserSetDownloadBehavior{Behavior: proto.BrowserSetDownloadBehaviorBehaviorDefault, EventsEnabled: true})
	l.Conn.Browser.Start(proto.TargetCreateTarget{URL: "data:application/octet-stream,0"})
	select {
	case path := <-ended:
		l.downloadDir = strings.TrimSuffix(path, baseName(path))
	case <-time.After(15 * time.Second):
	case <-ctx.Done():
	}
	if l.downloadDir == "" {
		return errors.New("the Grid's browser may not download, or is too old to say where it saves a file")
	}
	return nil
}

// DownloadBehavior has each file saved under its id. Left to itself, the browser would ask before it kept a program.
func (l *Lease) DownloadBehavior() proto.BrowserSetDownloadBehavior {
	request := proto.BrowserSetDownloadBehavior{Behavior: proto.BrowserSetDownloadBehaviorBehaviorDeny, EventsEnabled: true}
	if l.NoDownloads == nil {
		request.Behavior, request.DownloadPath = proto.BrowserSetDownloadBehaviorBehaviorAllowAndName, l.downloadDir
	}
	return request
}

// Fetch copies a finished download to path.
func (l *Lease) Fetch(ctx context.Context, id, path string) error {
	var answer struct{ Contents []byte }
	if err := l.transfer(ctx, "/se/files", map[string]string{"name": id}, &answer); err != nil {
		return err
	}
	archive, err := zip.NewReader(bytes.NewReader(answer.Contents), int64(len(answer.Contents)))
	if err != nil || len(archive.File) != 1 {
		return errors.New("the Grid sent something other than a zip of one file")
	}
	source, err := archive.File[0].Open()
	if err != nil {
		return err
	}
	defer source.Close()
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return err
	}
	file, err := os.Create(path)
	if err != nil {
		return err
	}
	_, err = io.Copy(file, source)
	if err = errors.Join(err, file.Close()); err != nil {
		_ = os.Remove(path)
	}
	return err
}
