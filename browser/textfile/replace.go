package textfile

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/google/renameio/v2"
)

// Write replaces a file in one step, creating its folder if need be. It returns once the data is on the disk.
func Write(path string, data []byte, mode os.FileMode) error {
	return replace(path, bytes.NewReader(data), true, renameio.WithPermissions(mode))
}

// WriteProduct is Write for what can be made again, such as a picture: it does not wait for the disk.
// A file that it replaces keeps its mode.
func WriteProduct(path string, data io.Reader) error {
	return replace(path, data, false, renameio.WithPermissions(0o644), renameio.WithExistingPermissions())
}

func replace(path string, data io.Reader, durable bool, options ...renameio.Option) (err error) {
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		return err
	}
	defer func() {
		if cause, ok := errors.AsType[*fs.PathError](err); ok { // It names the temporary file.
			err = fmt.Errorf("cannot write %s: %w", path, cause.Err)
		}
	}()
	old, _ := os.Stat(path)
	if old != nil && !old.Mode().IsRegular() {
		return pour(path, data)
	}
	target, err := filepath.EvalSymlinks(path)
	if err != nil {
		target = path
	}
	if durable || old != nil { // A new picture does not pay for listing a folder of thousands.
		sweepParts(target)
	}
	file, err := renameio.NewPendingFile(target, append(options, renameio.WithTempDir(filepath.Dir(target)))...)
	if err != nil {
		return err
	}
	lock, _ := lockPart(file.Name())
	defer func() { _, _ = file.Cleanup(), lock.Close() }()
	if _, err := io.Copy(file, data); err != nil {
		return err
	}
	if durable {
		return file.CloseAtomicallyReplace()
	}
	if err := file.Close(); err != nil {
		return err
	}
	return os.Rename(file.Name(), target) // Cleanup then finds nothing.
}

// pour writes to a device or a pipe, which must not be replaced.
func pour(path string, data io.Reader) error {
	file, err := os.OpenFile(path, os.O_WRONLY, 0)
	if err != nil {
		return err
	}
	_, err = io.Copy(file, data)
	return errors.Join(err, file.Close())
}
