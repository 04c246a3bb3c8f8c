package model

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"reel/browser/doctor"
)

// Check is the model's part of `reel doctor`. It asks only for the endpoint's list, which costs nothing.
func Check(ctx context.Context, v doctor.Visit) []doctor.Finding {
	const settings = "the workbench's Settings"
	c, err := current()
	switch {
	case errors.Is(err, ErrNoModel):
		return doctor.Found(doctor.Info, "none is set, and only Ask AI, `reel write` and the agent need one", "choose one in "+settings+", or set "+modelVariable)
	case err != nil:
		return doctor.Found(doctor.Fail, err.Error(), "correct it, or remove it and choose a model in "+settings)
	}
	m := c.endpoint()
	if v.Offline {
		return doctor.Found(doctor.Pass, m.Name+" at "+m.BaseURL+" is set, and was not called", "")
	}
	ctx, cancel := context.WithTimeoutCause(ctx, 10*time.Second, fmt.Errorf("%s did not answer in 10 seconds", m.BaseURL))
	defer cancel()
	entries, err := m.list(ctx)
	if err != nil {
		return doctor.Found(doctor.Warn, m.explain(ctx, err).Error(), "check the address and the key with Test in "+settings)
	}
	if !slices.ContainsFunc(entries, func(e entry) bool { return m.isNamed(e.ID) || m.isNamed(strings.TrimPrefix(e.ID, "models/")) }) {
		return doctor.Found(doctor.Warn, m.BaseURL+" answers, but does not list "+m.Name, "check the name with List models and Test in "+settings)
	}
	return doctor.Found(doctor.Pass, m.BaseURL+" answers, and lists "+m.Name, "")
}
