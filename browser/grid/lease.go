package grid

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"slices"
	"strings"
	"syscall"
	"time"

	"github.com/go-rod/rod/lib/proto"

	"reel/browser/devtools"
)

// Lease is a browser of a Grid, until it is closed.
type Lease struct {
	Conn *devtools.Conn
	// NoDownloads says why Fetch cannot work, if it cannot.
	NoDownloads error

	downloadDir string // on the node
	address     Address
	granted     grant
	hold        io.Closer     // the holder's stdin
	returned    chan struct{} // closed when the holder has ended
}

// Take waits for a browser, which starts with flags and one blank tab.
func Take(ctx context.Context, address Address, flags []string) (*Lease, error) {
	l := &Lease{address: address, returned: make(chan struct{})}
	answer, err := l.startHolder(order{address, flags})
	if err != nil {
		return nil, err
	}
	select {
	case l.granted = <-answer:
	case <-ctx.Done():
		_ = l.hold.Close()
		return nil, context.Cause(ctx)
	}
	if err := l.connect(ctx); err != nil {
		l.Close()
		return nil, err
	}
	go l.keepConnected()
	return l, nil
}

func (l *Lease) startHolder(wanted order) (<-chan grant, error) {
	self, err := os.Executable()
	if err != nil {
		return nil, err
	}
	holder := exec.Command(self, HolderCommand)
	holder.Stderr, holder.SysProcAttr = os.Stderr, &syscall.SysProcAttr{Setsid: true} // out of the reach of Kill all
	in, noIn := holder.StdinPipe()
	out, noOut := holder.StdoutPipe()
	if err = errors.Join(noIn, noOut); err == nil {
		err = holder.Start()
	}
	if err != nil {
		return nil, fmt.Errorf("cannot start the process that holds a Grid's browser: %w", err)
	}
	l.hold = in
	answer := make(chan grant, 1)
	go func() {
		defer close(l.returned)
		var granted grant
		if json.NewEncoder(in).Encode(wanted) != nil || json.NewDecoder(out).Decode(&granted) != nil {
			granted.Problem = "the process that holds the Grid's browser ended; the daemon's log may say why"
		}
		answer <- granted
		_ = holder.Wait()
	}()
	return answer, nil
}

// connect goes through the address that the user gave. The one in se:cdp is often known only inside the Grid's network.
func (l *Lease) connect(ctx context.Context) (err error) {
	if l.granted.Problem != "" {
		return errors.New(l.granted.Problem)
	}
	ctx, cancel := context.WithTimeout(ctx, requestLimit)
	defer cancel()
	socket := "ws" + strings.TrimPrefix(strings.TrimSuffix(l.address.URL, "/wd/hub"), "http") + l.granted.Path + "/se/cdp"
	if l.Conn, err = devtools.Dial(ctx, socket, l.address.header()); err == nil {
		l.NoDownloads = l.findDownloads(ctx)
		err = replaceTabs(ctx, l.Conn.Browser)
	}
	if err != nil {
		return fmt.Errorf("the Grid gave a browser, but its se:cdp WebSocket does not work: %w", err)
	}
	return nil
}

// replaceTabs swaps the driver's tab, with its address and its settings, for one like any session's first.
func replaceTabs(ctx context.Context, browser *devtools.Target) error {
	var ours proto.TargetCreateTargetResult
	if err := browser.Call(ctx, proto.TargetCreateTarget{URL: "about:blank"}, &ours); err != nil {
		return err
	}
	for {
		var listed proto.TargetGetTargetsResult
		if err := browser.Call(ctx, proto.TargetGetTargets{}, &listed); err != nil {
			return err
		}
		at := slices.IndexFunc(listed.TargetInfos, func(info *proto.TargetTargetInfo) bool {
			return info.Type == proto.TargetTargetInfoTypePage && info.TargetID != ours.TargetID
		})
		if at < 0 {
			return nil
		}
		_ = browser.Call(ctx, proto.TargetCloseTarget{TargetID: listed.TargetInfos[at].TargetID}, nil)
		time.Sleep(20 * time.Millisecond) // A tab stays listed for a moment after that.
	}
}

// keepConnected keeps proxies from cutting a silent WebSocket, and frees the Grid's slot once it is cut.
func (l *Lease) keepConnected() {
	for {
		select {
		case <-l.Conn.Browser.Done():
			_ = l.hold.Close()
			return
		case <-time.After(20 * time.Second):
			l.Conn.Browser.Start(proto.BrowserGetVersion{})
		}
	}
}

// Close gives the browser back. If the Grid is slow to take it, the holder goes on alone.
func (l *Lease) Close() {
	if l.Conn != nil {
		l.Conn.Close()
	}
	_ = l.hold.Close()
	select {
	case <-l.returned:
	case <-time.After(10 * time.Second):
	}
}
