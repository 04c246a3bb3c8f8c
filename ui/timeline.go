package ui

import (
	"bytes"
	"context"
	"errors"
	"io"
	"io/fs"
	"net/http"
	"os"

	"github.com/gofiber/fiber/v2"

	"reel/scripts/library"
	"reel/scripts/quote"
	"reel/scripts/report"
	"reel/scripts/runs"
)

// timeline serves the stored runs, whoever made them.
type timeline struct {
	store   runs.Store
	library *library.Library
}

func (w *workbench) timelineRoutes(ctx context.Context, app *fiber.App) {
	t := &timeline{store: runs.Home(), library: w.library}
	app.Get("/ws/runs", socketHandler(ctx, t.serveList))
	app.Get("/api/runs/log", t.sendRun)
	app.Get("/api/runs/file", t.sendFile)
	app.Get("/api/runs/export/html", t.exporter(report.HTML))
	app.Get("/api/runs/export/zip", t.exporter(report.Bundle))
	app.Put("/api/runs/review", withBody(t.review))
	app.Post("/api/runs/baseline", withBody(t.acceptBaseline))
}

// shownRun is a run with what only this workbench knows of it.
type shownRun struct {
	*runs.Run
	Commands []string       `json:"commands"`         // each step as it would be typed
	Actions  []*runs.Action `json:"actions"`          // of each step
	Script   string         `json:"script,omitempty"` // its name in the library
	Changed  bool           `json:"changed"`          // the script has, since it ran
}

func (t *timeline) sendRun(c *fiber.Ctx) error {
	run, err := t.store.Read(c.Query("id"))
	if err != nil {
		return err
	}
	shown := shownRun{Run: run, Commands: make([]string, len(run.Steps)), Actions: make([]*runs.Action, len(run.Steps))}
	for i, step := range run.Steps {
		shown.Commands[i], shown.Actions[i] = quote.Line(step.Args), run.Action(step)
	}
	if script, err := t.library.Read(t.nameInLibrary(run.Path)); err == nil {
		shown.Script, shown.Changed = script.Name, run.Digest != "" && run.Digest != runs.Digest(script.Text)
	}
	return c.JSON(shown)
}

// sendFile shows a file only if its bytes are those of a plain picture, since a page may have chosen its name.
func (t *timeline) sendFile(c *fiber.Ctx) error {
	path, err := t.store.File(c.Query("id"), c.Query("name"))
	if err != nil {
		return err
	}
	if info, err := os.Lstat(path); errors.Is(err, fs.ErrNotExist) || err == nil && !info.Mode().IsRegular() {
		return fiber.NewError(fiber.StatusNotFound, "The run has no such file.")
	}
	file, err := os.Open(path)
	if err != nil {
		return err
	}
	head, _ := io.ReadAll(io.NewSectionReader(file, 0, 16))
	asAttachment(c)
	if kind := http.DetectContentType(head); kind == "image/jpeg" || kind == "image/png" {
		c.Set(fiber.HeaderContentType, kind)
	}
	return c.SendStream(file) // This closes it.
}

// exporter writes the whole report first, so that a failure is an error and not half a file.
func (t *timeline) exporter(write func(io.Writer, runs.Store, string) error) fiber.Handler {
	return func(c *fiber.Ctx) error {
		var file bytes.Buffer
		if err := write(&file, t.store, c.Query("id")); err != nil {
			return err
		}
		asAttachment(c)
		return c.Send(file.Bytes())
	}
}

func (t *timeline) review(c *fiber.Ctx, review runs.Review) error {
	return reply(c, nil, t.store.Annotate(c.Query("id"), review))
}

func (t *timeline) acceptBaseline(c *fiber.Ctx, body struct{ Step int }) error {
	path, err := t.store.Accept(c.Query("id"), body.Step)
	return reply(c, path, err)
}
