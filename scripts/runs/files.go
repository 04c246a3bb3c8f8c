package runs

import (
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"

	"reel/browser/live"
)

// Past these sizes a run notes a file without keeping a copy, and takes no more pictures.
const (
	largestCopy = 20 << 20
	largestRun  = 300 << 20
)

var errTooLarge = errors.New("a run keeps copies of up to 20 MiB, and 300 MiB in all")

// files are the pictures and copies in a run's folder.
type files struct {
	dir       string
	count     int
	size      int64
	downloads map[string]Kept
}

func (f *files) nextName(size int64, extension string) (string, error) {
	if size > largestCopy || f.size+size > largestRun {
		return "", errTooLarge
	}
	f.count, f.size = f.count+1, f.size+size
	return fmt.Sprintf("%04d%s", f.count, extension), nil
}

func (f *files) addPicture(jpeg []byte) (string, error) {
	name, err := f.nextName(int64(len(jpeg)), ".jpg")
	if err != nil {
		return "", err
	}
	return name, os.WriteFile(filepath.Join(f.dir, name), jpeg, 0o600)
}

func (f *files) add(kept Kept) *Kept {
	if err := f.copy(&kept); err != nil {
		kept.File, kept.Problem = "", err.Error()
	}
	return &kept
}

// addDownload copies a file once, although a command may move it and so have it reported again.
func (f *files) addDownload(download live.Download) *Kept {
	kept := Kept{ID: download.ID, Role: Downloaded, Name: download.Name, Origin: download.Path, Bytes: download.Bytes, Problem: download.Problem}
	if kept.File = f.downloads[download.ID].File; kept.File == "" && kept.Problem == "" {
		kept = *f.add(kept)
	}
	if f.downloads == nil {
		f.downloads = map[string]Kept{}
	}
	f.downloads[download.ID] = kept
	return &kept
}

func (f *files) copy(kept *Kept) error {
	info, err := os.Stat(kept.Origin)
	if err != nil || !info.Mode().IsRegular() {
		return errors.New("there was no such file")
	}
	kept.Bytes = info.Size()
	if kept.File, err = f.nextName(kept.Bytes, filepath.Ext(kept.Name)); err != nil {
		return err
	}
	from, err := os.Open(kept.Origin)
	if err != nil {
		return err
	}
	defer from.Close()
	to, err := os.OpenFile(filepath.Join(f.dir, kept.File), os.O_CREATE|os.O_WRONLY, 0o600)
	if err != nil {
		return err
	}
	_, err = io.Copy(to, from)
	return errors.Join(err, to.Close())
}
