package ui

import (
	"context"
	"errors"
	"net/http"

	"github.com/gofiber/fiber/v2"
	"github.com/gofiber/fiber/v2/middleware/filesystem"

	"reel/scripts/library"
	"reel/scripts/runs"
	"reel/static"
	"reel/ui/gate"
	"reel/ui/views"
)

const (
	bodyLimit = 16 << 20
	// headerLimit leaves room for the cookies of other applications on localhost.
	headerLimit = 64 << 10
)

// routes builds the server. What its handlers start ends with ctx.
func (w *workbench) routes(ctx context.Context, entrance *gate.Gate) *fiber.App {
	app := fiber.New(fiber.Config{
		CaseSensitive: true, StrictRouting: true, Immutable: true, DisableStartupMessage: true,
		BodyLimit: bodyLimit, ReadBufferSize: headerLimit, ErrorHandler: sendError,
	})
	app.Use(entrance.Check, func(c *fiber.Ctx) error {
		c.SetUserContext(ctx)
		return c.Next()
	})
	app.Get("/", func(c *fiber.Ctx) error {
		settings := views.Settings{Library: w.library.Dir(), DemoURL: w.shop.URL, FirstStart: w.firstStart.Swap(false)}
		return views.Page(entrance.Token(), settings).Render(ctx, c.Type("html", "utf-8"))
	})
	app.Use("/static", filesystem.New(filesystem.Config{Root: http.FS(static.Files)}))

	app.Get("/ws/view", socketHandler(ctx, w.serveView))
	app.Get("/ws/desk", socketHandler(ctx, w.serveDesk))
	app.Get("/ws/record", socketHandler(ctx, w.serveRecord))
	app.Get("/ws/ask", socketHandler(ctx, w.serveAsk))

	app.Post("/api/command", withBody(w.command))
	app.Post("/api/save-session", w.saveSession)
	app.Put("/api/window", withBody(w.setWindow))
	app.Put("/api/upload", receiveUpload)
	app.Get("/api/download", w.sendDownload)
	app.Post("/api/kill-all", w.killAll)
	app.Post("/api/run", withBody(w.run))
	app.Post("/api/variables", withBody(w.missingVariables))
	app.Post("/api/element-at", withBody(w.elementAt))
	app.Post("/api/element", withBody(w.describeElement))
	app.Post("/api/lasting", withBody(w.replaceRefs))
	app.Post("/api/stop", w.stop)
	app.Post("/api/suite", withBody(w.runAll))
	app.Delete("/api/suite", w.stopAll)
	app.Post("/api/suite/variables", w.suiteVariables)
	app.Post("/api/debug", withBody(w.debug))
	app.Get("/api/commands", w.describeCommands)
	app.Post("/api/lint", withBody(w.lint))
	app.Post("/api/selector-at", withBody(w.selectorAt))
	app.Post("/api/selectors", withBody(w.selectorWords))
	app.Get("/api/script", w.readScript)
	app.Put("/api/script", withBody(w.saveScript))
	app.Patch("/api/script", withBody(w.renameScript))
	app.Delete("/api/script", w.deleteScript)
	app.Get("/api/prompt", readPrompt)
	app.Put("/api/prompt", withBody(savePrompt))
	app.Delete("/api/prompt", resetPrompt)
	modelRoutes(app)
	w.timelineRoutes(ctx, app)
	w.agentRoutes(ctx, app)
	w.handoffRoutes(app, entrance)
	return app
}

// withBody decodes a request's JSON for a handler.
func withBody[T any](handle func(*fiber.Ctx, T) error) fiber.Handler {
	return func(c *fiber.Ctx) error {
		var body T
		if err := c.App().Config().JSONDecoder(c.Body(), &body); err != nil {
			return fiber.NewError(fiber.StatusBadRequest, "The request is not the JSON expected: "+err.Error())
		}
		return handle(c, body)
	}
}

// reply answers with a value unless there is an error.
func reply(c *fiber.Ctx, value any, err error) error {
	if err != nil {
		return err
	}
	return c.JSON(value)
}

// sendError answers in plain text, which the front end shows as it is.
func sendError(c *fiber.Ctx, err error) error {
	status := fiber.StatusUnprocessableEntity
	if known, ok := errors.AsType[*fiber.Error](err); ok {
		status = known.Code
	} else if errors.Is(err, library.ErrNotFound) || errors.Is(err, runs.ErrNotFound) {
		status = fiber.StatusNotFound
	} else if errors.Is(err, library.ErrChanged) || errors.Is(err, library.ErrExists) {
		status = fiber.StatusConflict
	}
	return c.Status(status).Type("txt", "utf-8").SendString(err.Error())
}
