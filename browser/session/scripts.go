package session

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strconv"

	"github.com/go-rod/rod/lib/proto"

	"reel/browser/devtools"
)

// initScript runs first in every new document. Each target has its own id for it.
type initScript struct {
	id, source string
	installed  map[*devtools.Target]*devtools.Reply
}

// install needs the session's lock.
func (script *initScript) install(target *devtools.Target) {
	maps.DeleteFunc(script.installed, func(old *devtools.Target, _ *devtools.Reply) bool { return old.Err() != nil })
	script.installed[target] = target.Start(proto.PageAddScriptToEvaluateOnNewDocument{Source: script.source})
}

func (s *Session) installScripts(target *devtools.Target) {
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, script := range s.scripts {
		script.install(target)
	}
}

// AddInitScript runs source first in every document from now on, and returns its id.
func (s *Session) AddInitScript(source string) string {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.scriptCount++
	script := &initScript{strconv.Itoa(s.scriptCount), source, map[*devtools.Target]*devtools.Reply{}}
	s.scripts = append(s.scripts, script)
	for _, tab := range s.tabs {
		for _, target := range tab.Page.Targets() {
			script.install(target)
		}
	}
	return script.id
}

// RemoveInitScript undoes AddInitScript.
func (s *Session) RemoveInitScript(ctx context.Context, id string) error {
	s.mu.Lock()
	i := slices.IndexFunc(s.scripts, func(script *initScript) bool { return script.id == id })
	if i < 0 {
		s.mu.Unlock()
		return fmt.Errorf("there is no init script %s", id)
	}
	script := s.scripts[i]
	s.scripts = slices.Delete(s.scripts, i, i+1)
	s.mu.Unlock()
	for target, reply := range script.installed {
		var removal proto.PageRemoveScriptToEvaluateOnNewDocument
		if reply.Wait(ctx, &removal) == nil {
			_ = target.Call(ctx, removal, nil) // It fails only for a target that has gone since.
		}
	}
	return context.Cause(ctx)
}
