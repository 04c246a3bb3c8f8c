package suite

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"strings"
	"sync/atomic"

	"reel/browser/client"
	"reel/browser/command"
	"reel/browser/home"
	"reel/browser/wire"
)

// scope keeps the sessions of one suite from all others, and those of each attempt from the rest.
type scope struct {
	namespace string
	variable  string
	attempts  atomic.Int64
}

func newScope(namespace string) *scope {
	return &scope{namespace: namespace, variable: command.ScopeVariable + "=" + strings.ToLower(rand.Text()[:6])}
}

// next is the variable for one more attempt.
func (s *scope) next() string { return fmt.Sprintf("%s-%d", s.variable, s.attempts.Add(1)) }

func clientIn(namespace, variable string) client.Client {
	return client.Client{Namespace: namespace, Env: []string{variable, "AGENT_BROWSER_JSON=false"}}.Quiet()
}

// hold keeps the daemon and its Chromium running between scripts. The daemon closes what is left of the scope
// on release, or when this process dies.
func (s *scope) hold(ctx context.Context) (release func(), err error) {
	input := leash{taken: make(chan struct{}), dropped: make(chan struct{})}
	var problem error
	ended := make(chan struct{})
	go func() {
		defer close(ended)
		var complaint strings.Builder
		streams := wire.Streams{In: input, Out: io.Discard, Err: &complaint}
		_, err := clientIn(s.namespace, s.variable).Stream(context.WithoutCancel(ctx), []string{"hold"}, streams)
		if err == nil {
			err = fmt.Errorf("the daemon cannot run a suite; if it is an older Reel's, end it with `reel kill`: %s", &complaint)
		}
		problem = err
	}()
	select {
	case <-ended:
		return nil, problem
	case <-input.taken:
		return func() {
			close(input.dropped)
			<-ended
		}, nil
	}
}

// leash is an empty input that tells when it is read, and ends only when it is dropped.
type leash struct{ taken, dropped chan struct{} }

func (l leash) Read([]byte) (int, error) {
	close(l.taken)
	<-l.dropped
	return 0, io.EOF
}

// closeSessions closes an attempt's sessions in every running daemon, since a script may pick a namespace of its own.
func closeSessions(ctx context.Context, variable string) (problem error) {
	for _, namespace := range home.Namespaces() {
		conn, err := wire.Dial(home.Socket(namespace))
		if err != nil {
			continue
		}
		_ = conn.Close()
		// A daemon that ends meanwhile has no sessions either.
		if result, err := clientIn(namespace, variable).Run(ctx, "close", "--all"); err == nil {
			problem = errors.Join(problem, result.Err())
		}
	}
	return problem
}
