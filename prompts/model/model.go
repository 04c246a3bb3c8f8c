// Package model talks to a language model behind an OpenAI-compatible endpoint.
package model

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"net/url"
	"os"
	"strings"

	"reel/browser/home"
	"reel/browser/textfile"
)

const (
	openAIBaseURL = "https://api.openai.com/v1"
	configVersion = 1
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

type config struct {
	Version int    `json:"version"`
	Model   string `json:"model"`
	BaseURL string `json:"baseUrl"`
	APIKey  string `json:"apiKey"`
}

// Load takes each setting from BROWSER_MODEL, OPENAI_BASE_URL and OPENAI_API_KEY, else from
// config.json. Call it for every request, so that a changed file needs no restart. Its errors are fit to show.
func Load() (Model, error) {
	path := home.Path("config.json")
	var file config
	if err := textfile.ReadJSON(path, &file); err != nil && !errors.Is(err, fs.ErrNotExist) {
		return Model{}, err
	}
	if file.Version > configVersion {
		return Model{}, fmt.Errorf("%s has version %d, and this Reel reads version %d; update Reel", path, file.Version, configVersion)
	}
	model := Model{
		Name:    setting("BROWSER_MODEL", file.Model),
		BaseURL: baseURL(setting("OPENAI_BASE_URL", file.BaseURL)),
		Context: 16_000,
	}
	if file.BaseURL != "" && model.BaseURL != baseURL(file.BaseURL) {
		file.APIKey = "" // It belongs to another provider.
	}
	model.APIKey = setting("OPENAI_API_KEY", file.APIKey)
	if model.Name == "" {
		return Model{}, fmt.Errorf(`%w: set BROWSER_MODEL, with OPENAI_BASE_URL and OPENAI_API_KEY as needed, `+
			`or put "model", "baseUrl" and "apiKey" in %s`, ErrNoModel, path)
	}
	if address, err := url.Parse(model.BaseURL); err != nil || address.Host == "" || !strings.HasPrefix(address.Scheme, "http") {
		return Model{}, fmt.Errorf(`OPENAI_BASE_URL, or "baseUrl" in %s, must be an address such as http://localhost:11434/v1`, path)
	}
	return model, nil
}

func setting(variable, fallback string) string {
	return cmp.Or(strings.TrimSpace(os.Getenv(variable)), strings.TrimSpace(fallback))
}

// baseURL also takes the whole address of the completions route, which providers' examples show.
func baseURL(given string) string {
	given = strings.TrimRight(strings.TrimSpace(given), "/")
	return cmp.Or(strings.TrimSuffix(given, "/chat/completions"), openAIBaseURL)
}
