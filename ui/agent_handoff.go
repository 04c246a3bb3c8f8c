package ui

import (
	"bytes"
	"errors"
	"fmt"
	"slices"

	"github.com/gofiber/fiber/v2"
	"github.com/valyala/fasthttp"

	"reel/prompts/agent"
	"reel/prompts/handoff"
	"reel/scripts/runs"
	"reel/ui/gate"
)

const handoffPath = "/api/handoff"

// handoffRoutes are described in docs/handoff.md.
func (w *workbench) handoffRoutes(app *fiber.App, entrance *gate.Gate) {
	app.Get(handoffPath, w.sendHandoff)
	app.Post(handoffPath, w.receiveHandoff)
	// A body is read before the gate sees its request, so only the token's holder gets the larger limit.
	app.Server().HeaderReceived = func(header *fasthttp.RequestHeader) (config fasthttp.RequestConfig) {
		if string(header.RequestURI()) == handoffPath && entrance.IsBearer(string(header.Peek(fiber.HeaderAuthorization))) {
			config.MaxRequestBodySize = handoff.Largest
		}
		return config
	}
}

func (w *workbench) sendHandoff(c *fiber.Ctx) error {
	id := c.Query("id")
	var login []byte
	if c.QueryBool("login") {
		if a := w.agent.holding(id); a != nil {
			login = a.Login()
		}
		if login == nil {
			return errors.New("no login was kept from that run; only a handoff in mid-run can keep one")
		}
	}
	var file bytes.Buffer
	if err := handoff.Write(&file, runs.Home(), id, login); err != nil {
		return err
	}
	asAttachment(c)
	return c.Send(file.Bytes())
}

// openedHandoff answers a posted handoff.
type openedHandoff struct {
	ID      string `json:"id,omitempty"` // of the run that goes on, unless no step is left
	From    string `json:"from"`         // the id that the handoff's own run has here
	Summary string `json:"summary"`
}

func (w *workbench) receiveHandoff(c *fiber.Ctx) error {
	file := bytes.NewReader(c.Request().Body())
	bundle, err := handoff.Open(file, file.Size(), runs.Home())
	if err != nil {
		return err
	}
	opened := openedHandoff{From: bundle.Origin.Run, Summary: bundle.Summary}
	isLeft := func(step agent.Step) bool { return step.Status == "" || step.Status == agent.Failed }
	if !slices.ContainsFunc(bundle.Origin.Progress.Plan.Steps, isLeft) {
		return c.JSON(opened)
	}
	opened.ID, err = w.startAgent(c.UserContext(), func(options *agent.Options) error {
		options.From, options.Login = &bundle.Origin, bundle.Login
		return nil
	})
	if err != nil {
		return fmt.Errorf("the handoff is now among the runs, but cannot go on yet: %w", err)
	}
	return c.JSON(opened)
}
