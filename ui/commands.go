package ui

import (
	"github.com/gofiber/fiber/v2"

	"reel/browser/home"
)

type commandRequest struct {
	Session string
	Args    []string
}

func (w *workbench) command(c *fiber.Ctx, body commandRequest) error {
	output, err := w.engine.on(body.Session).run(c.UserContext(), body.Args...)
	return reply(c, output, err)
}

func (w *workbench) saveSession(c *fiber.Ctx) error {
	output, err := w.engine.run(c.UserContext(), "state", "save", home.State(w.engine.namespace))
	return reply(c, output, err)
}

// killAll waits for the script to end first, since its next line would start a new daemon.
func (w *workbench) killAll(c *fiber.Ctx) error {
	w.terminal.Stop()
	w.runner.stop()
	w.suite.stop()
	w.agent.stop(shutdownTime)
	return reply(c, nil, w.engine.client().KillAll())
}
