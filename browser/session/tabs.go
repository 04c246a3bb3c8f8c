package session

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/go-rod/rod/lib/proto"

	"reel/browser/devtools"
	"reel/browser/page"
)

// Tab is a page with the names that commands know it by.
type Tab struct {
	Page  *page.Page
	ID    string // t1, t2 and so on; never reused
	Label string

	previous *Tab // the current tab when this one opened
}

// helperAddress opens a tab of Reel's own, which no command lists.
const helperAddress = "about:blank#reel-helper"

// adopt takes a new tab. Like a browser's window, the session shows it at once.
func (s *Session) adopt(target *devtools.Target, info *proto.TargetTargetInfo) {
	twin := info.OpenerID != "" && locked(s, func() bool { return info.OpenerID == s.twinning })
	if twin || info.URL == helperAddress && info.OpenerID == "" {
		host := page.Host{
			Prepare: func(*page.Page, *devtools.Target) {}, Visited: func(*page.Page, string) {},
			Changed: &s.changed, Secrets: &s.manager.Secrets, Log: &page.Log{},
		}
		helper := page.Attach(target, info, host)
		key := cmp.Or(info.OpenerID, helper.ID) // what its maker knows it by
		s.update(func() { s.helpers[key] = helper })
		return
	}
	tab := &Tab{Page: page.Attach(target, info, page.Host{
		Prepare: s.prepare, Acted: s.acted, Visited: s.visited, Admit: s.admit, Changed: &s.manager.Changed,
		Secrets: &s.manager.Secrets, Log: &s.Log, ManualDialogs: s.Options.ManualDialogs, OnGrid: s.Options.Grid.IsSet(),
	})}
	s.update(func() {
		s.tabCount++
		tab.ID, tab.previous = "t"+strconv.Itoa(s.tabCount), s.current
		// In somebody else's browser, the tabs that they open and the alerts in those are theirs.
		if s.tabs = append(s.tabs, tab); !s.Options.IsAttached() || s.current == nil || s.current.Page.ID == info.OpenerID {
			s.current = tab
		} else {
			tab.Page.SetDriver(true)
		}
	})
	target.AfterEnd(func() { s.update(s.dropClosedTabs) })
}

// dropClosedTabs returns from a closed tab to the one before it. The caller holds the lock.
func (s *Session) dropClosedTabs() {
	closed := func(tab *Tab) bool { return tab != nil && tab.Page.Target().Err() != nil }
	s.tabs = slices.DeleteFunc(s.tabs, closed)
	for _, tab := range s.tabs {
		for closed(tab.previous) {
			tab.previous = tab.previous.previous
		}
	}
	for closed(s.current) {
		s.current = s.current.previous
	}
	if s.current == nil && len(s.tabs) > 0 {
		s.current = s.tabs[len(s.tabs)-1]
	}
}

// Tabs lists the open tabs, and the current one, which is nil only if there are none.
func (s *Session) Tabs() (all []*Tab, current *Tab) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.dropClosedTabs()
	return slices.Clone(s.tabs), s.current
}

// Page is the current tab's page. If every tab has closed, it opens one.
func (s *Session) Page(ctx context.Context) (*page.Page, error) {
	_, tab := s.Tabs()
	if tab == nil {
		var err error
		if tab, err = s.NewTab(ctx, "", false); err != nil {
			return nil, err
		}
	}
	return tab.Page, nil
}

func (s *Session) createTarget(ctx context.Context, request proto.TargetCreateTarget) (proto.TargetTargetID, error) {
	var created proto.TargetCreateTargetResult
	request.BrowserContextID = s.context
	err := s.browser.root.Call(ctx, request, &created)
	return created.TargetID, err
}

// NewTab opens a blank tab and makes it the current one.
func (s *Session) NewTab(ctx context.Context, label string, ownWindow bool) (tab *Tab, err error) {
	if _, err := s.FindTab(label); label != "" && err == nil {
		return nil, fmt.Errorf("a tab is already called %s", label)
	}
	ctx, cancel := page.Bound(ctx)
	defer cancel()
	id, err := s.createTarget(ctx, proto.TargetCreateTarget{URL: "about:blank", NewWindow: ownWindow})
	if err != nil {
		return nil, err
	}
	err = s.until(ctx, func() bool {
		i := slices.IndexFunc(s.tabs, func(tab *Tab) bool { return tab.Page.ID == id })
		if i >= 0 {
			tab = s.tabs[i]
			tab.Label, s.current = label, tab
		}
		return i >= 0
	})
	return tab, err
}

