// Package daemon is the one process that owns the browsers of a home and namespace.
package daemon

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"log"
	"net"
	"os"
	"runtime/debug"
	"strconv"
	"sync"
	"syscall"
	"time"

	"github.com/gofrs/flock"

	"reel/browser/command"
	"reel/browser/home"
	"reel/browser/session"
	"reel/browser/signal"
	"reel/browser/wire"
)

// How long a new daemon waits for the client that started it.
const firstClientTimeout = 10 * time.Second

type daemon struct {
	namespace   string
	table       *command.Table
	sessions    *session.Manager
	events      hub
	recordings  sync.Map // of *recording, by session
	witnesses   sync.Map // of *witness, by run
	transcripts *transcripts
	fences      sync.Map // of *session.Fence, by session

	confirmations confirmations

	mu      sync.Mutex
	clients int
	served  bool
	leaving bool
	left    signal.Change // notified when a client leaves
}

// Serve runs the daemon until it has no session and no client, or ctx ends. It calls ready once it
// listens, and returns at once if another daemon holds the lock.
func Serve(ctx context.Context, namespace string, table *command.Table, ready func()) error {
	lock := flock.New(home.Lock(namespace))
	defer lock.Close()
	if held, err := lock.TryLock(); !held {
		return err
	}
	if err := os.WriteFile(lock.Path(), []byte(strconv.Itoa(os.Getpid())), 0o600); err != nil {
		return err
	}
	defer func() { _ = os.Truncate(lock.Path(), 0) }()
	defer home.RemoveSocket(namespace)
	scratch := home.Scratch(namespace)
	_ = os.RemoveAll(scratch) // what a killed daemon left
	if err := os.Mkdir(scratch, 0o700); err != nil && !errors.Is(err, os.ErrExist) {
		return err
	}
	defer os.RemoveAll(scratch)
	listener, err := listen(namespace)
	if err != nil {
		return err
	}
	ready()

	d := &daemon{namespace: namespace, table: table, sessions: session.NewManager(scratch, home.OpenSessions(namespace), home.Guards(namespace))}
	d.transcripts = &transcripts{sessions: d.sessions}
	go d.accept(ctx, listener)
	d.waitUntilUnneeded(ctx)
	_ = listener.Close()
	return d.sessions.Abandon()
}

func listen(namespace string) (net.Listener, error) {
	dir := home.SocketDir(namespace)
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return nil, err
	}
	info, err := os.Lstat(dir)
	if err != nil {
		return nil, err
	}
	if int(info.Sys().(*syscall.Stat_t).Uid) != os.Getuid() || !info.IsDir() {
		return nil, fmt.Errorf("%s is not a folder of this user's", dir)
	}
	if err := os.Chmod(dir, 0o700); err != nil {
		return nil, err
	}
	_ = os.Remove(home.Socket(namespace)) // The lock shows that nobody listens on it.
	return net.Listen("unix", home.Socket(namespace))
}

func (d *daemon) waitUntilUnneeded(ctx context.Context) {
	impatient := time.After(firstClientTimeout)
	// A home that was deleted leaves a daemon that nobody can reach.
	check := time.NewTicker(10 * time.Second)
	defer check.Stop()
	for {
		left, changed := d.left.Next(), d.sessions.Changed.Next()
		d.mu.Lock()
		d.leaving = d.served && d.clients == 0 && len(d.sessions.Names()) == 0
		leaving := d.leaving
		d.mu.Unlock()
		if leaving {
			return
		}
		select {
		case <-left:
		case <-changed:
		case <-impatient:
			d.countClient(0)
		case <-check.C:
			if _, err := os.Stat(home.Socket(d.namespace)); errors.Is(err, os.ErrNotExist) {
				return
			}
		case <-ctx.Done():
			return
		}
	}
}

// countClient reports whether the daemon is staying.
func (d *daemon) countClient(delta int) bool {
	d.mu.Lock()
	defer d.mu.Unlock()
	d.clients, d.served = d.clients+delta, true
	if d.clients == 0 {
		d.left.Notify()
	}
	return !d.leaving
}

func (d *daemon) accept(ctx context.Context, listener net.Listener) {
	for {
		conn, err := listener.Accept()
		if errors.Is(err, net.ErrClosed) {
			return
		} else if err != nil {
			log.Print(err)
			time.Sleep(100 * time.Millisecond) // Descriptors may have run out.
			continue
		}
		go d.serve(ctx, conn)
	}
}

func (d *daemon) serve(ctx context.Context, conn net.Conn) {
	defer conn.Close()
	defer d.countClient(-1)
	defer func() {
		if problem := recover(); problem != nil { // One command's fault must not end everybody's sessions.
			log.Printf("%v\n%s", problem, debug.Stack())
			_ = wire.Write(conn, wire.Stderr, []byte("✗ Reel failed inside; see "+home.Log(d.namespace)+"\n"))
			_ = wire.Write(conn, wire.Exit, []byte{1})
		}
	}()
	if !d.countClient(1) || wire.Write(conn, wire.Hello, wire.Greeting()) != nil {
		return
	}
	reader := bufio.NewReader(conn)
	switch kind, payload, err := wire.Read(reader); {
	case err != nil:
	case kind == wire.Watch:
		d.watch(ctx, conn, reader, string(payload))
	case kind == wire.Witness:
		d.testify(ctx, conn, reader, payload)
	case kind == wire.Fence:
		d.keepFence(ctx, conn, reader)
	case kind == wire.Call:
		if request, err := wire.DecodeRequest(payload); err == nil {
			d.answer(ctx, conn, reader, request)
		}
	}
}
