package ui

import (
	"fmt"
	"regexp"
	"strings"

	"github.com/gofiber/fiber/v2"
	"mvdan.cc/sh/v3/syntax"
)

// variable is one that the user is asked for before a run.
type variable struct {
	Name   string `json:"name"`
	Secret bool   `json:"secret"`
}

// isSecretName spares the log the masking of an address or a user's name.
func isSecretName(name string) bool {
	return regexp.MustCompile(`(?i)PASS|SECRET|TOKEN|KEY|AUTH|CREDENTIAL|(^|_)(PWD?|PIN|OTP)($|_)`).MatchString(name)
}

func (w *workbench) missingVariables(c *fiber.Ctx, request cut) error {
	missing := []variable{}
	for _, name := range w.terminal.Missing(request.Before, request.Selected) {
		missing = append(missing, variable{name, isSecretName(name)})
	}
	return c.JSON(missing)
}

// environmentOf turns the user's answers into the environment of one run. The secret ones are masked from now on.
func (w *workbench) environmentOf(answers map[string]string) (env []string, err error) {
	for name, value := range answers {
		if !syntax.ValidName(name) || strings.ContainsRune(value, 0) {
			return nil, fmt.Errorf("bash cannot have a variable %q with that value", name)
		}
		if isSecretName(name) {
			w.log.Learn([]string{value})
		}
		env = append(env, name+"="+value)
	}
	return env, nil
}
