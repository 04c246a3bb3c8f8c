package model

import "slices"

// Preset is a well-known provider.
type Preset struct {
	Name        string `json:"name"`
	BaseURL     string `json:"baseUrl"`
	KeyVariable string `json:"keyVariable"`

	flagship bool // its list tells nothing of its models, which have large contexts and take pictures
}

const (
	openAIBaseURL    = "https://api.openai.com/v1"
	anthropicBaseURL = "https://api.anthropic.com/v1"
)

var presets = []Preset{
	{Name: "OpenAI", BaseURL: openAIBaseURL, KeyVariable: keyVariable, flagship: true},
	{Name: "Anthropic", BaseURL: anthropicBaseURL, KeyVariable: "ANTHROPIC_API_KEY", flagship: true},
	{Name: "Gemini", BaseURL: "https://generativelanguage.googleapis.com/v1beta/openai", KeyVariable: "GEMINI_API_KEY", flagship: true},
	{Name: "OpenRouter", BaseURL: "https://openrouter.ai/api/v1", KeyVariable: "OPENROUTER_API_KEY"},
	{Name: "Groq", BaseURL: "https://api.groq.com/openai/v1", KeyVariable: "GROQ_API_KEY"},
	{Name: "Ollama", BaseURL: "http://localhost:11434/v1"},
	{Name: "LM Studio", BaseURL: "http://127.0.0.1:1234/v1", KeyVariable: "LMSTUDIO_API_KEY"},
	{Name: "llama.cpp", BaseURL: "http://127.0.0.1:8080/v1", KeyVariable: "LLAMA_API_KEY"},
}

// presetAt is empty for any other address.
func presetAt(address string) Preset {
	if i := slices.IndexFunc(presets, func(p Preset) bool { return p.BaseURL == address }); i >= 0 {
		return presets[i]
	}
	return Preset{}
}
