package relay

import (
	"context"
	"encoding/json"
	"slices"
	"strings"
	"sync"

	"github.com/go-rod/rod/lib/proto"

	"reel/browser/devtools"
	"reel/browser/session"
)

// A client that falls this many messages behind is dropped.
const backlog = 100_000

// client is one outside connection. It sees its root session as if it were a browser with only our session in it.
type client struct {
	browser *devtools.Target
	root    proto.TargetSessionID
	own     proto.BrowserBrowserContextID // empty when the browser is not shared
	outbox  chan []byte
	hangUp  func()

	mu       sync.Mutex
	sessions map[proto.TargetSessionID]func() // each with what ends its diversion
	made     []proto.BrowserBrowserContextID  // contexts that the client created
}

// message is a request, a reply or an event, opened only as far as the relay needs.
type message struct {
	ID        *int64                     `json:"id,omitempty"`
	SessionID proto.TargetSessionID      `json:"sessionId,omitempty"`
	Method    string                     `json:"method,omitempty"`
	Params    map[string]json.RawMessage `json:"params,omitzero"`
	Result    map[string]json.RawMessage `json:"result,omitzero"`
	Error     json.RawMessage            `json:"error,omitempty"`
}

func encode(value any) json.RawMessage {
	data, _ := json.Marshal(value)
	return data
}

func decode[T any](data json.RawMessage) (value T) {
	_ = json.Unmarshal(data, &value)
	return value
}

func lend(ctx context.Context, s *session.Session, attach proto.Request, socket devtools.Socket) {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	context.AfterFunc(ctx, func() { _ = socket.Close() })
	c := &client{outbox: make(chan []byte, backlog), hangUp: cancel, sessions: map[proto.TargetSessionID]func(){}}
	c.browser, c.own = s.Browser()
	var attached proto.TargetAttachToTargetResult
	if c.browser.Call(ctx, attach, &attached) != nil {
		return
	}
	c.root = attached.SessionID
	c.adopt(c.root)
	defer c.leave()
	go func() {
		defer cancel()
		for {
			select {
			case data := <-c.outbox:
				_ = socket.Send(data) // A failure also ends the reading below.
			case <-c.browser.Done():
				return
			case <-ctx.Done():
				return
			}
		}
	}()
	for data, err := socket.Read(); err == nil; data, err = socket.Read() {
		c.fromClient(decode[message](data))
	}
}

func (c *client) adopt(id proto.TargetSessionID) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.sessions[id] = c.browser.Divert(id, c.fromBrowser)
}

// leave keeps the diversions until the browser has detached, or late replies would pass for Reel's own.
func (c *client) leave() {
	_ = c.browser.Call(context.Background(), proto.TargetDetachFromTarget{SessionID: c.root}, nil)
	c.mu.Lock()
	defer c.mu.Unlock()
	for _, undo := range c.sessions {
		undo()
	}
}

func (c *client) deliver(m message) {
	select {
	case c.outbox <- encode(m):
	default:
		c.hangUp()
	}
}

// inContext lists the browser's methods that act on its default context unless they name another.
const inContext = " Target.createTarget Storage.getCookies Storage.setCookies Storage.clearCookies " +
	"Browser.grantPermissions Browser.setPermission Browser.resetPermissions Browser.setDownloadBehavior "

func (c *client) fromClient(m message) {
	answer := message{ID: m.ID, SessionID: m.SessionID}
	refuse := func(code int, reason string) {
		answer.Error = encode(devtools.Params{"code": code, "message": reason})
		c.deliver(answer)
	}
	atRoot := m.SessionID == ""
	if atRoot {
		m.SessionID = c.root
	}
	c.mu.Lock()
	_, known := c.sessions[m.SessionID]
	c.mu.Unlock()
	switch {
	case m.ID == nil:
		return
	case !known:
		refuse(-32001, "no such session")
		return
	case *m.ID != int64(int32(*m.ID)): // The browser's own refusal would not say whose it is.
		refuse(-32600, "an id must fit in 32 bits")
		return
	case m.Method == "Browser.close": // The browser is not the client's to close.
		c.hangUp()
		return
	case atRoot && c.own != "" && m.Params["browserContextId"] == nil && strings.Contains(inContext, " "+m.Method+" "):
		if m.Params == nil {
			m.Params = map[string]json.RawMessage{}
		}
		m.Params["browserContextId"] = encode(c.own)
	}
	_ = c.browser.Forward(encode(m))
}

func (c *client) mayUse(id proto.BrowserBrowserContextID) bool {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.own == "" || id == "" || id == c.own || slices.Contains(c.made, id)
}

func (c *client) maySee(info json.RawMessage) bool {
	return c.mayUse(decode[proto.TargetTargetInfo](info).BrowserContextID)
}

func (c *client) fromBrowser(data []byte) {
	m := decode[message](data)
	if m.Method == "Target.attachedToTarget" {
		child := decode[proto.TargetSessionID](m.Params["sessionId"])
		if !c.maySee(m.Params["targetInfo"]) { // Another session's tab, which must not stay paused for us.
			_ = c.browser.Forward(encode(message{ID: new(int64(ownCall)), SessionID: m.SessionID, Method: "Target.detachFromTarget", Params: map[string]json.RawMessage{"sessionId": encode(child)}}))
			return
		}
		c.adopt(child)
	}
	if info := m.Params["targetInfo"]; info != nil && !c.maySee(info) || m.ID != nil && *m.ID == ownCall {
		return
	}
	c.filterResult(m.Result)
	if m.SessionID == c.root {
		m.SessionID = ""
	}
	c.deliver(m)
}

// ownCall is the id of the relay's own calls on a client's session.
const ownCall = -7001

func (c *client) filterResult(result map[string]json.RawMessage) {
	if made := result["browserContextId"]; made != nil {
		c.mu.Lock()
		c.made = append(c.made, decode[proto.BrowserBrowserContextID](made))
		c.mu.Unlock()
	}
	if infos := result["targetInfos"]; infos != nil {
		result["targetInfos"] = encode(slices.DeleteFunc(decode[[]json.RawMessage](infos), func(info json.RawMessage) bool { return !c.maySee(info) }))
	}
	if ids := result["browserContextIds"]; ids != nil { // Ours passes for the default one, which is never listed.
		result["browserContextIds"] = encode(slices.DeleteFunc(decode[[]proto.BrowserBrowserContextID](ids), func(id proto.BrowserBrowserContextID) bool {
			return id == c.own || !c.mayUse(id)
		}))
	}
}
