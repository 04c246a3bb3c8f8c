package grid

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"time"
)

// HolderCommand is the hidden command that runs Hold.
const HolderCommand = "hold-grid-browser"

// QueueLimit is the longest wait for a browser. A Grid usually gives up sooner by itself.
const QueueLimit = 15 * time.Minute

const (
	requestLimit = 30 * time.Second
	// A node ends a session that has had no WebDriver command for a time, which is 10 s at the least.
	heartbeat = 3 * time.Second
)

// order is what a holder is told, on its stdin so that no list of processes shows the password.
type order struct {
	Address Address
	Flags   []string
}

// grant is what a holder answers.
type grant struct {
	Path      string // of the session
	Downloads bool
	Problem   string
}

// Hold takes a browser, and gives it back when in ends. It runs in a process of its own, which outlives a daemon that
// is killed. It also outlives a caller who leaves the queue, since a Grid still starts that caller's browser.
func Hold(ctx context.Context, in io.Reader, out io.Writer) error {
	var wanted order
	if err := json.NewDecoder(in).Decode(&wanted); err != nil {
		return err
	}
	ctx, release := context.WithCancel(ctx)
	defer release()
	go func() {
		_, _ = io.Copy(io.Discard, in)
		release()
	}()
	granted, err := wanted.place(ctx)
	if err != nil {
		granted.Problem = err.Error()
	}
	_ = json.NewEncoder(out).Encode(granted)
	if granted.Path == "" {
		return nil
	}
	for err == nil && ctx.Err() == nil {
		select {
		case <-ctx.Done():
		case <-time.After(heartbeat):
			_ = wanted.Address.briefly(ctx, http.MethodGet, granted.Path+"/timeouts", nil) // It leaves the page alone.
		}
	}
	return wanted.Address.briefly(context.WithoutCancel(ctx), http.MethodDelete, granted.Path, nil)
}

func (a Address) briefly(ctx context.Context, method, path string, result any) error {
	ctx, cancel := context.WithTimeout(ctx, requestLimit)
	defer cancel()
	return a.call(ctx, method, path, nil, result)
}

type capabilities = map[string]any

const downloadsCapability = "se:downloadsEnabled"

// place asks for a session. A grant with a path has to be given back, even beside an error.
func (o order) place(ctx context.Context) (grant, error) {
	choices, err := o.choices(ctx)
	if err != nil {
		return grant{}, err
	}
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), QueueLimit+time.Minute)
	defer cancel()
	always := capabilities{"browserName": "chrome", "goog:chromeOptions": capabilities{"args": o.Flags}}
	var session struct {
		SessionID    string
		Capabilities capabilities
	}
	request := capabilities{"capabilities": capabilities{"alwaysMatch": always, "firstMatch": choices}}
	if err := o.Address.call(ctx, http.MethodPost, "/session", request, &session); err != nil {
		return grant{}, err
	}
	if session.SessionID == "" {
		return grant{}, fmt.Errorf("%s gave no session, so it is no Selenium Grid 4", o.Address.URL)
	}
	granted := grant{Path: "/session/" + url.PathEscape(session.SessionID), Downloads: session.Capabilities[downloadsCapability] == true}
	if session.Capabilities["se:cdp"] == nil {
		return granted, fmt.Errorf("the Grid at %s offers no se:cdp for its browser; its nodes need --enable-cdp true", o.Address.URL)
	}
	return granted, nil
}

// choices asks for downloads only where a node may have them: a request that no node matches just waits.
func (o order) choices(ctx context.Context) ([]capabilities, error) {
	var status struct {
		Nodes []struct {
			Slots []struct{ Stereotype capabilities }
		}
	}
	if err := o.Address.briefly(ctx, http.MethodGet, "/status", &status); err != nil {
		return nil, err
	}
	withDownloads := capabilities{downloadsCapability: true}
	choices := []capabilities{withDownloads, {}} // for a Grid that starts its nodes on demand
	for _, node := range status.Nodes {
		for _, slot := range node.Slots {
			switch {
			case slot.Stereotype["browserName"] != "chrome":
			case slot.Stereotype[downloadsCapability] == true:
				return []capabilities{withDownloads}, nil
			default:
				choices = []capabilities{{}}
			}
		}
	}
	return choices, nil
}
