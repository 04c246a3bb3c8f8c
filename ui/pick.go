package ui

import (
	"encoding/json"
	"fmt"
	"strings"

	"github.com/gofiber/fiber/v2"

	"reel/browser/page"
	"reel/scripts/offers"
)

type pointRequest struct {
	Session string
	X, Y    float64
}

// elementAt answers with the handle and the box of what is under the pointer.
func (w *workbench) elementAt(c *fiber.Ctx, at pointRequest) error {
	found, err := w.engine.on(at.Session).lookUp(c.UserContext(), "get", "at", fmt.Sprint(at.X), fmt.Sprint(at.Y))
	return reply(c, json.RawMessage(found), err)
}

type elementRequest struct{ Session, Handle string }

// describeElement answers with an element's details, and the lines that a script could have for it.
func (w *workbench) describeElement(c *fiber.Ctx, element elementRequest) error {
	found, err := w.engine.on(element.Session).lookUp(c.UserContext(), "--timeout", "0", "get", "details", "--", element.Handle)
	if err != nil {
		return err
	}
	var details page.Details
	if err := json.NewDecoder(strings.NewReader(w.secrets.Mask(found))).Decode(&details); err != nil {
		return err
	}
	return c.JSON(fiber.Map{"details": details, "actions": offers.Actions(details), "expectations": offers.Expectations(details)})
}
