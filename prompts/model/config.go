package model

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"net/url"
	"os"
	"slices"
	"strconv"
	"strings"

	"reel/browser/home"
	"reel/browser/textfile"
)

const (
	configVersion = 1

	modelVariable   = "BROWSER_MODEL"
	addressVariable = "OPENAI_BASE_URL"
	keyVariable     = "OPENAI_API_KEY"
	contextVariable = "REEL_MODEL_CONTEXT"
	imagesVariable  = "REEL_MODEL_IMAGES"

	smallestContext, largestContext = 1000, 10_000_000
)

// Settings are all that the user chooses but keys.
type Settings struct {
	Model   string `json:"model"`
	BaseURL string `json:"baseUrl"`
	Context int    `json:"context"` // 0 leaves it to the endpoint
	Images  *bool  `json:"images"`  // nil leaves it to the endpoint
}

// config is config.json.
type config struct {
	Version int `json:"version"`
	Settings
	APIKey string            `json:"apiKey"` // for writing by hand; reading moves it to Keys
	Keys   map[string]string `json:"keys"`   // by address, so that none can reach another endpoint
}

func configPath() string { return home.Path("config.json") }

func readConfig() (config, error) {
	var c config
	if err := readIfThere(&c); c.Version > configVersion { // Its other fields may no longer fit.
		return config{}, fmt.Errorf("%s has version %d, which needs a newer Reel", configPath(), c.Version)
	} else if err != nil {
		return config{}, err
	}
	keys := map[string]string{}
	for address, key := range c.Keys {
		keys[baseURL(address)] = strings.TrimSpace(key)
	}
	if key := strings.TrimSpace(c.APIKey); key != "" {
		keys[baseURL(c.BaseURL)] = key
	}
	c.Keys = keys
	return c, nil
}

func readIfThere(value any) error {
	if err := textfile.ReadJSON(configPath(), value); !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	return nil
}

// write keeps what else the file holds.
func (c config) write() error {
	var file map[string]json.RawMessage
	if err := readIfThere(&file); err != nil {
		return err
	}
	fields := map[string]any{
		"version": configVersion, "model": c.Model, "baseUrl": c.BaseURL, "context": c.Context, "images": c.Images, "keys": c.Keys,
	}
	ours := strings.Fields("version model baseurl context images keys apikey")
	for name, value := range file {
		if !slices.Contains(ours, strings.ToLower(name)) {
			fields[name] = value
		}
	}
	text, err := json.MarshalIndent(fields, "", "  ")
	if err != nil {
		return err
	}
	if _, err := home.Make(""); err != nil {
		return err
	}
	return textfile.Write(configPath(), append(text, '\n'), 0o600)
}

func variable(name string) string { return strings.TrimSpace(os.Getenv(name)) }

// inForce lets variables win, and checks the outcome. After an error, the rest of it still holds.
func (c config) inForce() (config, error) {
	c.Model = cmp.Or(variable(modelVariable), strings.TrimSpace(c.Model))
	c.BaseURL = baseURL(cmp.Or(variable(addressVariable), c.BaseURL))
	if given := variable(contextVariable); given != "" {
		var err error
		if c.Context, err = strconv.Atoi(given); err != nil {
			return c, fmt.Errorf("%s must be a number of tokens such as 8000, not %q", contextVariable, given)
		}
	}
	if given := variable(imagesVariable); given != "" {
		images, err := strconv.ParseBool(given)
		if err != nil {
			return c, fmt.Errorf("%s must be 1 or 0, not %q", imagesVariable, given)
		}
		c.Images = &images
	}
	if c.Context != 0 && (c.Context < smallestContext || c.Context > largestContext) {
		return c, fmt.Errorf("the context size%s must be from %d to %d tokens, not %d", setBy(contextVariable), smallestContext, largestContext, c.Context)
	}
	if !isPlainAddress(c.BaseURL) {
		return c, fmt.Errorf("the endpoint%s must be an address such as http://localhost:11434/v1, with no login or query in it", setBy(addressVariable))
	}
	return c, nil
}

func setBy(name string) string {
	if variable(name) == "" {
		return ""
	}
	return " in " + name
}

// isPlainAddress leaves no place for a secret, since the address is shown.
func isPlainAddress(address string) bool {
	parsed, err := url.Parse(address)
	return err == nil && parsed.Host != "" && (parsed.Scheme == "http" || parsed.Scheme == "https") &&
		parsed.User == nil && !strings.ContainsAny(address, "?#")
}

// baseURL also takes the whole address of the completions route, which providers' examples show.
func baseURL(given string) string {
	given = strings.TrimRight(strings.TrimSpace(given), "/")
	return cmp.Or(strings.TrimSuffix(given, "/chat/completions"), openAIBaseURL)
}

// keyFor returns the key that belongs to an address, and the variable that it is from, if any.
func (c config) keyFor(address string) (key, from string) {
	if name := presetAt(address).KeyVariable; name != keyVariable && variable(name) != "" {
		return variable(name), name
	}
	if address == baseURL(variable(addressVariable)) && variable(keyVariable) != "" {
		return variable(keyVariable), keyVariable
	}
	return c.Keys[address], ""
}