// withHelper lends work a tab that the session does not list.
func (s *Session) withHelper(ctx context.Context, work func(*page.Page) error) error {
	id, err := s.createTarget(ctx, proto.TargetCreateTarget{URL: helperAddress, Background: true})
	if err != nil {
		return err
	}
	return s.useHelper(ctx, id, work)
}

// withTwin is withHelper for a tab that starts with a copy of the current one's session storage, for every origin.
// Only a window that a page opens gets that, so where the page cannot open one, the helper has none.
func (s *Session) withTwin(ctx context.Context, work func(*page.Page) error) error {
	_, tab := s.Tabs()
	if tab == nil || s.Options.Headed || s.Options.IsAttached() || !tab.Page.Answers(ctx) {
		return s.withHelper(ctx, work)
	}
	s.update(func() { s.twinning = tab.Page.ID })
	opened := tab.Page.OpenBlankWindow(ctx)
	if s.update(func() { s.twinning = "" }); !opened {
		return s.withHelper(ctx, work)
	}
	return s.useHelper(ctx, tab.Page.ID, work)
}

func (s *Session) useHelper(ctx context.Context, key proto.TargetTargetID, work func(*page.Page) error) error {
	var helper *page.Page
	if err := s.until(ctx, func() bool { helper = s.helpers[key]; return helper != nil }); err != nil {
		return err
	}
	s.update(func() { delete(s.helpers, key) })
	defer s.browser.root.Start(proto.TargetCloseTarget{TargetID: helper.ID})
	return work(helper)
}

// FindTab returns the tab with an id, a label or a target id.
func (s *Session) FindTab(name string) (*Tab, error) {
	tabs, _ := s.Tabs()
	var ids []string
	for _, tab := range tabs {
		if strings.EqualFold(tab.ID, name) || tab.Label == name || string(tab.Page.ID) == name {
			return tab, nil
		}
		ids = append(ids, tab.ID)
	}
	return nil, fmt.Errorf("there is no tab %s; the open tabs are %s", name, strings.Join(ids, ", "))
}

// Show makes a tab the current one.
func (s *Session) Show(tab *Tab) {
	s.update(func() { s.current = tab })
	s.browser.root.Start(proto.TargetActivateTarget{TargetID: tab.Page.ID})
}

// CloseTab closes a tab other than the last.
func (s *Session) CloseTab(ctx context.Context, tab *Tab) error {
	if tabs, _ := s.Tabs(); len(tabs) == 1 {
		return errors.New("this is the last tab; `close` ends the session")
	}
	ctx, cancel := page.Bound(ctx)
	defer cancel()
	if err := s.browser.root.Call(ctx, proto.TargetCloseTarget{TargetID: tab.Page.ID}, nil); err != nil {
		return err
	}
	return s.until(ctx, func() bool { return !slices.Contains(s.tabs, tab) })
}

// Titles asks the browser, which answers even when a page does not. A tab that has just closed has none.
func (s *Session) Titles(ctx context.Context, tabs []*Tab) (map[*Tab]string, error) {
	ctx, cancel := page.Bound(ctx)
	defer cancel()
	titles := map[*Tab]string{}
	for _, tab := range tabs {
		var answer proto.TargetGetTargetInfoResult
		switch err := s.browser.root.Call(ctx, proto.TargetGetTargetInfo{TargetID: tab.Page.ID}, &answer); {
		case err == nil:
			titles[tab] = answer.TargetInfo.Title
		case errors.Is(err, page.ErrStuck):
			return nil, devtools.ErrFrozen
		case !errors.As(err, new(*devtools.Error)):
			return nil, err
		}
	}
	return titles, nil
}

// FollowPopups returns a function that waits for a window that p opens from now on, so that the next command finds it.
func (s *Session) FollowPopups(p *page.Page) func(context.Context) {
	popups, tabs := p.Popups(), locked(s, func() int { return s.tabCount })
	return func(ctx context.Context) {
		if p.Popups() == popups {
			return
		}
		ctx, cancel := context.WithTimeout(ctx, 2*time.Second)
		defer cancel()
		_ = s.until(ctx, func() bool { return s.tabCount > tabs })
	}
}
