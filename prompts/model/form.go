package model

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"image"
	"image/png"
	"maps"
	"slices"
	"strings"
	"time"
)

// Form is what a settings page shows. It holds no key.
type Form struct {
	Settings Settings          `json:"settings"`
	Fixed    map[string]string `json:"fixed"` // the variable that decides a setting, by the setting's name
	Keys     map[string]string `json:"keys"`  // for each address with a key, its variable, or nothing if it is stored
	Presets  []Preset          `json:"presets"`
}

// ReadForm also returns settings that are wrong, so that they can be put right.
func ReadForm() (Form, error) {
	c, err := readConfig()
	if err != nil {
		return Form{}, err
	}
	if c, _ = c.inForce(); !isPlainAddress(c.BaseURL) {
		c.BaseURL = ""
	}
	form := Form{Settings: c.Settings, Keys: map[string]string{}, Presets: presets}
	form.Fixed = map[string]string{"model": modelVariable, "baseUrl": addressVariable, "context": contextVariable, "images": imagesVariable}
	maps.DeleteFunc(form.Fixed, func(_, name string) bool { return variable(name) == "" })
	addresses := append(slices.Collect(maps.Keys(c.Keys)), c.BaseURL)
	for _, preset := range presets {
		addresses = append(addresses, preset.BaseURL)
	}
	for _, address := range addresses {
		if key, from := c.keyFor(address); key != "" && isPlainAddress(address) {
			form.Keys[address] = from
		}
	}
	return form, nil
}

// Draft is a form as the user has filled it in.
type Draft struct {
	Settings
	Key *string // for the endpoint; nil keeps the stored one, and an empty one removes it
}

// applied is config.json as Save would write it, and as it would then be in force.
func (d Draft) applied() (stored, inForce config, err error) {
	if stored, err = readConfig(); err != nil {
		return stored, inForce, err
	}
	// A variable hides the file's setting, and must not replace it.
	if variable(modelVariable) == "" {
		stored.Model = strings.TrimSpace(d.Model)
	}
	if variable(addressVariable) == "" {
		if strings.TrimSpace(d.BaseURL) == "" {
			return stored, inForce, errors.New("give the endpoint's address, or choose a provider")
		}
		stored.BaseURL = baseURL(d.BaseURL)
	}
	if variable(contextVariable) == "" {
		stored.Context = d.Context
	}
	if variable(imagesVariable) == "" {
		stored.Images = d.Images
	}
	if inForce, err = stored.inForce(); err != nil || d.Key == nil {
		return stored, inForce, err
	}
	key := strings.TrimSpace(*d.Key)
	if strings.ContainsFunc(key, func(r rune) bool { return r <= ' ' || r > '~' }) {
		return stored, inForce, errors.New("the key has a space or a special character in it; copy it again")
	}
	if stored.Keys[inForce.BaseURL] = key; key == "" { // The two share this map.
		delete(stored.Keys, inForce.BaseURL)
	}
	return stored, inForce, nil
}

// Save writes config.json.
func (d Draft) Save() error {
	stored, _, err := d.applied()
	if err != nil {
		return err
	}
	return stored.write()
}

// Models lists the names that the endpoint knows.
func (d Draft) Models(ctx context.Context) ([]string, error) {
	_, c, err := d.applied()
	if err != nil {
		return nil, err
	}
	ctx, cancel := context.WithTimeoutCause(ctx, 20*time.Second, fmt.Errorf("%s sent no list of models in 20 seconds", c.BaseURL))
	defer cancel()
	entries, err := c.endpoint().list(ctx)
	if err != nil {
		return nil, c.endpoint().explain(ctx, err)
	}
	var names []string
	for _, entry := range entries {
		names = append(names, strings.TrimPrefix(entry.ID, "models/")) // Gemini's prefix is optional.
	}
	if len(names) == 0 {
		return nil, fmt.Errorf("%s lists no models", c.BaseURL)
	}
	slices.Sort(names)
	return slices.Compact(names), nil
}

// Trial is the outcome of a test that passed.
type Trial struct {
	Seconds float64 `json:"seconds"`
	Context int     `json:"context"`
	Images  bool    `json:"images"`
}

// Test asks the model one short question, with a picture if it is thought to take them.
func (d Draft) Test(ctx context.Context) (Trial, error) {
	_, c, err := d.applied()
	if err != nil {
		return Trial{}, err
	}
	if c.Model == "" {
		return Trial{}, errors.New("give the model's name first")
	}
	ctx, cancel := context.WithTimeoutCause(ctx, 3*time.Minute, errors.New("the model did not answer in three minutes"))
	defer cancel()
	m, prompt := c.model(ctx), Prompt{User: "Reply with the word OK."}
	if m.Images {
		var picture bytes.Buffer
		_ = png.Encode(&picture, image.NewGray(image.Rect(0, 0, 64, 64)))
		prompt.Images = [][]byte{picture.Bytes()}
	}
	started := time.Now()
	if _, err := m.Ask(ctx, prompt, nil); err != nil {
		return Trial{}, err
	}
	seconds := time.Since(started).Seconds()
	abilitiesTold.Delete(c.endpoint()) // A local server knows a model's context only once it has loaded it.
	if told := c.endpoint().abilities(ctx).context; told > 0 && c.Context > told {
		return Trial{}, fmt.Errorf("the model answers, but the endpoint gives it a context of %d tokens, not %d; lower the context size", told, c.Context)
	}
	return Trial{Seconds: seconds, Context: c.model(ctx).Context, Images: m.Images}, nil
}
