package ui

import (
	"fmt"
	"strings"

	"github.com/gofiber/fiber/v2"
	"mvdan.cc/sh/v3/syntax"

	"reel/browser/secret"
)

// variable is one that the user is asked for before a run.
type variable struct {
	Name   string `json:"name"`
	Secret bool   `json:"secret"`
}

func (w *workbench) missingVariables(c *fiber.Ctx, request cut) error {
	return c.JSON(variablesNamed(w.terminal.Missing(request.Before, request.Selected)))
}

func variablesNamed(names []string) []variable {
	missing := []variable{}
	for _, name := range names {
		missing = append(missing, variable{name, secret.IsVariable(name)})
	}
	return missing
}

// environmentOf turns the user's answers into the environment of one run. The secret ones are masked from now on.
func (w *workbench) environmentOf(answers map[string]string) (env []string, err error) {
	for name, value := range answers {
		if !syntax.ValidName(name) || strings.ContainsRune(value, 0) {
			return nil, fmt.Errorf("bash cannot have a variable %q with that value", name)
		}
		if secret.IsVariable(name) {
			w.log.Learn([]string{value})
		}
		env = append(env, name+"="+value)
	}
	return env, nil
}
