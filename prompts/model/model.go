// Package model talks to a language model behind an OpenAI-compatible endpoint.
package model

import (
	"cmp"
	"context"
	"errors"
	"fmt"
)

// ErrNoModel means that no model is set. The error that wraps it says how to set one.
var ErrNoModel = errors.New("no model is set")

// Model is a model behind an OpenAI-compatible endpoint.
type Model struct {
	Name    string
	BaseURL string
	APIKey  string `json:"-"`
	Context int    // how many tokens a prompt and its reply may have together
	Images  bool   // whether it takes pictures
}

// Load takes each setting from its variable, else from config.json, else from what the endpoint tells.
// Call it for every task, so that a changed file needs no restart. Its errors are fit to show.
func Load() (Model, error) {
	c, err := current()
	if err != nil {
		return Model{}, err
	}
	return c.model(context.Background()), nil
}

// Name is that of the model which Load would return. It asks no endpoint.
func Name() (string, error) {
	c, err := current()
	return c.Model, err
}

// Room is how many tokens a prompt may have, which leaves some for the reply.
func (m Model) Room() int { return m.Context - min(m.Context/5, 8000) }

func current() (config, error) {
	c, err := readConfig()
	if err == nil {
		c, err = c.inForce()
	}
	if err == nil && c.Model == "" {
		err = fmt.Errorf("%w: choose one in the workbench's Settings, or set %s, with %s and %s as needed",
			ErrNoModel, modelVariable, addressVariable, keyVariable)
	}
	return c, err
}

// endpoint is enough of a model to list and probe with.
func (c config) endpoint() Model {
	key, _ := c.keyFor(c.BaseURL)
	return Model{Name: c.Model, BaseURL: c.BaseURL, APIKey: key}
}

func (c config) model(ctx context.Context) Model {
	m := c.endpoint()
	var told abilities
	if presetAt(c.BaseURL).flagship {
		told = abilities{context: largestUnasked, images: true}
	} else if c.Context == 0 || c.Images == nil {
		told = m.abilities(ctx)
	}
	m.Context = cmp.Or(c.Context, min(told.context, largestUnasked), usualContext)
	m.Images = *cmp.Or(c.Images, &told.images)
	return m
}
