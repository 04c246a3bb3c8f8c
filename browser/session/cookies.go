package session

import (
	"context"
	"encoding/json"
	"fmt"
	"strings"

	"reel/browser/devtools"
)

// Cookie is a cookie as state files and the cookies command spell it.
type Cookie struct {
	Name     string  `json:"name"`
	Value    string  `json:"value"`
	URL      string  `json:"url,omitempty"`
	Domain   string  `json:"domain,omitempty"`
	Path     string  `json:"path,omitempty"`
	Expires  float64 `json:"expires"` // -1 for a session cookie
	Size     int     `json:"size"`
	HTTPOnly bool    `json:"httpOnly"`
	Secure   bool    `json:"secure"`
	Session  bool    `json:"session"`
	SameSite string  `json:"sameSite,omitempty"`
	// Files spell a partition as Playwright does, in two fields.
	PartitionKey      json.RawMessage `json:"partitionKey,omitempty"`
	CrossSiteAncestor *bool           `json:"_crHasCrossSiteAncestor,omitempty"`
}

type partition struct {
	TopLevelSite         string `json:"topLevelSite"`
	HasCrossSiteAncestor bool   `json:"hasCrossSiteAncestor"`
}

func (s *Session) callInContext(ctx context.Context, method string, params devtools.Params, result any) error {
	if s.context != "" {
		params["browserContextId"] = s.context
	}
	return s.browser.root.Call(ctx, devtools.Raw{Method: method, Params: params}, result)
}

// Cookies lists all the session's cookies.
func (s *Session) Cookies(ctx context.Context) ([]Cookie, error) {
	var answer struct{ Cookies []Cookie }
	err := s.callInContext(ctx, "Storage.getCookies", devtools.Params{}, &answer)
	for i, cookie := range answer.Cookies {
		var key partition
		if json.Unmarshal(cookie.PartitionKey, &key) == nil {
			answer.Cookies[i].PartitionKey, _ = json.Marshal(key.TopLevelSite)
			answer.Cookies[i].CrossSiteAncestor = &key.HasCrossSiteAncestor
		}
	}
	return answer.Cookies, err
}

// SetCookies adds or replaces cookies.
func (s *Session) SetCookies(ctx context.Context, cookies []Cookie) error {
	params := make([]Cookie, len(cookies))
	for i, cookie := range cookies {
		key := partition{HasCrossSiteAncestor: cookie.CrossSiteAncestor == nil || *cookie.CrossSiteAncestor}
		if json.Unmarshal(cookie.PartitionKey, &key.TopLevelSite) == nil && key.TopLevelSite != "" {
			cookie.PartitionKey, _ = json.Marshal(key)
		}
		if cookie.Expires <= 0 {
			cookie.Expires = -1
		}
		params[i] = cookie
	}
	if err := s.callInContext(ctx, "Storage.setCookies", devtools.Params{"cookies": params}, nil); err != nil {
		var names []string
		for _, cookie := range cookies[:min(len(cookies), 5)] {
			names = append(names, cookie.Name)
		}
		return fmt.Errorf("cannot set the cookies %s: %w", strings.Join(names, ", "), err)
	}
	return nil
}

// ClearCookies removes all the session's cookies.
func (s *Session) ClearCookies(ctx context.Context) error {
	return s.callInContext(ctx, "Storage.clearCookies", devtools.Params{}, nil)
}
