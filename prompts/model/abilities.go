package model

import (
	"cmp"
	"context"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"
)

const (
	usualContext = 16_000
	// largestUnasked keeps a huge page from costing a dollar a turn, unless the user sets a larger context.
	largestUnasked = 32_000
	// loadedContext is the least that Ollama and LM Studio give a model when they load it.
	loadedContext = 4096
)

// abilities are zero where the endpoint does not tell them.
type abilities struct {
	context int
	images  bool
}

var abilitiesTold sync.Map // a Model's abilities, for a minute

func (m Model) abilities(ctx context.Context) abilities {
	if told, ok := abilitiesTold.Load(m); ok {
		return told.(abilities)
	}
	ctx, cancel := context.WithTimeout(ctx, 5*time.Second)
	defer cancel()
	entries, err := m.list(ctx)
	if err != nil {
		return abilities{}
	}
	told := m.probe(ctx, entries)
	abilitiesTold.Store(m, told)
	time.AfterFunc(time.Minute, func() { abilitiesTold.Delete(m) })
	return told
}

// entry is a model in a list, with the fields of each provider that tells more than its name.
type entry struct {
	ID            string
	Owner         string `json:"owned_by"`
	Type          string
	ContextLength int `json:"context_length"`        // OpenRouter, Ollama
	ContextWindow int `json:"context_window"`        // Groq
	MaxModelLen   int `json:"max_model_len"`         // vLLM
	Loaded        int `json:"loaded_context_length"` // LM Studio
	Architecture  struct {
		Inputs []string `json:"input_modalities"`
	}
}

func (m Model) list(ctx context.Context) ([]entry, error) {
	address := m.BaseURL + "/models"
	if m.BaseURL == anthropicBaseURL {
		address += "?limit=1000"
	}
	var list struct{ Data []entry }
	err := m.fetch(ctx, address, nil, &list)
	return list.Data, err
}

// root is where a local server has its own routes.
func (m Model) root() string { return strings.TrimSuffix(m.BaseURL, "/v1") }

// isNamed knows that Ollama adds a tag to a name with none.
func (m Model) isNamed(name string) bool { return name == m.Name || name == m.Name+":latest" }

// probe asks a server's own routes only once its list has shown which server it is.
func (m Model) probe(ctx context.Context, entries []entry) abilities {
	if len(entries) > 0 && entries[0].Owner == "llamacpp" { // It answers to any name.
		return m.probeLlamaCpp(ctx)
	}
	i := slices.IndexFunc(entries, func(e entry) bool { return m.isNamed(e.ID) })
	if i < 0 {
		return abilities{}
	}
	e := entries[i]
	told := abilities{cmp.Or(e.ContextLength, e.ContextWindow, e.MaxModelLen), slices.Contains(e.Architecture.Inputs, "image")}
	switch {
	case told.context > 0:
		return told
	case e.Owner == "organization_owner":
		return m.probeLMStudio(ctx)
	case strings.Contains(e.ID, ":"):
		return m.probeOllama(ctx)
	}
	return abilities{}
}

func (m Model) probeLlamaCpp(ctx context.Context) abilities {
	var props struct {
		Settings struct {
			Context int `json:"n_ctx"`
		} `json:"default_generation_settings"`
		Modalities struct{ Vision bool }
	}
	_ = m.fetch(ctx, m.root()+"/props?model="+url.QueryEscape(m.Name), nil, &props)
	return abilities{props.Settings.Context, props.Modalities.Vision}
}

func (m Model) probeLMStudio(ctx context.Context) abilities {
	var list struct{ Data []entry }
	_ = m.fetch(ctx, m.root()+"/api/v0/models", nil, &list)
	for _, e := range list.Data {
		if m.isNamed(e.ID) {
			return abilities{cmp.Or(e.Loaded, loadedContext), e.Type == "vlm"}
		}
	}
	return abilities{}
}

func (m Model) probeOllama(ctx context.Context) abilities {
	var shown struct {
		Parameters   string
		Capabilities []string
		RemoteHost   string `json:"remote_host"`
	}
	if m.fetch(ctx, m.root()+"/api/show", map[string]string{"model": m.Name}, &shown) != nil {
		return abilities{}
	}
	told := abilities{images: slices.Contains(shown.Capabilities, "vision")}
	var running struct {
		Models []struct {
			Name    string
			Context int `json:"context_length"`
		}
	}
	if shown.RemoteHost != "" || m.fetch(ctx, m.root()+"/api/ps", nil, &running) != nil {
		return told // It runs in Ollama's cloud.
	}
	parameters := strings.Fields(shown.Parameters)
	if i := slices.Index(parameters, "num_ctx"); i >= 0 && i+1 < len(parameters) {
		told.context, _ = strconv.Atoi(parameters[i+1])
	}
	for _, loaded := range running.Models {
		if m.isNamed(loaded.Name) {
			told.context = cmp.Or(loaded.Context, told.context)
		}
	}
	told.context = cmp.Or(told.context, loadedContext)
	return told
}
