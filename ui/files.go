package ui

import (
	"crypto/sha256"
	"errors"
	"fmt"

	"github.com/gofiber/fiber/v2"

	"reel/prompts/writer"
	"reel/scripts/library"
)

// file is text at a version, which is empty while there is no such file. A save names the version that it replaces.
type file struct {
	Text    string `json:"text"`
	Version string `json:"version"`
}

func (w *workbench) readScript(c *fiber.Ctx) error {
	script, err := w.library.Read(c.Query("name"))
	if errors.Is(err, library.ErrNotFound) {
		return c.JSON(file{})
	}
	return reply(c, file{script.Text, script.Version}, err)
}

func (w *workbench) saveScript(c *fiber.Ctx, edit file) error {
	script, err := w.library.Save(c.Query("name"), edit.Text, edit.Version)
	return reply(c, script.Version, err)
}

func (w *workbench) renameScript(c *fiber.Ctx, to struct{ Name string }) error {
	name, err := w.library.Rename(c.Query("name"), to.Name)
	return reply(c, name, err)
}

func (w *workbench) deleteScript(c *fiber.Ctx) error {
	return reply(c, nil, w.library.Delete(c.Query("name")))
}

func currentPrompt() (file, error) {
	system, err := writer.ReadSystem()
	return file{system.Text, fmt.Sprintf("%x", sha256.Sum256([]byte(system.Text)))}, err
}

func readPrompt(c *fiber.Ctx) error {
	prompt, err := currentPrompt()
	return reply(c, prompt, err)
}

func savePrompt(c *fiber.Ctx, edit file) error {
	prompt, err := currentPrompt()
	if err != nil {
		return err
	}
	if prompt.Version != edit.Version {
		return fmt.Errorf("the system prompt %w", library.ErrChanged)
	}
	if err := writer.SaveSystem(edit.Text); err != nil {
		return err
	}
	prompt, err = currentPrompt()
	return reply(c, prompt.Version, err)
}

func resetPrompt(c *fiber.Ctx) error { return reply(c, nil, writer.ResetSystem()) }
