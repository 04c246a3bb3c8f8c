package ui

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"github.com/gofiber/fiber/v2"

	"reel/browser/home"
	"reel/browser/live"
)

// This file carries files between the user's machine and the browser's.

// receiveUpload writes one piece of a file under REEL_HOME/uploads, where it stays for a recorded script to find.
// It answers with the file's path.
func receiveUpload(c *fiber.Ctx) error {
	name, offset := c.Query("path"), c.QueryInt("offset")
	if !filepath.IsLocal(name) {
		return fmt.Errorf("%q cannot be the name of an upload", name)
	}
	path := filepath.Join(home.Path("uploads"), name)
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return err
	}
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE, 0o600)
	if err != nil {
		return err
	}
	_, err = file.WriteAt(c.Body(), int64(offset))
	return reply(c, path, errors.Join(err, file.Close()))
}

// sendDownload hands over a file that a page has downloaded, as bytes that no browser would show.
func (w *workbench) sendDownload(c *fiber.Ctx) error {
	state, err := w.engine.on(c.Query("session")).state(c.UserContext())
	if err != nil {
		return err
	}
	i := slices.IndexFunc(state.Downloads, func(file live.Download) bool { return file.ID == c.Query("id") && file.Path != "" })
	if i < 0 {
		return fiber.NewError(fiber.StatusNotFound, "The session has no such download.")
	}
	file, err := os.Open(state.Downloads[i].Path)
	if errors.Is(err, fs.ErrNotExist) {
		return fiber.NewError(fiber.StatusNotFound, "The file is no longer at "+state.Downloads[i].Path+".")
	} else if err != nil {
		return err
	}
	asAttachment(c)
	return c.SendStream(file) // This closes it.
}

// asAttachment keeps an answer from becoming a page on the workbench's origin.
func asAttachment(c *fiber.Ctx) {
	c.Set(fiber.HeaderContentType, fiber.MIMEOctetStream)
	c.Set(fiber.HeaderContentDisposition, "attachment")
	c.Set(fiber.HeaderContentSecurityPolicy, "sandbox; default-src 'none'")
}
