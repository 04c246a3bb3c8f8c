package ui

import (
	"github.com/gofiber/fiber/v2"

	"reel/prompts/model"
)

// modelRoutes serve the settings page. Keys come in through them and never go out.
func modelRoutes(app *fiber.App) {
	app.Get("/api/model", describeModel)
	app.Get("/api/model/settings", func(c *fiber.Ctx) error {
		form, err := model.ReadForm()
		return reply(c, form, err)
	})
	app.Put("/api/model/settings", withBody(func(c *fiber.Ctx, draft model.Draft) error {
		return reply(c, nil, draft.Save())
	}))
	app.Post("/api/model/list", withBody(func(c *fiber.Ctx, draft model.Draft) error {
		names, err := draft.Models(c.UserContext())
		return reply(c, names, err)
	}))
	app.Post("/api/model/test", withBody(func(c *fiber.Ctx, draft model.Draft) error {
		trial, err := draft.Test(c.UserContext())
		return reply(c, trial, err)
	}))
}

func describeModel(c *fiber.Ctx) error {
	name, err := model.Name()
	if err != nil {
		return c.JSON(fiber.Map{"name": "", "problem": err.Error()})
	}
	return c.JSON(fiber.Map{"name": name, "problem": ""})
}
